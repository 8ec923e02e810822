//! Extensions that only some drivers have. On the others, each test checks the refusal.

use clbind_opencl::safe::*;

use crate::rig::Rig;

/// Whether the device lists the extension. It must if `CLBIND_EXPECTED_EXTENSIONS` names it.
fn lists(device: &Device, extension: &str) -> Result<bool> {
    let is_listed = device.has_extension(extension)?;
    assert!(is_listed || !is_expected(extension), "{device:?} lacks {extension}");
    Ok(is_listed)
}

fn is_expected(extension: &str) -> bool {
    let expected = std::env::var("CLBIND_EXPECTED_EXTENSIONS").unwrap_or_default();
    expected.split(' ').any(|name| name == extension)
}

#[track_caller]
fn assert_refused_for(error: &Error, extension: &str) {
    assert!(!is_expected(extension), "{error}");
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains(extension), "{error}");
}

#[test]
fn a_command_buffer_is_replayed_or_refused() -> Result<()> {
    const EXTENSION: &str = "cl_khr_command_buffer";
    let mut rig = Rig::real()?;
    if is_expected(EXTENSION) && rig.platform.name()?.contains("Intel") {
        // SAFETY: Intel's runtime has the current commands, and lists the revision 1.0.0 for them.
        rig = Rig::on(unsafe { rig.platform.assume_extension(EXTENSION) })?;
    }
    let commands = match rig.platform.create_command_buffer_khr(&[&rig.queue], &Default::default())
    {
        Ok(commands) => commands,
        Err(error) => {
            assert_refused_for(&error, EXTENSION);
            return Ok(());
        }
    };
    let none = &CommandPropertiesKhr::new();
    let values = rig.context.buffer_from(&[1u32, 2, 3, 4])?;
    let copy = rig.context.zeroed_buffer::<u32>(5)?;
    let mut kernel =
        rig.kernel("kernel void twice(global uint *v) { v[get_global_id(0)] *= 2; }")?;
    kernel.set_arg(0, &values)?;
    let filled = commands.command_fill_buffer(None, none, &copy, 9, 4.., &[])?;
    // SAFETY: the kernel stays inside the buffer, which outlives the replays.
    let doubled = unsafe {
        commands.command_nd_range_kernel(None, none, &mut kernel, [4], &[], std::ptr::null_mut())?
    };
    commands.command_copy_buffer(None, none, &values, &copy, 0, 0, 4, &[filled, doubled])?;
    commands.finalize()?;
    for expected in [[2, 4, 6, 8, 9], [4, 8, 12, 16, 9]] {
        // SAFETY: nothing is mapped.
        unsafe { commands.enqueue(&[], &[])?.wait()? };
        assert_eq!(rig.read(&copy)?, expected);
    }
    Ok(())
}

/// The module for `kernel void run(global uint *out) { *out = C; }`, where C is the specialization
/// constant 7, by default 42.
fn spirv_module() -> Vec<u32> {
    let [function, void, uint, pointer, signature, constant, out, start, bound] =
        [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let instructions: [(u32, &[u32]); 16] = [
        (17, &[4]),                                          // OpCapability Addresses
        (17, &[6]),                                          // OpCapability Kernel
        (14, &[2, 2]),                                       // OpMemoryModel Physical64 OpenCL
        (15, &[6, function, u32::from_le_bytes(*b"run\0")]), // OpEntryPoint Kernel
        (71, &[constant, 1, 7]),                             // OpDecorate SpecId
        (19, &[void]),                                       // OpTypeVoid
        (21, &[uint, 32, 0]),                                // OpTypeInt
        (32, &[pointer, 5, uint]),                           // OpTypePointer CrossWorkgroup
        (33, &[signature, void, pointer]),                   // OpTypeFunction
        (50, &[uint, constant, 42]),                         // OpSpecConstant
        (54, &[void, function, 0, signature]),               // OpFunction
        (55, &[pointer, out]),                               // OpFunctionParameter
        (248, &[start]),                                     // OpLabel
        (62, &[out, constant]),                              // OpStore
        (253, &[]),                                          // OpReturn
        (56, &[]),                                           // OpFunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, bound, 0];
    for (opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words
}

#[test]
fn spirv_is_specialized_and_run_or_refused() -> Result<()> {
    const EXTENSION: &str = "cl_khr_il_program";
    let rig = Rig::real()?;
    let words = spirv_module();
    let module: &[u8] = bytemuck::cast_slice(&words);
    if !lists(&rig.device, EXTENSION)? {
        // SAFETY: the module is valid.
        let error = unsafe { rig.context.create_program_with_il_khr(module) }.unwrap_err();
        assert_refused_for(&error, EXTENSION);
        return Ok(());
    }
    for specialized in [None, Some(1234u32)] {
        // SAFETY: the module is valid.
        let program = unsafe { rig.context.create_program_with_il(module)? };
        if let Some(value) = specialized {
            program.set_specialization_constant(7, &value.to_ne_bytes())?;
        }
        program.build(&[], "")?;
        assert_eq!(program.il()?, module);
        let out = rig.context.zeroed_buffer::<u32>(1)?;
        // SAFETY: the kernel writes one element.
        unsafe { rig.queue.launch(&mut program.create_kernel("run")?, (&out,), [1])? };
        assert_eq!(rig.read(&out)?, [specialized.unwrap_or(42)]);
    }
    Ok(())
}

#[test]
fn unified_shared_memory_is_computed_on_or_refused() -> Result<()> {
    const EXTENSION: &str = "cl_intel_unified_shared_memory";
    let rig = Rig::real()?;
    let Rig { device, context, queue, .. } = &rig;
    let none = &MemPropertiesIntel::new();
    if !lists(device, EXTENSION)? {
        let error = context.host_mem_alloc_intel::<u32>(none, 4, 0).map(drop).unwrap_err();
        assert_refused_for(&error, EXTENSION);
        return Ok(());
    }
    let mut kernel =
        rig.kernel("kernel void add(global uint *v) { v[get_global_id(0)] += 10; }")?;
    for (fresh, kind) in [
        (context.host_mem_alloc_intel(none, 4, 0)?, UnifiedSharedMemoryTypeIntel::HOST),
        (context.device_mem_alloc_intel(device, none, 4, 0)?, UnifiedSharedMemoryTypeIntel::DEVICE),
        (
            context.shared_mem_alloc_intel(Some(device), none, 4, 0)?,
            UnifiedSharedMemoryTypeIntel::SHARED,
        ),
    ] {
        let memory = fresh.copy_from(queue, &[1u32, 2, 3, 4])?;
        assert_eq!(context.mem_alloc_type_intel(&memory)?, kind);
        queue.mem_fill_intel(&memory, 0, 3.., &[])?;
        // SAFETY: the kernel stays inside the memory, and has finished before the host looks.
        unsafe { queue.launch(&mut kernel, (&memory,), [4])?.wait()? };
        let mut seen = vec![0; 4];
        queue.memcpy_intel(&mut seen, &memory, &[])?;
        assert_eq!(seen, [11, 12, 13, 10]);
        if kind != UnifiedSharedMemoryTypeIntel::DEVICE {
            assert_eq!(*memory.view()?, seen);
        }
    }
    Ok(())
}
