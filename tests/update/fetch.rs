//! Downloads, from a server that the test starts.

use clbind_tests::scratch::Scratch;
use clbind_tests::server::archive;
use clbind_tests::{RELEASES, Run};

/// A registry, and its SHA-256 from the standard's own examples.
const REGISTRY: &str = "abc";
const SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

fn pinned_to(tag: &str) -> Scratch {
    let scratch = Scratch::with_options(crate::STATIC);
    scratch.project.write(
        "registry/pin.toml",
        format!("format = 1\ntag = \"{tag}\"\nsha256 = \"{SHA256}\"\n"),
    );
    scratch
}

fn release(registry: &str) -> Vec<u8> {
    archive([
        ("xml/cl.xml", registry),
        ("api/chapter.asciidoc", "Text."),
        ("images/logo.svg", "<svg/>"),
    ])
}

#[test]
fn fetch_fills_the_cache_once_and_mends_the_pinned_release() {
    let scratch = pinned_to("v9.9");
    let tags = Vec::from_iter(RELEASES.into_iter().chain(["v9.9"]));
    tags.iter().for_each(|tag| scratch.upstream.publish(tag, &release(REGISTRY)));
    let before = scratch.state();
    scratch.xtask("fetch").succeeds();
    let kept = |tag| {
        ["api/chapter.asciidoc", "xml/cl.xml"].map(|file| format!(".cache/khronos/{tag}/{file}"))
    };
    let mut expected: Vec<_> = tags.iter().flat_map(kept).collect();
    expected.sort();
    assert_eq!(scratch.changed_since(&before), expected);

    scratch.project.write(".cache/khronos/v9.9/xml/cl.xml", "edited");
    scratch.xtask("fetch").succeeds();
    assert_eq!(scratch.read(".cache/khronos/v9.9/xml/cl.xml"), REGISTRY);
    assert_eq!(scratch.upstream.requests(), tags.len() + 1);
}

#[test]
fn a_failed_download_says_why_and_leaves_nothing() {
    let scratch = pinned_to("v9.9");
    let before = scratch.state();
    let fails = |cause: &str| {
        let error = scratch.xtask("regen").args(["--from", "v9.9"]).exits(2).stderr;
        assert!(error.contains("cannot fetch v9.9") && error.contains(cause), "{error}");
        assert_eq!(scratch.changed_since(&before), [""; 0]);
    };
    let (server, whole) = (&scratch.upstream, release(REGISTRY));
    fails("there is no such release (HTTP 404)");
    server.publish_raw(
        "v9.9",
        &format!("Content-Length: {}\r\n", whole.len()),
        &whole[..whole.len() / 2],
    );
    // This is curl's code for a file that is cut off.
    fails("curl: (18)");
    // Every file is there, and no header gives the length away.
    server.publish_raw("v9.9", "", &whole[..whole.len() - 4]);
    fails("may be cut off");
    server.publish("v9.9", b"<html>Sign in to continue</html>");
    fails("cannot unpack");
    server.publish("v9.9", &archive([("README.md", "")]));
    fails("the release has no xml/cl.xml");
    server.publish("v9.9", &release("abd"));
    fails(&format!("but registry/pin.toml says {SHA256}"));
}

#[test]
fn a_mistyped_path_is_not_taken_for_a_tag() {
    let scratch = Scratch::with_options(crate::STATIC);
    for from in ["nowhere/cl.xml", "v3/../x", "v3.xml"] {
        let error = scratch.xtask("regen").args(["--from", from]).exits(2).stderr;
        assert!(error.contains("is no file, no folder, and no tag"), "{error}");
    }
    assert_eq!(scratch.upstream.requests(), 0);
}
