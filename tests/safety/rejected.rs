//! Misuses that do not compile. The variables that they use are declared in `compiler`.

use std::sync::LazyLock;

use crate::compiler::{Case, Errors};

static ERRORS: LazyLock<Errors> = LazyLock::new(|| Errors::of(CASES));

macro_rules! cases {
    ($($name:ident: $statements:literal
        wrong $wrong:literal right $right:literal because $code:ident $($word:literal)+;)*) => {
        const CASES: &[Case] = &[$(Case {
            name: stringify!($name),
            statements: $statements,
            wrong: $wrong,
            right: $right,
            reason: (stringify!($code), &[$($word),+]),
        }),*];

        $(#[test]
        fn $name() {
            ERRORS.check(CASES.iter().find(|case| case.name == stringify!($name)).unwrap());
        })*
    };
}

cases! {
    ownership_an_owner_from_a_raw_handle: "${ Context::from_raw(&platform, context.into_raw())? };"
        wrong "" right "unsafe" because E0133 "from_raw";
    ownership_an_owner_from_a_borrowed_handle: "${ Mem::from_raw_retained(&platform, buffer.as_raw())? };"
        wrong "" right "unsafe" because E0133 "from_raw_retained";
    ownership_an_owner_by_conversion: "let owner: Queue = $.into();"
        wrong "queue.as_raw()" right "queue.clone()" because E0277 "Queue" "From<*mut";
    ownership_an_invented_handle: "Context::new($)?;"
        wrong "0x1234 as sys::cl_device_id" right "&device" because E0308 "&Device";
    ownership_a_handle_written_into_an_owner: "let mut queue = queue; $;"
        wrong "queue.handle = todo!()" right "queue = queue.clone()" because E0616 "handle";
    ownership_a_raw_handle_that_outlives_its_owner:
        "let (api, raw) = (queue.api(), queue.as_raw()); drop(queue); ${ api.clFinish(raw) };"
        wrong "" right "unsafe" because E0133 "clFinish";
    ownership_an_invented_table_of_commands: "${ OpenCl::from_api(platform.api().clone()) };"
        wrong "" right "unsafe" because E0133 "from_api";

    bounds_a_query_with_a_size_of_the_callers: "device.info_bytes(sys::CL_DEVICE_NAME $)?;"
        wrong ", 1" right "" because E0061 "1 argument";
    bounds_a_query_with_a_type_of_the_callers: "unsafe { device.$(sys::CL_DEVICE_NAME)? };"
        wrong "typed_info::<Context>" right "info_bytes" because E0624 "typed_info";
    bounds_other_memory_behind_a_buffer: "let mut buffer = buffer; $ = buffer.clone().into();"
        wrong "*buffer" right "buffer" because E0594 "DerefMut";

    element_types_a_buffer_of_strings: "context.buffer_from(&[$])?;"
        wrong "String::new()" right "0u8" because E0277 "String" "Pod";
    element_types_a_buffer_of_references: "context.buffer_from(&[$0u8])?;"
        wrong "&" right "" because E0277 "&u8" "Pod";
    element_types_svm_of_strings: "queue.svm_from(&[$])?;"
        wrong "String::new()" right "0u8" because E0277 "String" "Pod";
    element_types_svm_of_references: "queue.svm_from(&[$0u8])?;"
        wrong "&" right "" because E0277 "&u8" "Pod";
    element_types_with_padding: "context.buffer_from(&[$])?;"
        wrong "(0u8, 0u32)" right "[0u32; 2]" because E0277 "(u8, u32)" "Pod";
    element_types_with_invalid_values: "buffer.cast::<$>();"
        wrong "bool" right "u8" because E0277 "bool" "Pod";
    element_types_growing_svm: "svm.$;"
        wrong "resize(1000, 0)" right "len()" because E0599 "resize";
    element_types_shrinking_svm: "let mut svm = svm; $ = 0;"
        wrong "svm.len" right "let len" because E0615 "len";
    element_types_svm_as_a_slice_with_no_mapping: "let slice: &[u32] = &$;"
        wrong "svm" right "queue.svm_map(&svm, .., &[])?" because E0308 "&[u32]";

    uninitialised_a_fresh_buffer: "context.create_buffer(MemFlags::empty(), ${ Contents::<u8>::uninit(4) })?;"
        wrong "" right "unsafe" because E0133 "uninit";
    uninitialised_fresh_svm: "queue.svm_map(&context.svm_alloc::<u8>(SvmMemFlags::empty(), 4, 0)?$, .., &[])?;"
        wrong "" right ".zeroed(&queue)?" because E0308 "Uninit";
    uninitialised_an_invalidated_mapping: "queue.map_buffer_invalidate(&buffer, .., &[])?$[0];"
        wrong "" right ".zeroed()" because E0608 "Invalidated";
    uninitialised_svm_taken_on_trust:
        "let fresh = context.svm_alloc::<u8>(SvmMemFlags::empty(), 4, 0)?; ${ fresh.assume_init() };"
        wrong "" right "unsafe" because E0133 "assume_init";

    lifetimes_a_borrowed_target_of_a_non_blocking_read:
        "let mut target = vec![0; 4]; queue.read_buffer_async(&buffer, 0, $target, &[])?;"
        wrong "&mut " right "" because E0308 "Vec<u32>";
    lifetimes_dropping_the_target_of_a_non_blocking_read:
        "let target = vec![0; 4]; let read = queue.read_buffer_async(&buffer, 0, target, &[])?; drop($);"
        wrong "target" right "read" because E0382 "target";
    lifetimes_a_borrowed_slice_as_owned_memory:
        "let mut target = [0; 4]; queue.read_buffer_owned(&buffer, 0, $target, &[]).wait()?;"
        wrong "&mut " right "" because E0597 "target";
    lifetimes_a_read_into_memory_that_others_share:
        "queue.$(&buffer, 0, std::sync::Arc::<[u32]>::from([0]), &[]).wait()?;"
        wrong "read_buffer_owned" right "write_buffer_owned" because E0277 "AsMut";
    lifetimes_a_read_that_only_borrows: "${ queue.read_buffer_borrowed(&buffer, 0, &mut [0], &[])? };"
        wrong "" right "unsafe" because E0133 "read_buffer_borrowed";
    lifetimes_a_mapping_after_unmap:
        "let mapping = queue.map_buffer(&buffer, .., &[])?; mapping.unmap()?; $.len();"
        wrong "mapping" right "buffer" because E0382 "mapping";
    lifetimes_a_slice_of_a_mapping_after_unmap:
        "let mapping = queue.map_buffer(&buffer, .., &[])?; let seen = $; mapping.unmap()?; seen.len();"
        wrong "&mapping[..]" right "mapping.to_vec()" because E0505 "mapping";
    lifetimes_a_clone_of_a_mapping: "let mapping = queue.map_buffer_mut(&buffer, .., &[])?; Clone::clone(&$);"
        wrong "mapping" right "buffer" because E0277 "Mapping" "Clone";
    lifetimes_writing_to_a_mapping_for_reading: "queue.$(&buffer, .., &[])?[0] = 1;"
        wrong "map_buffer" right "map_buffer_mut" because E0594 "DerefMut";
    lifetimes_a_view_of_freed_usm: "let view = usm.view()?; drop($); view.len();"
        wrong "usm" right "svm" because E0505 "usm";
    lifetimes_a_buffer_in_the_hosts_memory: "${ Contents::in_place([0u8; 4].as_mut_ptr(), 4) };"
        wrong "" right "unsafe" because E0133 "in_place";
    lifetimes_a_pointer_valued_property:
        "${ ContextProperties::new().with_raw(sys::CL_GL_CONTEXT_KHR as _, &[0x1234]) };"
        wrong "" right "unsafe" because E0133 "with_raw";

    kernels_a_launch: "${ queue.launch(&mut kernel, (&buffer,), [1])? };"
        wrong "" right "unsafe" because E0133 "launch";
    kernels_a_program_binary: "${ context.create_program_with_binary(&[&device], &[&[0]])? };"
        wrong "" right "unsafe" because E0133 "create_program_with_binary";
    kernels_arguments_taken_on_trust: "${ kernel.set_args((0x1234u64,))? };"
        wrong "" right "unsafe" because E0133 "set_args";
    kernels_one_argument_taken_on_trust: "${ kernel.set_arg_unchecked(0, 0x1234u64)? };"
        wrong "" right "unsafe" because E0133 "set_arg_unchecked";
    kernels_a_cached_binary: "${ context.build_source_cached(\"\", \"\", \"cache\")? };"
        wrong "" right "unsafe" because E0133 "build_source_cached";
    kernels_an_integer_for_a_float_of_a_signature: "kernel.typed::<(f32,)>()?.set_args(($,))?;"
        wrong "2" right "2.0" because E0277 "f32";
    kernels_a_buffer_of_another_type_for_a_signature:
        "kernel.typed::<(GlobalPtr<$>,)>()?.set_args((&buffer,))?;"
        wrong "f32" right "u32" because E0277 "Buffer<u32>" "f32";
    kernels_too_few_arguments_for_a_signature: "kernel.typed::<(u32, u32)>()?.set_args((1, $))?;"
        wrong "" right "2" because E0277 "signature";
    kernels_a_raw_handle_as_an_argument: "kernel.set_arg(0, $)?;"
        wrong "buffer.as_raw()" right "&buffer" because E0277 "KernelArg";
    kernels_setting_arguments_from_two_threads:
        "let mut copy = kernel.try_clone()?; std::thread::scope(|scope| {
            scope.spawn(|| kernel.set_arg(0, 1));
            scope.spawn(|| $.set_arg(0, 2));
        });"
        wrong "kernel" right "copy" because E0499 "kernel";
    kernels_setting_arguments_through_a_shared_reference: "std::sync::Arc::new($.set_arg(0, 1)?;"
        wrong "kernel)" right "std::sync::Mutex::new(kernel)).lock().unwrap()" because E0596 "Arc";
    kernels_setting_arguments_through_a_retained_copy: "kernel.$.set_arg(0, 1)?;"
        wrong "clone()" right "try_clone()?" because E0599 "clone" "Kernel";

    callbacks_a_borrowed_capture: "let local = 1; event.on_complete($ |_| println!(\"{local}\"))?;"
        wrong "" right "move" because E0373 "local";
    callbacks_a_borrowed_capture_in_a_destructor:
        "let local = 1; buffer.set_destructor_callback($ || println!(\"{local}\"))?;"
        wrong "" right "move" because E0373 "local";
    callbacks_a_capture_that_is_not_send: "let shared = $::new(1); event.on_complete(move |_| drop(shared))?;"
        wrong "std::rc::Rc" right "std::sync::Arc" because E0277 "Rc" "Send";
    callbacks_an_error_handler_that_is_not_sync:
        "let count = $::new(0); let handler: ErrorHandler = Box::new(move |_| println!(\"{count:?}\"));"
        wrong "std::cell::Cell" right "std::sync::Mutex" because E0277 "Cell" "Sync";
}
