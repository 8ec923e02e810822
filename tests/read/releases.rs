//! The right value for each place where Khronos' registry misleads. The embedded snapshot stands
//! for the pinned release, so most of these need none of Khronos' files.

use clbind::internals::ir::*;
use clbind::internals::read::{self, Reading, snapshot};
use clbind_tests::{RELEASES, khronos_registry};

use crate::{declaration, notes, try_read, value};

fn pinned() -> Api {
    read::embedded().unwrap()
}

fn release(tag: &str) -> Reading {
    read::file(&khronos_registry(tag)).unwrap()
}

fn has(name: &str) -> Condition {
    Condition::Has(name.to_owned())
}

#[test]
fn the_embedded_snapshot_is_valid_and_whole() {
    let api = pinned();
    read::validate(&api).unwrap();
    let count = |is: fn(&TypeKind) -> bool| api.types.iter().filter(|ty| is(&ty.kind)).count();
    assert_eq!(count(|kind| matches!(kind, TypeKind::Record(_))), 18);
    assert_eq!(count(|kind| matches!(kind, TypeKind::External)), 13);
    assert_eq!(api.constants.iter().filter(|constant| constant.group.is_some()).count(), 1333);
    assert_eq!((api.commands.len(), api.macros.len()), (252, 8));
    assert_eq!((api.versions.len(), api.extensions.len()), (8, 146));
    assert_eq!(api.extensions.iter().filter(|extension| extension.experimental).count(), 8);
}

#[test]
fn c_text_tells_handles_typedefs_and_opaque_types_apart() {
    let api = pinned();
    let kind = |name| &api.types.get(name).unwrap().kind;
    assert_eq!(kind("cl_mem"), &TypeKind::Handle { tag: "_cl_mem".to_owned() });
    assert_eq!(kind("cl_icd_dispatch"), &TypeKind::Opaque);
    assert_eq!(kind("cl_ulong"), &TypeKind::Alias(Type::Primitive(Primitive::U64)));
    assert_eq!(kind("UINT"), &TypeKind::External);
    assert!(["stdint", "CL/cl_icd.h", "size_t"].iter().all(|name| api.item(name).is_none()));
}

#[test]
fn raw_c_text_is_parsed() {
    let api = pinned();
    for (name, part) in [
        ("cl_image_desc", "union { cl_mem buffer; cl_mem mem_object; }; }"),
        ("cl_name_version", "char name[CL_NAME_VERSION_MAX_NAME_SIZE];"),
        ("clEnqueueNativeKernel", "void (*user_func)(void *),"),
        ("clEnqueueSVMFree", "cl_uint num_svm_pointers, void **svm_pointers, void (*pfn"),
        ("clEnqueueSVMFree", "void **svm_pointers, void *user_data),"),
        ("CL_VERSION_PATCH", "(version) ((version) & CL_VERSION_PATCH_MASK)"),
    ] {
        assert!(declaration(&api, name).contains(part), "{}", declaration(&api, name));
    }
}

#[test]
fn commands_and_callbacks_have_the_system_convention() {
    let api = pinned();
    let mut callbacks = Vec::new();
    for Command { signature, .. } in &api.commands {
        assert_eq!(signature.convention, Convention::System);
        for ty in signature.types() {
            ty.walk(&mut |ty| {
                if let Type::Function(callback) = ty {
                    callbacks.push(callback.convention);
                }
            });
        }
    }
    assert_eq!(callbacks, [Convention::System; 13]);
}

#[test]
fn constants_have_the_values_that_c_gives_them() {
    let api = pinned();
    let float = |value| Value::Float(Float(value));
    let by_width = |bits32, bits64| Value::ByPointerWidth { bits32, bits64 };
    for (name, expected) in [
        ("CL_FLT_MAX_10_EXP", Value::Integer(38)),
        ("CL_LONG_MIN", Value::Integer(i64::MIN.into())),
        ("CL_PARTITION_BY_NAMES_LIST_END_EXT", Value::Integer(u64::MAX.into())),
        ("CL_AVC_ME_SKIP_BLOCK_8x8_DUAL_ENABLE_INTEL", Value::Integer(-0x100_0000)),
        ("CL_VERSION_PATCH_MASK", Value::Integer(0xFFF)),
        ("CL_MEM_PROTECTED_ALLOC_ARM", Value::Integer(1 << 36)),
        ("CL_HUGE_VALF", float(f64::INFINITY)),
        ("CL_HUGE_VAL", float(f64::INFINITY)),
        ("CL_NAN", float(f64::NAN)),
        ("CL_FLT_MAX", float(f32::MAX.into())),
        ("CL_DBL_MAX", float(f64::MAX)),
        ("CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM", by_width(u32::MAX.into(), u64::MAX.into())),
        ("CL_ICD2_TAG_KHR", by_width(0x434C_3331, 0x4F50_454E_434C_3331)),
    ] {
        assert_eq!(value(&api, name), &expected, "{name}");
    }
    assert_eq!(api.constants.get("CL_NAN").unwrap().c_type, Primitive::Float);
}

