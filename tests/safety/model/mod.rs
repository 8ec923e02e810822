//! Random programs of maps, transfers, sub-buffers, user events, callbacks and drops.
//!
//! Each step is compared with a [model](expected): no view aliases a writer, nothing is freed early,
//! all is freed as soon as it can be, and nothing is refused or held up that the model allows.

mod expected;
mod program;

use program::{Program, Tally};

use crate::fixture::on_stub;

const SEEDS: u64 = 48;
const STEPS: usize = 120;

#[test]
fn random_programs_behave_as_the_model_says() {
    let mut tally = Tally::default();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        on_stub(|fixture| {
            let mut program = Program::new(fixture, seed, &mut tally)?;
            (0..STEPS).try_for_each(|_| program.step())?;
            program.end()
        });
    }
    let Tally { refusals, compared_reads, commands_held_up, early_frees } = tally;
    let counts = [refusals, compared_reads, commands_held_up, early_frees];
    assert!(counts.iter().all(|&count| count >= 20), "the programs are too tame: {tally:?}");
}
