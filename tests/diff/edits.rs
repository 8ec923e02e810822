//! What `diff` makes of each kind of edit to a registry.

use crate::changes::{briefs, changes};
use clbind_tests::edited::{Edit, Edited, base};

#[track_caller]
fn check(edits: &[Edit], expected: &[&str]) {
    assert_eq!(briefs(base(), &Edited::new(edits).path), expected, "{edits:?}");
}

const FROM: &str = "<type>size_t</type> <name>from</name>";
const HOURS: &str = "<member><type>cl_uint</type> <name>hours</name></member>";
const MOVE_POT: &str = r#"<command name="clMovePot"/>"#;
const FIRE_KILN: &str = r#"<command name="clFireKiln"/>"#;
const SHELF_WIDTH: &str = r#"<enum name="CL_KILN_SHELF_WIDTH"/>"#;
const GLAZES: &str = r#"<enum name="CL_KILN_GLAZES_ACME"/>"#;

#[test]
fn notation_comments_and_order_are_no_change() {
    let open = r#"<enum value="0" name="CL_KILN_DOOR_STATE_OPEN"/>"#;
    let shut = r#"<enum value="1" name="CL_KILN_DOOR_STATE_SHUT"/>"#;
    let edits = [
        (r#"value="0x1001""#, r#"value="4097U""#),
        (open, ""),
        (shut, &format!(r#"<enum name="CL_KILN_DOOR_STATE_SHUT" bitpos="0" comment="x"/>{open}"#)),
        (r#" comment="cl_kiln_info""#, ""),
        ("experimental=", "provisional="),
        ("CL_VERSION_1_1+cl_acme_shelves", "(cl_acme_shelves+CL_VERSION_1_1)"),
        ("const <type>cl_firing</type>*", "<type>cl_firing</type> const  *"),
        ("((level) &lt;&lt; 4)", "(((level)) &lt;&lt; 0x4)"),
        ("\n", "\r\n\t"),
    ];
    check(&edits, &[]);
}

#[test]
fn parameters() {
    let changed = |impact: &str| format!("{impact} changed clMovePot");
    let retyped =
        |ty: &str, impact| check(&[(FROM, &FROM.replace("size_t", ty))], &[&changed(impact)]);
    // The same size on 64-bit targets alone.
    retyped("cl_ulong", "abi");
    check(&[("<name>from<", "<name>origin<")], &[&changed("compatible")]);
    check(&[("<type>cl_heat</type>* ", "<type>cl_uint</type>* ")], &[&changed("compatible")]);
    check(&[("<type>cl_heat</type>* ", "<type>cl_int</type>* ")], &[&changed("source")]);
    check(&[("<type>cl_heat</type>* ", "<type>void</type>* ")], &[&changed("source")]);
    check(&[("<type>cl_heat</type>* ", "const <type>cl_heat</type>* ")], &[&changed("source")]);
    check(&[("<type>cl_heat</type>* ", "<type>cl_ulong</type>* ")], &[&changed("abi")]);
    check(&[("cl_pot</type> <name>moved", "cl_kiln</type> <name>moved")], &[&changed("abi")]);
    check(&[(&format!("<param>{FROM}</param>"), "")], &[&changed("abi")]);
    check(&[(">from<", ">x<"), (">to<", ">from<"), (">x<", ">to<")], &[&changed("abi")]);
    check(&[("cl_int status, ", "cl_int code, ")], &["compatible changed clFireKiln"]);
    check(&[("cl_int status, ", "")], &["abi changed clFireKiln"]);
}

#[test]
fn fields() {
    let changed = |impact: &str| format!("{impact} changed cl_firing");
    check(&[(">hours<", ">duration<")], &[&changed("source")]);
    check(&[(HOURS, &HOURS.replace("cl_uint", "cl_heat"))], &[&changed("compatible")]);
    check(&[(HOURS, &HOURS.replace("cl_uint", "cl_int"))], &[&changed("source")]);
    check(&[(HOURS, "")], &[&changed("abi")]);
    check(&[(">peak<", ">x<"), (">hours<", ">peak<"), (">x<", ">hours<")], &[&changed("abi")]);
    check(
        &[(HOURS, "<member>union { cl_uint hours; cl_int days; }</member>")],
        &[&changed("source")],
    );
    check(&[(HOURS, "<member>union { cl_uint hours; cl_ulong ms; }</member>")], &[&changed("abi")]);
}

#[test]
fn a_change_reaches_the_users_of_a_typedef_a_length_or_a_struct_by_value() {
    check(
        &[("cl_uint</type> <name>cl_heat", "cl_ulong</type> <name>cl_heat")],
        &["abi changed cl_firing", "abi changed cl_heat", "abi changed clMovePot"],
    );
    check(
        &[("cl_uint</type> <name>cl_heat", "uint32_t</type> <name>cl_heat")],
        &["compatible changed cl_heat"],
    );
    check(
        &[(r#"value="16""#, r#"value="32""#)],
        &["abi changed cl_firing", "abi changed CL_LABEL_SIZE"],
    );
    check(
        &[("cl_uint</type> <name>coats", "cl_ulong</type> <name>coats")],
        &["abi changed clGlazePotACME (experimental)", "abi changed cl_glaze_acme (experimental)"],
    );
}

#[test]
fn the_user_of_a_changed_typedef_shows_before_and_after() {
    let new = Edited::new(&[("cl_uint</type> <name>cl_heat", "cl_ulong</type> <name>cl_heat")]);
    assert_eq!(
        changes(base(), &new.path)[2]["details"][0],
        "parameter `heat_ret` is still `cl_heat *`, which goes from `uint32_t *` to `uint64_t *`"
    );
}

#[test]
fn constants_and_macros() {
    check(&[("0x1002", "0x1009")], &["abi changed CL_KILN_SHELF_WIDTH"]);
    check(
        &[(&format!(r#""cl_kiln_info">{SHELF_WIDTH}"#), &format!(r#""cl_ulong">{SHELF_WIDTH}"#))],
        &["source changed CL_KILN_SHELF_WIDTH"],
    );
    check(&[("&lt;&lt; 4", "&lt;&lt; 5")], &["abi changed CL_HEAT_OF"]);
    check(&[("(level)", "(step)")], &["compatible changed CL_HEAT_OF"]);
}

#[test]
fn renames_are_one_change_and_leave_their_users_alone() {
    for (old, new, impact) in [
        ("CL_KILN_MAX_SHELF_COUNT", "CL_KILN_MAX_RACK_COUNT", "source"),
        ("CL_KILN_DOOR_STATE_SHUT", "CL_KILN_FRONT_DOOR_STATE_SHUT", "source"),
        ("cl_pot", "cl_vessel", "source"),
        ("cl_heat", "cl_temperature", "source"),
        ("cl_firing", "cl_schedule", "source"),
        ("clMovePot", "clMoveOnePot", "abi"),
    ] {
        check(&[(old, new)], &[&format!("{impact} renamed {old} -> {new}")]);
    }
    check(
        &[("cl_acme_glaze", "cl_khr_coating")],
        &["source renamed cl_acme_glaze -> cl_khr_coating (experimental)"],
    );
}

#[test]
fn a_value_that_gets_another_meaning_is_no_rename() {
    check(
        &[("STATE_SHUT", "STATE_JAMMED")],
        &["abi removed CL_KILN_DOOR_STATE_SHUT", "compatible added CL_KILN_DOOR_STATE_JAMMED"],
    );
    check(
        &[("CL_KILN_SHELF_WIDTH", "CL_KILN_FUEL")],
        &["abi removed CL_KILN_SHELF_WIDTH", "compatible added CL_KILN_FUEL"],
    );
    check(
        &[(SHELF_WIDTH, ""), (r#"<enum value="0x1002" name="CL_KILN_SHELF_WIDTH"/>"#, "")],
        &["source removed CL_KILN_SHELF_WIDTH"],
    );
}

#[test]
fn a_move_breaks_source_if_a_selection_loses_the_item() {
    let both = |a: &str, b: &str| format!("{a}{b}");
    check(
        &[(MOVE_POT, ""), (FIRE_KILN, &both(FIRE_KILN, MOVE_POT))],
        &["compatible moved clMovePot"],
    );
    check(&[(FIRE_KILN, ""), (MOVE_POT, &both(FIRE_KILN, MOVE_POT))], &["source moved clFireKiln"]);
    check(&[(MOVE_POT, &both(MOVE_POT, SHELF_WIDTH))], &["compatible moved CL_KILN_SHELF_WIDTH"]);
    check(
        &[(SHELF_WIDTH, ""), (GLAZES, &both(GLAZES, SHELF_WIDTH))],
        &["source moved CL_KILN_SHELF_WIDTH"],
    );
    // The extension that loses it depends on the one that gains it.
    check(
        &[(GLAZES, ""), (SHELF_WIDTH, &both(GLAZES, SHELF_WIDTH))],
        &["compatible moved CL_KILN_GLAZES_ACME (experimental)"],
    );
}

#[test]
fn extensions_and_deprecation() {
    let shelves = |attribute: &str, expected: &str| {
        let edit = (r#"revision="1.0.0""#, &*format!(r#"revision="1.0.0" {attribute}"#));
        check(&[edit], &[&format!("{expected} cl_acme_shelves")]);
    };
    shelves(r#"depends="CL_VERSION_1_0""#, "compatible changed");
    shelves(r#"depends="CL_VERSION_1_1""#, "source changed");
    shelves(r#"experimental="true""#, "source changed");
    shelves(r#"promotedto="CL_VERSION_1_1""#, "compatible changed");
    shelves(r#"obsoletedby="CL_VERSION_1_1""#, "compatible deprecated");
    check(&[("0.9.0", "0.9.1")], &["abi changed cl_acme_glaze (experimental)"]);
    check(
        &[(r#"revision="1.0.0""#, r#"revision="1.0.1""#)],
        &["compatible changed cl_acme_shelves"],
    );
    check(
        &[("SUFFIX__VERSION_1_1", "SUFFIX__VERSION_1_0_DEPRECATED")],
        &["compatible deprecated clMovePot"],
    );
}
