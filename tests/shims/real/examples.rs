//! The examples of the safe style.

use std::process::Command;

use clbind_opencl::safe::{Result, Version};
use clbind_tests::{Run, example};

use crate::rig::Rig;

const TOUR: &str = include_str!("../../../generated/examples/tour.rs");
const CLINFO: &str = include_str!("../../../generated/examples/clinfo.rs");

/// Lines of a listing: the name of a query, and its value.
type Properties<'a> = Vec<(&'a str, &'a str)>;

fn property(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let (name, value) = line.split_once(' ').unwrap_or((line, ""));
    name.starts_with("CL_").then(|| (name, value.trim()))
}

/// The first platform of the example's listing, with its first device.
fn our_properties(listing: &str) -> Properties<'_> {
    listing.split("\nDevice\n").take(2).flat_map(str::lines).filter_map(property).collect()
}

/// The same from `clinfo --raw`, which lists all platforms and then their devices.
fn their_properties<'a>(listing: &'a str, platform: &str) -> Properties<'a> {
    let mut blocks = listing.split("\n\n").filter(|block| {
        let lines = block.lines().map(without_tag);
        lines.filter_map(property).any(|line| line == ("CL_PLATFORM_NAME", platform))
    });
    let (platform, devices) = (blocks.next().unwrap(), blocks.next().unwrap());
    let first_device = devices.lines().filter(|line| line.contains("/0]")).map(without_tag);
    platform.lines().chain(first_device).filter_map(property).collect()
}

fn without_tag(line: &str) -> &str {
    line.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(line, |split| split.1)
}

/// The numbers and names in a value, however it is punctuated. Versions are packed.
fn words(value: &str) -> Vec<String> {
    let is_separator = |c: char| c.is_whitespace() || "[]{},:|\"".contains(c);
    let spelled = |word: &str| {
        let parts: Option<Vec<u32>> = word.split('.').map(|part| part.parse().ok()).collect();
        match (parts.as_deref(), word.strip_prefix("0x")) {
            (Some(&[major, minor, patch]), _) => {
                Version::new(major, minor, patch).as_raw().to_string()
            }
            (_, Some(digits)) => u64::from_str_radix(digits, 16).unwrap().to_string(),
            _ => word.to_uppercase(),
        }
    };
    let is_label = |word: &&str| matches!(*word, "" | "NameVersion" | "name" | "version");
    value.split(is_separator).filter(|word| !is_label(word)).map(spelled).collect()
}

fn agree(name: &str, ours: &str, theirs: &str) -> bool {
    if let Some(text) = ours.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return text.trim() == theirs;
    }
    let (mut ours, theirs) = (words(ours), words(theirs));
    // clinfo looks at this flag for single precision only.
    if name != "CL_DEVICE_SINGLE_FP_CONFIG" {
        ours.retain(|flag| flag != "CORRECTLY_ROUNDED_DIVIDE_SQRT");
    }
    // It writes no flags as nothing, and a constant with its prefix.
    if theirs.is_empty() || theirs == ["CL_NONE"] {
        return ours.iter().all(|word| word == "0" || word == "NONE");
    }
    let is_same = |(ours, theirs): (&String, &String)| {
        // Our enumeration has no name for this constant, so we print its value.
        let by_names = clbind_opencl::sys::CL_DEVICE_PARTITION_BY_NAMES_INTEL.to_string();
        ours == theirs
            || (theirs.starts_with("CL_") && theirs.ends_with(&format!("_{ours}")))
            || (theirs == "CL_DEVICE_PARTITION_BY_NAMES_INTEL" && *ours == by_names)
    };
    ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_same)
}

#[test]
fn clinfo_agrees_with_the_real_one() -> Result<()> {
    assert!(CLINFO.contains("\n#![forbid(unsafe_code)]\n"));
    let platform = Rig::real()?.platform.name()?;
    // PoCL derives its sizes from the memory that is free at the moment.
    let environment = [("CLBIND_PLATFORM", platform.as_str()), ("POCL_MEMORY_LIMIT", "1")];
    let ours = Command::new(example("clinfo", "safe")).envs(environment).succeeds().stdout;
    let theirs = Command::new("clinfo").arg("--raw").envs(environment).succeeds().stdout;
    let (ours, theirs) = (our_properties(&ours), their_properties(&theirs, &platform));

    let mut compared = 0;
    for (name, our_value) in ours {
        if let Some((_, their_value)) = theirs.iter().find(|theirs| theirs.0 == name) {
            assert!(agree(name, our_value, their_value), "{name}: {our_value} or {their_value}");
            compared += 1;
        }
    }
    println!("{compared} of clinfo's {} properties were compared", theirs.len());
    assert!(compared >= 80 && compared * 10 >= theirs.len() * 8);
    Ok(())
}

#[test]
fn the_comparison_with_clinfo_sees_differences() {
    for (ours, same, different) in [
        ("\"a b\"", "a b", "A B"),
        ("32902", "0x8086", "0x8087"),
        ("false", "CL_FALSE", "CL_TRUE"),
        ("[4, 5]", "4 5", "4 5 6"),
        ("DENORM | FMA", "CL_FP_DENORM | CL_FP_FMA", ""),
        ("0x0", "", "CL_FP_FMA"),
        ("[NameVersion { name: \"a\", version: 1.2.0 }]", "a:0x402000", "a:0x401000"),
    ] {
        assert!(agree("", ours, same) && !agree("", ours, different), "{ours}");
    }
}

#[test]
fn the_tour_visits_all_that_the_device_has() -> Result<()> {
    let Rig { device, .. } = Rig::real()?;
    let output = Command::new(example("tour", "safe")).succeeds().stdout;
    assert!(output.starts_with(&device.name()?), "{output}");
    assert!(output.contains("undeclared") && output.contains("saxpy took"), "{output}");
    assert!(!output.contains("no callbacks"), "{output}");
    assert_eq!(output.contains("painted 32 pixels"), device.image_support()?);
    let has_svm = device.svm_capabilities().is_ok_and(|kinds| !kinds.is_empty());
    assert_eq!(output.contains("incremented"), has_svm);
    Ok(())
}

#[test]
fn the_stream_checks_its_frames() {
    let output = Command::new(example("stream", "safe")).arg("5").succeeds().stdout;
    assert!(output.contains(": 5 frames, "), "{output}");
    let source = include_str!("../../../generated/examples/stream.rs");
    assert_eq!(source.matches("unsafe").count(), 1, "only the launch is unsafe");
}

/// CI sees to it that the file is formatted.
#[test]
fn the_tour_is_short() {
    assert!(TOUR.lines().count() <= 70);
    assert!((1..=4).contains(&TOUR.matches("unsafe").count()));
    assert!(!TOUR.contains("rustfmt::skip"));
}
