//! Platforms, devices, contexts and queues.

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::rig::{Rig, decoded, optional, platform_name, receive, signal, system};

#[test]
fn a_platform_lists_its_devices_by_kind() -> Result<()> {
    let Rig { platform, device, .. } = Rig::real()?;
    assert!(system().platforms()?.contains(&platform));
    assert!(platform.devices(device.device_type()?)?.contains(&device));
    assert_eq!(platform.devices(DeviceType::ACCELERATOR)?, []);
    assert_eq!(device.platform()?, platform);
    assert!(system().default_device()?.available()?);

    let version = platform.api_version();
    let prefix = format!("OpenCL {}.{} ", version.major(), version.minor());
    assert!(platform.version()?.starts_with(&prefix));
    Ok(())
}

#[test]
fn a_name_that_no_platform_has_is_answered_with_the_names() -> Result<()> {
    let error = system().find_platform("Abacus").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(error.to_string().contains(&Rig::real()?.platform.name()?), "{error}");
    Ok(())
}

#[test]
fn the_same_code_runs_over_static_linking() -> Result<()> {
    // Some drivers race when two threads are the first to ask for devices.
    system().platforms()?;
    let rig = Rig::on(OpenCl::linked()?.find_platform(&platform_name())?)?;
    assert_eq!(rig.read(&rig.context.buffer_from(&[1u8, 2])?)?, [1, 2]);
    Ok(())
}

#[test]
fn any_query_can_be_asked_for_its_bytes() -> Result<()> {
    let Rig { platform, device, context, queue } = Rig::real()?;
    assert_eq!(platform.info_bytes(sys::CL_PLATFORM_NAME)?, (platform.name()? + "\0").as_bytes());
    let units = device.info_bytes(sys::CL_DEVICE_MAX_COMPUTE_UNITS)?;
    assert_eq!(decoded::<u32>(units), device.max_compute_units()?);
    assert_eq!(decoded::<u32>(context.info_bytes(sys::CL_CONTEXT_NUM_DEVICES)?), 1);
    assert_eq!(decoded::<usize>(queue.info_bytes(sys::CL_QUEUE_DEVICE)?), device.as_raw().addr());

    let error = device.info_bytes(0x7fff_0000).unwrap_err();
    assert_eq!(
        error.to_string(),
        "clGetDeviceInfo failed with CL_INVALID_VALUE (-30): the query was 0x7FFF0000"
    );
    Ok(())
}

#[test]
fn the_commands_of_extensions_are_looked_up() -> Result<()> {
    let Rig { platform, .. } = Rig::real()?;
    let known = platform.extension_function_address("clIcdGetPlatformIDsKHR")?;
    assert_eq!(!known.is_null(), platform.has_extension("cl_khr_icd"));
    assert!(platform.extension_function_address("clNonesuch")?.is_null());
    assert!(platform.any_extension_function_address("clNonesuch")?.is_null());
    Ok(())
}

#[test]
fn the_loader_gives_its_name_if_it_can() -> Result<()> {
    let Rig { platform, .. } = Rig::real()?;
    let command = "clGetICDLoaderInfoOCLICD";
    let is_offered = !platform.extension_function_address(command)?.is_null();
    let bytes = platform.icd_loader_info_bytes(sys::CL_ICDL_NAME);
    if let Some(bytes) = optional(is_offered, command, bytes) {
        assert!(bytes.len() > 1);
        assert_eq!(bytes, (platform.icdl_name()? + "\0").as_bytes());
    }
    Ok(())
}

#[test]
fn a_context_is_made_for_a_kind_of_device() -> Result<()> {
    let Rig { platform, device, .. } = Rig::real()?;
    let (properties, kind) = (ContextProperties::new(), device.device_type()?);
    let context = platform.create_context_from_type(&properties, kind, Some(Box::new(|_| ())))?;
    assert_eq!(context.devices()?, platform.devices(kind)?);
    let named = [sys::CL_CONTEXT_PLATFORM, platform.as_raw() as isize, 0];
    assert_eq!(context.properties()?, named);
    Ok(())
}

#[test]
fn a_closure_runs_when_a_context_is_destroyed() -> Result<()> {
    let rig = Rig::real()?;
    let context = rig.platform.create_context(&ContextProperties::new(), &[&rig.device], None)?;
    let (callback, called) = signal();
    if rig.since(3, 0, context.set_destructor_callback(callback)).is_some() {
        assert!(called.try_recv().is_err());
        drop(context);
        receive(&called);
    }
    Ok(())
}

#[test]
fn a_queue_has_the_properties_that_it_was_given() -> Result<()> {
    let Rig { device, context, .. } = &Rig::real()?;
    let flags = CommandQueueProperties::PROFILING_ENABLE;
    let queue = context.create_command_queue(device, flags)?;
    assert_eq!(
        (queue.properties()?, &queue.device()?, &queue.context()?),
        (flags, device, context)
    );

    let properties = QueueProperties::new().properties(flags);
    let queue = context.create_command_queue_with_properties(device, &properties)?;
    assert_eq!(queue.properties()?, flags);
    Ok(())
}

#[test]
fn a_device_is_split_where_it_can_be() -> Result<()> {
    let Rig { device, .. } = Rig::real()?;
    let ways = device.partition_properties()?;
    let can_split = |way| ways.contains(&way) && device.max_compute_units().unwrap() > 1;

    let parts = device.create_sub_devices(&Partition::new().equally(1));
    let equally = DevicePartitionKind::EQUALLY;
    if let Some(parts) = optional(can_split(equally), "clCreateSubDevices", parts) {
        assert_eq!(parts.len(), device.max_compute_units()? as usize);
    }

    let parts = device.create_sub_devices(&Partition::new().by_counts(&[1]));
    let by_counts = DevicePartitionKind::BY_COUNTS;
    if let Some(parts) = optional(can_split(by_counts), "clCreateSubDevices", parts) {
        let [part] = &parts[..] else { panic!("{parts:?}") };
        assert_eq!((part.max_compute_units()?, part.parent_device()?), (1, Some(device)));
        assert_eq!(part.clone().reference_count()?, 2);
        assert_eq!(part.reference_count()?, 1);
    }
    Ok(())
}

#[test]
fn the_clocks_are_read_where_the_platform_has_them() -> Result<()> {
    let Rig { platform, device, .. } = Rig::real()?;
    let has_clocks = platform.host_timer_resolution().is_ok_and(|resolution| resolution > 0);
    let both = optional(has_clocks, "clGetDeviceAndHostTimer", device.device_and_host_timer());
    let later = optional(has_clocks, "clGetHostTimer", device.host_timer());
    assert!(both.map(|(_, host)| host) <= later);
    Ok(())
}
