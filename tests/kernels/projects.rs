//! The bindings in projects of their own, as a user has them.

use std::fs;

use clbind_tests::{Project, Run, clbind, fixture, repository};

/// A package that depends on the generated crate, with the bindings of all fixtures in `src`.
fn project_with_bindings(name: &str) -> Project {
    let runtime = repository().join("generated");
    let project = Project::new(name, "2024", &format!("clbind-opencl = {{ path = {runtime:?} }}"));
    for (file, arguments) in [
        ("src/plain.rs", &[][..]),
        ("src/modern.rs", &["modern.cl", "--", "-cl-std=CL2.0"]),
        ("src/variants.rs", &["precision.cl", "--variant=f32=", "--variant=f64=-DREAL=double"]),
    ] {
        let output = clbind!("kernels").args(arguments).current_dir(fixture("kernels")).succeeds();
        assert_eq!(output.stderr, "");
        project.write(file, output.stdout);
    }
    project
}

#[test]
fn every_form_works_on_a_driver() {
    let project = project_with_bindings("kernel-forms");
    for name in ["lib.rs", "arguments.rs", "layouts.rs"] {
        let source = fs::read(fixture("kernels/program").join(name)).unwrap();
        project.write(&format!("src/{name}"), source);
    }
    project.write("src/rig.rs", include_str!("rig.rs"));
    let report = project.cargo("test").arg("--lib").succeeds().stdout;
    assert!(!report.contains("running 0 tests"), "{report}");
}

/// A call with a `$` in it, which compiles with `right` there and not with `wrong`.
struct Mistake {
    call: &'static str,
    wrong: &'static str,
    right: &'static str,
    complaint: &'static str,
}

const MISTAKES: [Mistake; 5] = [
    Mistake {
        call: "saxpy.launch(queue, SaxpyArgs { y: floats, x: floats, a: $ }, [1])",
        wrong: "2",
        right: "2.0",
        complaint: "expected `f32`, found integer",
    },
    Mistake {
        call: "saxpy.launch(queue, SaxpyArgs { y: $, x: floats, a: 2.0 }, [1])",
        wrong: "doubles",
        right: "floats",
        complaint: "Buffer<f64>",
    },
    Mistake {
        call: "mover.launch(queue, MoveArgs { particles: $, by: [0.0; 4].into(), mode: Mode(1) }, [1])",
        wrong: "by_hand",
        right: "particles",
        complaint: "Buffer<ByHand>",
    },
    Mistake {
        call: "mover.set_mode($)",
        wrong: "1",
        right: "Mode::MODE_ADD",
        complaint: "expected `Mode`",
    },
    Mistake {
        call: "relay.set_in($)",
        wrong: "floats",
        right: "pipe",
        complaint: "expected `&Pipe`",
    },
];

#[test]
fn mistakes_between_host_and_kernel_do_not_compile() {
    let project = project_with_bindings("kernel-mistakes");
    let source = |filling: fn(&Mistake) -> &str| {
        let calls: String = (MISTAKES.iter())
            .map(|mistake| format!("let _ = {};\n", mistake.call.replace('$', filling(mistake))))
            .collect();
        format!(
            "
            include!(\"plain.rs\");
            include!(\"modern.rs\");
            use basics::*;
            use clbind_opencl::safe::{{Buffer, Pipe, Pod, Queue, bytemuck}};
            #[derive(Clone, Copy)]
            #[repr(C)]
            struct ByHand {{ kind: u32, position: [f32; 3], mass: f32 }}
            unsafe impl bytemuck::Zeroable for ByHand {{}}
            unsafe impl Pod for ByHand {{}}
            #[allow(unused, clippy::too_many_arguments, clippy::redundant_field_names)]
            fn calls(
                queue: &Queue, mut saxpy: Saxpy, mut mover: Move, mut relay: modern::Relay, pipe: &Pipe,
                floats: &Buffer<f32>, doubles: &Buffer<f64>, by_hand: &Buffer<ByHand>, particles: &Buffer<Particle>,
            ) {{ unsafe {{\n{calls}}} }}"
        )
    };
    project.write("src/lib.rs", source(|mistake| mistake.right));
    project.cargo("clippy").succeeds();
    project.cargo("doc").arg("--no-deps").succeeds();

    let wrong = source(|mistake| mistake.wrong);
    project.write("src/lib.rs", &wrong);
    let errors = project.cargo("check").arg("--message-format=short").exits(101).stderr;
    let first_line = wrong.lines().position(|line| line.starts_with("let _")).unwrap() + 1;
    for (line, mistake) in (first_line..).zip(&MISTAKES) {
        let place = format!("src/lib.rs:{line}:");
        let is_its_error =
            |error: &str| error.starts_with(&place) && error.contains(mistake.complaint);
        assert!(errors.lines().any(is_its_error), "{}\n{errors}", mistake.call);
    }
}
