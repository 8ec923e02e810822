use clbind_opencl::linked::clGetPlatformIDs;

fn main() {
    let mut count = 0;
    // SAFETY: only the count is asked for.
    let status = unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
    println!("{count} platforms (status {status})");
}
