//! Which commands reach a driver, on the stub dressed as drivers that users have.

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{Platform, Reply, Stub};

use super::{arguments, on_stub, with_extension};
use crate::rig::{Rig, open_path};

const USM: &str = "cl_intel_unified_shared_memory";
const EXTERNAL_MEMORY: &str = "cl_khr_external_memory";

#[track_caller]
fn why_unsupported<T>(result: Result<T>) -> String {
    let error = result.map(drop).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    error.to_string()
}

/// A platform with two devices, of which only the first lists the extensions.
fn on_mixed_devices(
    platform: Platform,
    test: impl FnOnce(&Stub, &Rig, &Device) -> Result<()>,
) -> Result<()> {
    let stub = Stub::with_platforms([platform.devices(2)]);
    stub.keep_extensions_to_first_device();
    let rig = Rig::on(open_path(stub.path()).find_platform("")?)?;
    test(&stub, &rig, &rig.platform.devices(DeviceType::ALL)?[1])?;
    drop(rig);
    stub.complete();
    stub.assert_balanced();
    Ok(())
}

fn allocate(context: &Context) -> Result<()> {
    context.host_mem_alloc_intel::<u8>(&MemPropertiesIntel::new(), 1, 0).map(drop)
}

fn acquire_nothing(queue: &Queue) -> Result<Event> {
    // SAFETY: there are no objects.
    unsafe { queue.acquire_external_mem_objects_khr(&[], &[]) }
}

#[test]
fn a_context_is_judged_by_its_own_devices() -> Result<()> {
    on_mixed_devices(with_extension(USM), |stub, rig, lacking| {
        allocate(&rig.context)?;
        let both =
            rig.platform.create_context(&Default::default(), &[&rig.device, lacking], None)?;
        for context in [both, Context::new(lacking)?] {
            let why = why_unsupported(allocate(&context));
            assert!(why.contains(&format!("{lacking:?}")) && why.contains(USM), "{why}");
        }
        assert_eq!(stub.count("clHostMemAllocINTEL"), 1);
        assert!(!rig.platform.has_extension(USM));
        Ok(())
    })
}

#[test]
fn a_queue_is_judged_by_its_one_device() -> Result<()> {
    let platform = with_extension(EXTERNAL_MEMORY).extension_at("cl_khr_command_buffer", [0, 9, 8]);
    on_mixed_devices(platform, |_, Rig { platform, device, .. }, lacking| {
        let context = platform.create_context(&Default::default(), &[device, lacking], None)?;
        let record = |queue| platform.create_command_buffer_khr(&[queue], &Default::default());
        let able = context.create_queue(device)?;
        acquire_nothing(&able)?;
        record(&able)?.finalize()?;
        let unable = context.create_queue(lacking)?;
        why_unsupported(acquire_nothing(&unable));
        why_unsupported(record(&unable));
        Ok(())
    })
}

#[test]
fn a_memory_object_is_judged_by_its_context() -> Result<()> {
    on_mixed_devices(with_extension("cl_khr_gl_sharing"), |_, rig, lacking| {
        let error = rig.context.zeroed_buffer::<u8>(1)?.gl_object_info().unwrap_err();
        assert_eq!(error.code(), ErrorCode::INVALID_GL_OBJECT);
        why_unsupported(Context::new(lacking)?.zeroed_buffer::<u8>(1)?.gl_object_info());
        Ok(())
    })
}

#[test]
fn the_device_for_opengl_is_found_among_others_or_is_none() -> Result<()> {
    on_mixed_devices(with_extension("cl_khr_gl_sharing"), |stub, rig, _| {
        let find = |reply: &[u8]| {
            let query = sys::CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR;
            stub.reply("clGetGLContextInfoKHR", query, Reply::bytes(reply));
            rig.platform.current_device_for_gl_context_khr(&ContextProperties::new())
        };
        assert_eq!(find(&rig.device.as_raw().addr().to_ne_bytes())?.as_ref(), Some(&rig.device));
        assert_eq!(find(&[])?, None);
        Ok(())
    })
}

#[test]
fn a_reply_of_no_size_is_still_wrong_where_a_value_is_due() -> Result<()> {
    on_stub(Platform::new(3, 0), |stub, rig| {
        stub.reply("clGetDeviceInfo", sys::CL_DEVICE_GLOBAL_MEM_SIZE, Reply::bytes([]));
        assert_eq!(rig.device.global_mem_size().unwrap_err().kind(), ErrorKind::MalformedReply);
        Ok(())
    })
}

