//! The bindings from the registry, against Khronos' headers.

use std::collections::{BTreeMap, BTreeSet};

use clbind::internals::annotate::{Annotated, AnnotationFile, annotate};
use clbind::internals::ir::{Provider, VersionNumber};
use clbind::internals::read;
use clbind_tests::{is_older_revision, opencl_headers, raw_bindings};

use crate::c_probe::CProbe;
use crate::comparison::{Difference, Subject};
use crate::facts::Aspect;

pub fn annotated() -> Annotated {
    let api = read::embedded().unwrap();
    let files = AnnotationFile::built_in(&api, false).unwrap();
    annotate(api, files, &mut Vec::new()).unwrap()
}

#[test]
fn opencl_agrees_with_khronos_headers() {
    let Annotated { api, facts, .. } = annotated();
    let core_up_to = |major, minor| -> BTreeSet<String> {
        let versions = api.versions.iter().filter(|v| v.number <= VersionNumber { major, minor });
        versions.flat_map(|version| Provider::Version(version).items()).map(str::to_owned).collect()
    };
    let (core, in_all_headers) = (core_up_to(u32::MAX, 0), core_up_to(3, 0));
    let is_linked = |name: &&str| core.contains(*name) || facts.exported_commands.contains(*name);
    let per_platform =
        api.commands.names().filter(|name| !is_linked(name)).map(str::to_owned).collect();
    let bindings = raw_bindings(&read::embedded().unwrap());
    let subject = Subject { name: "opencl", api, bindings, per_platform };

    let (header, arguments) = opencl_headers();
    let comparison = subject.compare_with(&CProbe::gcc(header, arguments));

    // The registry has this vendor's number, which Khronos has not put in a header.
    let is_expected = |name: &&String| *name != "CL_KHRONOS_VENDOR_ID_POCL";
    let lacking: Vec<_> =
        comparison.absent.intersection(&in_all_headers).filter(is_expected).collect();
    assert!(lacking.is_empty(), "no header is too old for {lacking:?}");
    assert!(comparison.count(Aspect::Value) > 1100 && comparison.count(Aspect::Signature) > 200);

    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for difference in &comparison.differences {
        let reason = known_reason(difference, &comparison.absent);
        by_reason
            .entry(reason.unwrap_or_else(|| panic!("{difference}")))
            .or_default()
            .push(&difference.name);
    }
    for (reason, names) in by_reason {
        println!("{} differ because {reason}: {names:?}", names.len());
    }
}

fn known_reason(difference: &Difference, absent: &BTreeSet<String>) -> Option<&'static str> {
    let Difference { name, aspect, rust, c } = difference;
    let item = name.split('.').next()?;
    let has_the_same_bits =
        || rust.parse::<u32>().is_ok_and(|bits| bits.cast_signed().to_string() == *c);
    if is_older_revision(item, |name| !absent.contains(name)) {
        Some("the headers have an older revision of an experimental extension")
    } else if (item, *aspect) == ("VAImageFormat", Aspect::Type) {
        Some("an array of the same size and alignment stands in for libva's struct")
    } else if item.starts_with("CL_AVC_ME_SKIP_BLOCK_8x8_")
        && c.starts_with('-')
        && has_the_same_bits()
    {
        Some("C shifts an `int` into its sign bit, where Rust has the same bits unsigned")
    } else {
        None
    }
}
