//! Building, compiling and linking.

use std::ffi::{c_char, c_void};
use std::sync::{Barrier, mpsc};
use std::thread;
use std::time::Duration;

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::rig::{Rig, assert_mentions, decoded, platform_name, receive};

const ANSWER: &str = "kernel void answer(global int *out) { *out = VALUE; }";
const CALLER: &str = "int helper(void);\nkernel void answer(global int *out) { *out = helper(); }";

/// What the program's kernel `answer` writes.
fn answer(rig: &Rig, program: &Program) -> Result<i32> {
    let out = rig.context.zeroed_buffer(1)?;
    // SAFETY: each such kernel writes one `int`.
    unsafe { rig.queue.launch(&mut program.create_kernel("answer")?, (&out,), [1])? };
    Ok(rig.read(&out)?[0])
}

fn compiled(rig: &Rig, source: &str) -> Result<Program> {
    let program = rig.context.create_program_with_source(&[source])?;
    program.compile(&[], "", &[], &[])?;
    Ok(program)
}

#[test]
fn a_program_is_built_from_pieces_with_options() -> Result<()> {
    let rig @ Rig { context, device, .. } = &Rig::real()?;
    // Neither piece ends in a terminator.
    let program = context.create_program_with_source(&[&ANSWER[..9], &ANSWER[9..]])?;
    assert_eq!(program.source()?.trim_end(), ANSWER);
    assert_eq!(program.build_status(device)?, BuildStatus::NONE);

    program.build(&[device], "-DVALUE=42")?;
    assert_eq!(answer(rig, &program)?, 42);
    assert!(program.build_options(device)?.contains("VALUE=42"));
    let status = program.build_info_bytes(device, sys::CL_PROGRAM_BUILD_STATUS)?;
    assert_eq!(decoded::<i32>(status), sys::CL_BUILD_SUCCESS);
    assert_eq!(program.info_bytes(sys::CL_PROGRAM_KERNEL_NAMES)?, b"answer\0");
    assert_eq!((&program.context()?, program.devices()?), (context, vec![device.clone()]));
    Ok(())
}

#[test]
fn a_program_is_built_after_the_compiler_was_unloaded() -> Result<()> {
    let rig = Rig::real()?;
    rig.platform.unload_compiler()?;
    rig.platform.unload_all_compilers()?;
    assert_eq!(answer(&rig, &rig.context.build_source(ANSWER, "-DVALUE=44")?)?, 44);
    Ok(())
}

#[test]
fn a_failed_build_shows_its_log() -> Result<()> {
    let error = Rig::real()?.context.build_source(ANSWER, "-DVALUE=nonesuch").unwrap_err();
    assert_eq!(error.command(), "clBuildProgram");
    assert_eq!((error.kind(), error.code()), (ErrorKind::Driver, ErrorCode::BUILD_PROGRAM_FAILURE));
    assert!(error.build_log().unwrap().contains("nonesuch"), "{error}");

    let error: Box<dyn std::error::Error + Send + Sync> = error.into();
    let text = error.to_string();
    assert!(text.starts_with("clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE (-11)\n"));
    assert!(text.contains("nonesuch"), "{text}");
    Ok(())
}

#[test]
fn programs_are_compiled_with_headers_and_linked() -> Result<()> {
    let rig @ Rig { context, device, .. } = &Rig::real()?;
    let header = context.create_program_with_source(&["#define BASE 40\n"])?;
    let source = "#include \"base.h\"\nint helper(void) { return BASE + EXTRA; }";
    let helper = context.create_program_with_source(&[source])?;
    helper.compile(&[device], "-DEXTRA=3", &[&header], &["base.h"])?;
    assert_eq!(helper.binary_type(device)?, ProgramBinaryType::COMPILED_OBJECT);

    let linked = context.link_program(&[], "", &[&compiled(rig, CALLER)?, &helper])?;
    assert_eq!(linked.binary_type(device)?, ProgramBinaryType::EXECUTABLE);
    assert_eq!(answer(rig, &linked)?, 43);
    Ok(())
}

