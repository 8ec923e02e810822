use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]);
    println!("{}: {} units", device.name()?, device.max_compute_units()?);
    Ok(())
}
