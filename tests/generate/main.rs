//! `clbind generate`: what is selected, what is written, and what the code then does.

mod annotations;
mod config;
mod golden;
mod losses;
mod macros;
mod names;
mod output;
mod selection;
mod stored;
mod sys;
mod trace;

use clbind::Builder;

/// The one-file output.
#[track_caller]
fn source(builder: Builder) -> String {
    builder.generate().unwrap().source().unwrap().to_owned()
}

#[track_caller]
fn failure(builder: Builder) -> String {
    builder.generate().unwrap_err().to_string()
}

#[track_caller]
fn assert_contains(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{}", text.get(..3000).unwrap_or(text));
}

/// A registry that has one version, and `body` besides.
fn registry_with(body: &str) -> String {
    format!(
        r#"<registry>
<types><type category="define">typedef <type>uint32_t</type> <name>cl_uint</name>;</type></types>
<feature api="opencl" name="CL_VERSION_1_0" number="1.0"><require><type name="cl_uint"/></require></feature>
{body}
</registry>"#
    )
}
