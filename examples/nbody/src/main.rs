//! Lets a disc of bodies collapse under its own gravity, and checks that its energy is kept.

mod kernels;

use clbind_opencl::safe::{Buffer, Context, OpenCl, Queue, Result};
use kernels::energy::{self, Energy, MeasureArgs};
use kernels::motion::{self, Body, DriftArgs, Kick, KickArgs};

/// A whole number of work-groups, as `kick` needs.
const COUNT: usize = 8 * Kick::WORK_GROUP[0];
const STEPS: usize = 200;
const DT: f32 = 0.005;

/// The body at `index` of a slowly turning disc.
fn body(index: usize) -> Body {
    let radius = ((index as f32 + 0.5) / COUNT as f32).sqrt();
    let (sin, cos) = (index as f32 * 2.4).sin_cos();
    let [x, y] = [radius * cos, radius * sin];
    Body {
        mass: 1.0 / COUNT as f32,
        // A `float3` takes as much room as a `float4`.
        position: [x, y, 0.0, 0.0].into(),
        velocity: [-y / 2.0, x / 2.0, 0.0, 0.0].into(),
        ..Body::default()
    }
}

/// `Body` is one type in both modules, because both files include `body.h`.
fn energy_of(program: &energy::Program, queue: &Queue, bodies: &Buffer<Body>) -> Result<Energy> {
    let energies = queue.context()?.zeroed_buffer::<Energy>(bodies.len())?;
    let args = MeasureArgs { bodies, energies: &energies };
    // SAFETY: both buffers have an element for each work-item.
    let done = unsafe { program.measure()?.launch(queue, args, [bodies.len()])? };
    let shares = queue.read_to_vec(&energies, &[&done])?;
    Ok(Energy {
        kinetic: shares.iter().map(|share| share.kinetic).sum(),
        potential: shares.iter().map(|share| share.potential).sum(),
    })
}

fn main() -> Result<()> {
    let device = OpenCl::open()?.default_device()?;
    let context = Context::new(&device)?;
    let queue = context.create_queue(&device)?;
    let motion = motion::Program::build(&context, "")?;
    let energy = energy::Program::build(&context, "")?;
    let bodies = context.buffer_from(&(0..COUNT).map(body).collect::<Vec<_>>())?;
    let before = energy_of(&energy, &queue, &bodies)?;

    let mut drift = motion.drift()?;
    let mut kick = motion.kick()?;
    drift.set_args(DriftArgs { bodies: &bodies, dt: DT })?;
    // The first kick is half a step, and so is the last.
    kick.set_args(KickArgs { bodies: &bodies, tile: Kick::WORK_GROUP[0], dt: DT / 2.0 })?;
    // SAFETY: there is a body for each work-item, and the tile has room for a work-group.
    unsafe { kick.enqueue_detached(&queue, [COUNT], &[])? };
    for step in 1..=STEPS {
        kick.set_dt(if step == STEPS { DT / 2.0 } else { DT })?;
        // SAFETY: as above.
        unsafe {
            drift.enqueue_detached(&queue, [COUNT], &[])?;
            kick.enqueue_detached(&queue, [COUNT], &[])?;
        }
    }

    let after = energy_of(&energy, &queue, &bodies)?;
    println!("before: {before:?}\nafter:  {after:?}");
    let total = |energy: Energy| energy.kinetic + energy.potential;
    assert!(after.kinetic > 2.0 * before.kinetic, "the disc has not collapsed");
    assert!((total(after) / total(before) - 1.0).abs() < 1e-3, "the energy has changed");
    println!("{COUNT} bodies kept their energy over {STEPS} steps");
    Ok(())
}
