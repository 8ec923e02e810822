//! A registry that an XML formatter has laid out anew means what it did.

use std::fs;

use clbind_tests::{RELEASES, fixture, khronos_registry};

use crate::{notes, try_read};

/// What formatters do to white space, each taken to its extreme.
const FORMATTERS: [fn(&str) -> String; 3] = [
    |text| text.replace('<', "\n    <").replace('>', ">\n    "),
    |text| text.split_whitespace().collect::<Vec<_>>().join(" "),
    |text| text.split_whitespace().collect::<Vec<_>>().join("\r\n"),
];

fn assert_unchanged_by_formatters(text: &str) {
    let clean = try_read(text).unwrap();
    for format in FORMATTERS {
        let reflowed = try_read(&format(text)).unwrap();
        assert!(reflowed.api == clean.api, "{:#?}", notes(&reflowed));
        assert_eq!(reflowed.notes.len(), clean.notes.len(), "{:#?}", notes(&reflowed));
    }
}

#[test]
fn every_form_of_directive_survives() {
    let types = "<types>
<type>#define <name>WIDTH</name> (4)</type>
<type>#define <name>CAST</name> (cl_int) WIDTH</type>
<type>#define <name>BRACKETED</name> (WIDTH) + WIDTH</type>
<type>#define <name>SHIFT</name>(x) ((x) &lt;&lt; \\\n WIDTH)</type>
<type>#define <name>FIRST</name>(x, y) (x)</type>
<type name='TAG'>\n#if INTPTR_MAX == INT32_MAX\n#define TAG 1\n#else\n#define TAG 2\n#endif\n</type>
<type category='struct' name='s'><member>#ifdef __GNUC__\n__extension__\n#endif\nunion { int a; }</member></type>
</types>";
    let text = crate::registry(types);
    let api = try_read(&text).unwrap().api;
    assert_eq!(Vec::from_iter(api.macros.names()), ["SHIFT", "FIRST"]);
    assert_eq!(Vec::from_iter(api.constants.names()), ["WIDTH", "CAST", "BRACKETED", "TAG"]);
    assert_unchanged_by_formatters(&text);
    assert_unchanged_by_formatters(&fs::read_to_string(fixture("diff/base.xml")).unwrap());
}

mod exhaustive {
    use super::*;

    #[test]
    #[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
    fn every_release_survives() {
        for tag in RELEASES {
            assert_unchanged_by_formatters(&fs::read_to_string(khronos_registry(tag)).unwrap());
        }
    }
}
