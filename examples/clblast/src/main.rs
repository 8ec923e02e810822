//! Multiplies complex matrices with CLBlast, on buffers of the safe style and with no cast.

mod clblast {
    include!(concat!(env!("OUT_DIR"), "/clblast.rs"));
}

use clbind_opencl::safe::{Context, OpenCl, Result};
use clblast::linked::CLBlastCgemm;
use clblast::sys::{CLBlastLayoutRowMajor, CLBlastSuccess, CLBlastTransposeNo};

/// The real and the imaginary part.
type Complex = [f32; 2];

const SIZE: usize = 4;
const ALPHA: Complex = [2.0, -1.0];

fn product([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

fn main() -> Result<()> {
    let device = OpenCl::open()?.find_platform("")?.default_device()?;
    let context = Context::new(&device)?;
    let queue = context.create_profiling_queue(&device)?;

    let numbers = (0..16u8).map(f32::from);
    let left: Vec<Complex> = numbers.clone().map(|n| [n, 1.0]).collect();
    let right: Vec<Complex> = numbers.map(|n| [2.0, -n]).collect();
    let a = context.buffer_from(&left)?;
    let b = context.buffer_from(&right)?;
    let c = context.buffer_from(&[[0.0f32; 2]; SIZE * SIZE])?;

    // SAFETY: each buffer holds SIZE * SIZE complex numbers, and none is mapped.
    #[rustfmt::skip]
    let status = unsafe {
        CLBlastCgemm(
            CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIZE, SIZE, SIZE,
            ALPHA.into(), a.as_raw(), 0, SIZE, b.as_raw(), 0, SIZE,
            [0.0, 0.0].into(), c.as_raw(), 0, SIZE,
            &mut queue.as_raw(), std::ptr::null_mut(),
        )
    };
    assert_eq!(status, CLBlastSuccess);

    let result = queue.map_buffer(&c, .., &[])?;
    for (at, found) in result.iter().enumerate() {
        let terms = (0..SIZE).map(|k| product(left[at / SIZE * SIZE + k], right[k * SIZE + at % SIZE]));
        let sum = terms.fold([0.0; 2], |[re, im], [a, b]| [re + a, im + b]);
        assert_eq!(*found, product(ALPHA, sum));
    }
    println!("multiplied two complex matrices of {SIZE} by {SIZE}");
    Ok(())
}
