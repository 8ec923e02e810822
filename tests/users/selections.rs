//! Some small selections compile, with no warning. The `exhaustive` suite tries all the others.

use clbind::{Builder, Style};
use clbind_tests::{Batch, fixture};

#[test]
fn the_least_of_each_style() {
    let raw_styles = || Builder::new().style(Style::Static).style(Style::Loader).trace(true);
    let mut batch = Batch::default();
    batch.add("one command", raw_styles().style(Style::Safe).command("clGetPlatformIDs"));
    batch.add("fixture", raw_styles().registry(fixture("registry.xml")).experimental(true));
    batch.assert_no_lints("least");
}