#[test]
fn a_failed_compilation_shows_its_log() -> Result<()> {
    let error = compiled(&Rig::real()?, "int helper(void) { return nonesuch; }").unwrap_err();
    assert_eq!(error.command(), "clCompileProgram");
    assert!(error.build_log().unwrap().contains("nonesuch"), "{error}");
    Ok(())
}

/// A driver need not give a program, and so a log, for a failed link: the stub's tests see one.
#[test]
fn a_failed_link_is_an_error() -> Result<()> {
    let rig = Rig::real()?;
    let error = rig.context.link_program(&[], "", &[&compiled(&rig, CALLER)?]).unwrap_err();
    assert_eq!((error.kind(), error.command()), (ErrorKind::Driver, "clLinkProgram"));
    Ok(())
}

#[test]
fn a_binary_makes_the_same_program_in_another_context() -> Result<()> {
    let binaries = Rig::real()?.context.build_source(ANSWER, "-DVALUE=42")?.binaries()?;
    assert_eq!(binaries.len(), 1);

    let rig = Rig::real()?;
    // SAFETY: this driver has just made the binary.
    let program =
        unsafe { rig.context.create_program_with_binary(&[&rig.device], &[&binaries[0]])? };
    program.build(&[], "")?;
    assert_eq!(answer(&rig, &program)?, 42);
    Ok(())
}

#[test]
fn a_program_is_made_of_the_built_in_kernels_that_the_device_lists() -> Result<()> {
    let Rig { context, device, .. } = Rig::real()?;
    let listed = device.built_in_kernels()?;
    let create = |name| context.create_program_with_built_in_kernels(&[&device], name);
    assert_mentions(
        &create("absent").unwrap_err(),
        &["no device has the built-in kernel `absent`"],
    );
    if let Some(first) = listed.split(';').find(|name| !name.is_empty()) {
        assert_eq!(create(first)?.devices()?, std::slice::from_ref(&device));
    }
    Ok(())
}

#[test]
fn all_kernels_of_a_program_are_made_at_once() -> Result<()> {
    let source = "kernel void one(global int *a) {} kernel void two(global int *a, int b) {}";
    let program = Rig::real()?.context.build_source(source, "")?;
    let describe = |kernel: &Kernel| Ok((kernel.function_name()?, kernel.num_args()?));
    let mut kernels = program.create_kernels()?.iter().map(describe).collect::<Result<Vec<_>>>()?;
    kernels.sort();
    assert_eq!(kernels, [("one".into(), 1), ("two".into(), 2)]);
    assert_eq!(program.create_kernel("three").unwrap_err().code(), ErrorCode::INVALID_KERNEL_NAME);
    Ok(())
}

/// A build waits here twice: to say that it has begun, and to be let go.
static PAUSE: Barrier = Barrier::new(2);

unsafe extern "system" fn paused_build(
    _: sys::cl_program,
    _: u32,
    _: *const sys::cl_device_id,
    _: *const c_char,
    _: Option<unsafe extern "system" fn(sys::cl_program, *mut c_void)>,
    _: *mut c_void,
) -> sys::cl_int {
    PAUSE.wait();
    PAUSE.wait();
    sys::CL_SUCCESS
}

#[test]
fn binaries_wait_for_a_build_of_their_own_program_alone() -> Result<()> {
    let mut api = Rig::real()?.platform.api().clone();
    api.clBuildProgram = Some(paused_build);
    // SAFETY: the build does nothing, and no kernel is made.
    let rig = Rig::on(unsafe { OpenCl::from_api(api) }.find_platform(&platform_name())?)?;
    let (building, idle) = (compiled(&rig, CALLER)?, compiled(&rig, CALLER)?);
    let read_binaries = |program: &Program| {
        let (program, (sender, receiver)) = (program.clone(), mpsc::channel());
        thread::spawn(move || sender.send(program.binaries()));
        receiver
    };
    let program = building.clone();
    let build = thread::spawn(move || program.build(&[], ""));
    PAUSE.wait();
    let (of_building, of_idle) = (read_binaries(&building), read_binaries(&idle));
    receive(&of_idle)?;
    assert!(of_building.recv_timeout(Duration::from_millis(200)).is_err());
    PAUSE.wait();
    receive(&of_building)?;
    build.join().unwrap()
}
