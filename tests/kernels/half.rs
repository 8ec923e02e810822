//! `Half` converts as a device does.

use clbind_opencl::safe::*;

use crate::Rig;

#[test]
fn conversions_agree_with_a_device() -> Result<()> {
    // Every finite half, each point midway to the next, and the floats on either side of that.
    let mut floats = vec![f32::INFINITY, f32::MAX, 65519.996, 65520.0, 1e-30];
    for bits in 0..0x7bff {
        let [low, high] = [bits, bits + 1].map(|bits| Half::from_bits(bits).to_f32());
        let tie = low.midpoint(high);
        floats.extend([low, -low, tie, tie.next_down(), tie.next_up()]);
    }
    let source = "kernel void convert(global float *floats, global half *halves) {
        vstore_half_rte(floats[get_global_id(0)], get_global_id(0), halves);
        floats[get_global_id(0)] = vload_half(get_global_id(0), halves);
    }";
    let Rig { context, queue } = Rig::new()?;
    let mut kernel = context.build_source(source, "")?.create_kernel("convert")?;
    let wide = context.buffer_from(&floats)?;
    let narrow = context.zeroed_buffer::<Half>(floats.len())?;
    // SAFETY: both buffers have the kernel's types, and an element for each work-item.
    unsafe { queue.launch(&mut kernel, (&wide, &narrow), [floats.len()])?.wait()? };
    let results = queue.read_to_vec(&narrow, &[])?.into_iter().zip(queue.read_to_vec(&wide, &[])?);
    for (float, (half, rounded)) in floats.into_iter().zip(results) {
        assert_eq!(Half::from_f32(float), half, "{float}");
        assert_eq!(half.to_f32().to_bits(), rounded.to_bits(), "{float}");
    }
    assert!(Half::from_f32(f32::NAN).to_f32().is_nan());
    Ok(())
}
