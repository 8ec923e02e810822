//! Versions, extensions and single commands.

use clbind::{Builder, Style};

use crate::{assert_contains, failure, source};

fn loader() -> Builder {
    Builder::new().style(Style::Loader)
}

fn has_command(source: &str, name: &str) -> bool {
    source.contains(&format!("fn {name}("))
}

fn has_constant(source: &str, name: &str) -> bool {
    source.contains(&format!("pub const {name}:"))
}

fn count_commands(source: &str) -> usize {
    source.matches("pub type PFN_").count()
}

#[test]
fn experimental_alone_gives_the_whole_registry() {
    let api = clbind::internals::read::embedded().unwrap();
    let whole = source(loader().experimental(true));
    assert_eq!(count_commands(&whole), api.commands.len());
    let missing: Vec<_> =
        api.constants.names().filter(|name| !has_constant(&whole, name)).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn the_default_leaves_out_only_experimental_extensions() {
    let default = source(loader());
    assert!(has_command(&default, "clHostMemAllocINTEL"));
    assert!(has_command(&default, "clGetKernelSuggestedLocalWorkSize"));
    assert!(!has_command(&default, "clCreateCommandBufferKHR"));
}

#[test]
fn a_version_has_nothing_of_later_ones() {
    let version = source(loader().api("1.2").extension("none"));
    assert_eq!(count_commands(&version), 89);
    assert!(!has_constant(&version, "CL_DEVICE_SVM_CAPABILITIES"));
    assert!(!has_constant(&version, "CL_PLATFORM_NOT_FOUND_KHR"));
}

#[test]
fn a_version_limits_the_default_extensions() {
    assert!(!has_command(&source(loader().api("1.1")), "clEnqueueWaitSemaphoresKHR"));
    assert!(has_command(&source(loader().api("1.2")), "clEnqueueWaitSemaphoresKHR"));
}

#[test]
fn an_extension_brings_those_that_it_depends_on() {
    let selected = source(loader().extension("cl_khr_external_semaphore_sync_fd"));
    assert!(has_command(&selected, "clGetSemaphoreHandleForTypeKHR"));
    assert!(has_command(&selected, "clCreateSemaphoreWithPropertiesKHR"));
    assert!(!has_command(&selected, "clHostMemAllocINTEL"));
}

#[test]
fn an_experimental_extension_comes_by_name_and_not_by_glob() {
    let command = "clCreateCommandBufferKHR";
    assert!(has_command(&source(loader().extension("cl_khr_command_buffer")), command));
    assert!(!has_command(&source(loader().extension("cl_khr_*")), command));
    assert!(has_command(&source(loader().extension("cl_khr_*").experimental(true)), command));
    assert_contains(&failure(loader().extension("cl_khr_command_b*")), "add --experimental");
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    assert_contains(&failure(loader().extension("cl_khr_fp61")), "did you mean `cl_khr_fp");
    assert_contains(&failure(loader().command("clCreateBufer")), "did you mean `clCreateBuffer`?");
    assert_contains(&failure(loader().api("1.3")), "1.0, 1.1, 1.2, 2.0");
    assert_contains(&failure(loader().extension("acme_*")), "no extension that matches `acme_*`");
}

#[test]
fn what_the_version_cannot_have_names_the_version_that_can() {
    assert_contains(&failure(loader().api("1.1").extension("cl_khr_semaphore")), "--api 1.2");
    assert_contains(&failure(loader().api("1.2").command("clSVMAlloc")), "--api 2.0");
}

#[test]
fn types_and_constants_follow_a_command() {
    let selected = source(loader().command("clCreateBuffer").command("clSetEventCallback"));
    assert_eq!(count_commands(&selected), 2);
    for follower in ["CL_MEM_READ_WRITE", "CL_SUCCESS", "CL_INVALID_VALUE", "CL_COMPLETE"] {
        assert!(has_constant(&selected, follower), "{follower}");
    }
    for stranger in ["CL_DEVICE_NAME", "CL_INT_MAX", "CL_MEM_FORCE_HOST_MEMORY_INTEL"] {
        assert!(!has_constant(&selected, stranger), "{stranger}");
    }
}

#[test]
fn an_extensions_command_brings_the_lookup_and_its_own_constants() {
    let selected = source(loader().command("clHostMemAllocINTEL"));
    assert!(has_command(&selected, "clGetExtensionFunctionAddressForPlatform"));
    assert!(has_constant(&selected, "CL_MEM_ALLOC_FLAGS_INTEL"));
    let before_platforms = source(loader().api("1.1").command("clReleaseDeviceEXT"));
    assert!(has_command(&before_platforms, "clGetExtensionFunctionAddress"));
}

#[test]
fn a_loader_of_ten_commands_is_short() {
    let commands = [
        "clGetPlatformIDs",
        "clGetDeviceIDs",
        "clCreateContext",
        "clCreateBuffer",
        "clCreateProgramWithSource",
        "clBuildProgram",
        "clCreateKernel",
        "clSetKernelArg",
        "clEnqueueNDRangeKernel",
        "clEnqueueReadBuffer",
    ];
    let selected = source(commands.into_iter().fold(loader(), Builder::command));
    assert_eq!(count_commands(&selected), 10);
    assert!(selected.lines().count() < 1000, "{} lines", selected.lines().count());
}

#[test]
fn only_the_selected_version_deprecates() {
    let is_deprecated = |version: &str, command: &str| {
        source(loader().api(version).command(command)).contains("#[deprecated")
    };
    assert!(!is_deprecated("1.2", "clCreateCommandQueue"));
    assert!(is_deprecated("2.0", "clCreateCommandQueue"));
    assert!(!is_deprecated("1.1", "clEnqueueBarrier"));
    assert!(is_deprecated("1.2", "clEnqueueBarrier"));
    assert!(is_deprecated("1.2", "clEnqueueMemsetINTEL"));
}

#[test]
fn the_static_style_declares_only_what_every_library_exports() {
    let linked = source(Builder::new().style(Style::Static).experimental(true));
    assert_contains(&linked, "pub fn clCreateFromGLBuffer(");
    assert_contains(&linked, "pub unsafe fn clHostMemAllocINTEL(");
    assert_eq!(linked.matches("pub fn cl").count(), 115 + 9);
}