#[test]
fn a_draft_is_accepted_only_if_it_is_known_to_be_compatible() -> Result<()> {
    on_stub(Platform::new(3, 0).extension_at(EXTERNAL_MEMORY, [0, 9, 0]), |_, rig| {
        acquire_nothing(&rig.queue).map(drop)
    })?;
    on_stub(Platform::new(3, 0).extension_at(EXTERNAL_MEMORY, [0, 8, 0]), |_, rig| {
        let why = why_unsupported(acquire_nothing(&rig.queue));
        assert!(why.contains("final revision, such as 1.0.1 (the driver has 0.8.0)"), "{why}");
        Ok(())
    })
}

#[test]
fn a_refusal_says_which_rule_applied() -> Result<()> {
    let record = |rig: &Rig| rig.platform.create_command_buffer_khr(&[], &Default::default());
    let with_command_buffers =
        |major| Platform::new(major, 0).extension_at("cl_khr_command_buffer", [0, 9, 0]);
    for (platform, expected) in [
        (
            with_command_buffers(3),
            "0.9.8] (the driver has 0.9.0); the unsafe `Platform::assume_ext",
        ),
        (with_command_buffers(2), "(the driver does not tell its revision)"),
        (Platform::new(3, 0), "(it is not listed)"),
    ] {
        on_stub(platform, |_, rig| {
            let why = why_unsupported(record(rig));
            assert!(why.contains(expected), "{why}");
            Ok(())
        })?;
    }
    on_stub(Platform::new(1, 2), |_, rig| {
        let why = why_unsupported(rig.queue.svm_from(&[0u8]));
        assert!(why.ends_with("it needs OpenCL 2.0 (the platform has 1.2)"), "{why}");
        Ok(())
    })?;
    let stub = Stub::new();
    stub.unresolve("clHostMemAllocINTEL");
    let rig = Rig::on(open_path(stub.path()).find_platform("")?)?;
    let why = why_unsupported(allocate(&rig.context));
    assert!(why.ends_with("the library has no function of that name"), "{why}");
    Ok(())
}

#[test]
fn an_assumed_extension_is_called_through_the_new_platform_only() -> Result<()> {
    on_stub(Platform::new(3, 0).extension_at(EXTERNAL_MEMORY, [0, 8, 0]), |stub, original| {
        // SAFETY: the stub has the same commands at every revision.
        let assume = || unsafe { original.platform.assume_extension(EXTERNAL_MEMORY) };
        let rig = Rig::on(assume())?;
        acquire_nothing(&rig.queue)?;
        why_unsupported(acquire_nothing(&original.queue));
        why_unsupported(allocate(&rig.context));
        assert_eq!(stub.count("clEnqueueAcquireExternalMemObjectsKHR"), 1);
        rig.context.create_queue(&assume().default_device()?).map(drop)
    })
}

#[test]
fn a_queue_with_properties_falls_back_to_the_older_commands() -> Result<()> {
    let flags = CommandQueueProperties::PROFILING_ENABLE;
    let profiling = &QueueProperties::new().properties(flags);
    let urgent = &profiling.clone().priority_khr(QueuePriorityKhr::HIGH);
    on_stub(Platform::new(1, 2), |stub, Rig { context, device, .. }| {
        let create = |properties| context.create_command_queue_with_properties(device, properties);
        assert_eq!(create(profiling)?.properties()?, flags);
        let none = QueueProperties::new();
        create(&none)?;
        assert_eq!(arguments(stub, "clCreateCommandQueue")[2], 0);
        let why = why_unsupported(create(urgent));
        assert!(why.contains("takes no property but `properties`"), "{why}");
        Ok(())
    })?;
    on_stub(Platform::new(1, 2).extension("cl_khr_create_command_queue"), |stub, rig| {
        let queue = rig.context.create_command_queue_with_properties(&rig.device, urgent)?;
        assert_eq!(queue.properties()?, flags);
        assert_eq!(stub.count("clCreateCommandQueueWithPropertiesKHR"), 1);
        Ok(())
    })
}

#[test]
fn the_place_of_a_device_on_pci_is_asked_for() -> Result<()> {
    on_stub(Platform::new(3, 0), |stub, Rig { device, .. }| {
        for (query, value) in [(0x4008, 65u32), (0x4009, 2), (0x400A, 1)] {
            stub.reply("clGetDeviceInfo", query, Reply::bytes(value.to_ne_bytes()));
        }
        let place = [device.pci_bus_id_nv()?, device.pci_slot_id_nv()?, device.pci_domain_id_nv()?];
        assert_eq!(place, [65, 2, 1]);

        let topology = |kind: u32| {
            let reply = [&kind.to_ne_bytes()[..], &[0; 17], &[0xC3, 4, 1]].concat();
            stub.reply("clGetDeviceInfo", sys::CL_DEVICE_TOPOLOGY_AMD, Reply::bytes(reply));
            device.pcie_topology_amd()
        };
        assert_eq!(topology(1)?, Some(PcieTopologyAmd { bus: 0xC3, device: 4, function: 1 }));
        assert_eq!(topology(0)?, None);
        Ok(())
    })
}
