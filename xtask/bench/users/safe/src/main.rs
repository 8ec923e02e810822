use clbind_opencl::safe::OpenCl;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = OpenCl::open()?.default_device()?;
    println!("{}: {} units", device.name()?, device.max_compute_units()?);
    Ok(())
}
