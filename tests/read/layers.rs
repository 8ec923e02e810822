//! A vendor's XML file over the registry.

use clbind::internals::diagnostic::Source;
use clbind::internals::ir::Value;
use clbind::internals::read::{self, Reading};

use crate::{c_type, command, constant, declaration, value};

fn layer(body: &str) -> Result<Reading, clbind::Error> {
    let base = read::file(&clbind_tests::fixture("registry.json")).unwrap().api;
    read::layer(base, &Source::new("vendor.xml", format!("<registry>{body}</registry>")))
}

#[test]
fn a_layer_builds_on_the_names_of_its_base() {
    let Reading { api, notes } = layer(
        &[
            constant("CL_STAMP_ACME", "(cl_uint)CL_MAKE_STAMP(2, CL_WIDGET_VISIBLE)"),
            command("clSpinWidgetACME", &["cl_widget widget", "char text[CL_WIDGET_LABEL_SIZE]"]),
            c_type("cl_widget", "typedef struct _cl_widget *cl_widget;"),
            constant("CL_SUCCESS", "0"),
            "<extensions><extension name='cl_acme_spin' depends='CL_VERSION_1_2+cl_ext_window'>\
             <require comment='cl_widget_info'><enum name='CL_STAMP_ACME'/>\
             <command name='clSpinWidgetACME'/></require></extension></extensions>"
                .to_owned(),
        ]
        .concat(),
    )
    .unwrap();
    assert!(notes.is_empty());
    assert_eq!(value(&api, "CL_STAMP_ACME"), &Value::Integer(2 << 10 | 1));
    assert_eq!(api.constants.get("CL_STAMP_ACME").unwrap().types, ["cl_widget_info"]);
    assert_eq!(
        declaration(&api, "clSpinWidgetACME"),
        "void clSpinWidgetACME(cl_widget widget, char *text);"
    );
    assert_eq!(api.extensions.names().last(), Some("cl_acme_spin"));
}

#[test]
fn a_layer_cannot_change_its_base() {
    for body in [
        constant("CL_SUCCESS", "1"),
        c_type("cl_uint", "typedef uint64_t cl_uint;"),
        c_type("cl_uint", "typedef long double cl_uint;"),
        c_type("cl_uint", "typedef uint8_t cl_uint __attribute__((aligned(4)));"),
        command("clForgetWidgets", &["int how"]),
        "<extensions><extension name='cl_ext_window'/></extensions>".to_owned(),
        "<feature api='opencl' name='CL_VERSION_1_0' number='1.0'/>".to_owned(),
    ] {
        let message = layer(&body).unwrap_err().to_string();
        assert!(
            message.starts_with("vendor.xml:1:") && message.contains("defined twice"),
            "{message}"
        );
        assert!(message.contains("registry.json:"), "{message}");
    }
}