#[test]
fn type_hints_come_in_their_order_of_trust() {
    let api = pinned();
    for (name, types) in [
        ("CL_MEM_READ_WRITE", &["cl_mem_flags", "cl_svm_mem_flags"][..]),
        // Its block is the catch-all `cl_device_info`.
        ("CL_IMAGE_WIDTH", &["cl_image_info"]),
        // Its block's name ends in a space.
        (
            "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR",
            &["cl_device_command_buffer_capabilities_khr"],
        ),
        ("CL_DEVICE_QUEUE_PROPERTIES", &["cl_device_info"]),
        ("CL_COMPLETE", &[]),
    ] {
        assert_eq!(api.constants.get(name).unwrap().types, types, "{name}");
    }
}

#[test]
fn deprecation_comes_from_suffixes_and_comments() {
    let api = pinned();
    let since = |version: &str| Some(Deprecation::Since(version.parse().unwrap()));
    for (name, expected) in [
        ("clCreateImage2D", since("1.2")),
        // Its prefix says otherwise.
        ("clCreateCommandQueue", since("2.0")),
        ("clSetProgramReleaseCallback", since("3.0")),
        ("CL_DEVICE_OPENCL_C_VERSION", since("3.0")),
        ("clEnqueueMemsetINTEL", Some(Deprecation::Always)),
        ("clCreateBuffer", None),
    ] {
        assert_eq!(api.item(name).unwrap().about().deprecated, expected, "{name}");
    }
    assert_eq!(api.constants.iter().filter(|item| item.about.deprecated.is_some()).count(), 7);
}

#[test]
fn conditions_read_from_left_to_right_and_may_be_negated() {
    let api = pinned();
    let either = Condition::Any(vec![has("CL_VERSION_3_0"), has("CL_VERSION_2_0")]);
    let expected = Some(Condition::All(vec![either, has("cl_khr_extended_versioning")]));
    assert!(api.extensions.iter().any(|extension| extension.depends == expected));

    let provisions = api.providers().flat_map(Provider::provisions);
    let negated = provisions.filter(|provision| matches!(provision.when, Some(Condition::Not(_))));
    assert_eq!(
        negated.flat_map(|provision| &provision.items).collect::<Vec<_>>(),
        ["CL_DEVICE_DOUBLE_FP_CONFIG", "cl_kernel_sub_group_info", "CL_DEPTH"]
    );
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn the_pinned_release_gives_the_embedded_snapshot() {
    let reading = release(RELEASES[RELEASES.len() - 1]);
    assert!(
        snapshot::write(&reading.api) == snapshot::write(&pinned()),
        "run `cargo xtask regen --from`"
    );
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn every_release_is_read_whole_and_survives_a_snapshot() {
    for tag in RELEASES {
        let reading = release(tag);
        let text = std::fs::read_to_string(khronos_registry(tag)).unwrap();
        assert_eq!(reading.api.commands.len(), text.matches("<proto>").count(), "{tag}");
        assert_eq!(notes(&reading).len(), if tag == RELEASES[0] { 2 } else { 0 }, "{tag}");
        assert!(try_read(&snapshot::write(&reading.api)).unwrap().api == reading.api, "{tag}");
    }
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn the_slips_of_older_releases_mean_what_the_newest_says() {
    let (oldest, pinned) = (release("V2.2-11").api, pinned());
    for name in ["cl_half", "cl_image_desc", "clUnloadCompiler", "clImportMemoryARM"] {
        assert_eq!(declaration(&oldest, name), declaration(&pinned, name));
    }
    let nested = Provider::Extension(oldest.extensions.get("cl_img_use_gralloc_ptr").unwrap());
    assert!(nested.items().any(|item| item == "clEnqueueAcquireGrallocObjectsIMG"));

    let depends = &oldest.extensions.get("cl_khr_gl_depth_images").unwrap().depends;
    assert_eq!(depends, &Some(has("cl_khr_gl_sharing")));

    let provisional = release("v3.0.16").api;
    assert!(provisional.extensions.get("cl_khr_command_buffer").unwrap().experimental);
    assert!(provisional.types.contains("cl_mutable_dispatch_asserts_khr"));
}
