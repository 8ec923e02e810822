//! Reviewed contracts that the safe style must enforce, or else leave unsafe.

use clbind_tests::{Finished, Project, Run, clbind};

use crate::annotations::{generate, imported};

const HEADER: &str = "\
#include <stdarg.h>
#include <stdbool.h>
typedef struct pen pen;
typedef struct doc doc;
typedef struct { pen *owner; } mark;
typedef struct { int changes; pen *first; mark *last; } db;
typedef struct { unsigned char *base; int len; } iov;
typedef struct { int n; } inner;
typedef struct { inner within[2]; } outer;
pen *pen_new(void);
pen *pen_borrow(void);
void pen_free(pen *p);
void pen_close(pen *p);
void pen_return(pen *p);
void pen_bind(pen *p, int *dest);
void pen_sink(pen *p, char *buf, int *len);
db *pen_db(pen *p);
int pen_run(pen *p);
pen *doc_pen(const doc *d);
const mark *doc_mark(const doc *d);
int db_run(db *d);
const char *db_error(db *d);
void names(const char **list, int max);
void some_names(const char **list, int *room);
const unsigned char *table(int n);
int pick(int (*cb)(void *user), void *user);
int pull(int (*cb)(void *user, char *buf, int size), void *user);
void use_outer(const outer *o);
char *split(const char **second);
int split_bytes(void **all, int *all_len, const char **second, char **why);
int check(int drop, int size_of, char **why);
bool attempt(void);
bool is_bad(bool code);
const char *explain(bool code);
void print(const char *format, va_list arguments);
";

/// The output for `annotations` once each of its entries is approved.
fn reviewed(annotations: &str) -> Finished {
    let headers = imported(HEADER);
    let mut approved = format!("{annotations}\n");
    for warning in generate(&headers, annotations).succeeds().stderr.lines() {
        let Some((_, advice)) = warning.split_once("put `") else { continue };
        let (review, rest) = advice.split_once("` under ").unwrap();
        let heading = format!("{}\n", rest.split_inclusive(']').next().unwrap());
        approved = approved.replace(&heading, &format!("{heading}{review}\n"));
    }
    generate(&headers, &approved).succeeds()
}

#[track_caller]
fn stays_unsafe(function: &str, rest: &str, cause: &str) {
    let warnings = reviewed(&format!("[safe.commands.{function}]\n{rest}")).stderr;
    let start = format!("`{function}` is reviewed, but cannot be made safe");
    assert!(warnings.lines().any(|own| own.contains(&start) && own.contains(cause)), "{warnings}");
}

/// Gives the source, which must come without a warning and have each of `parts`.
#[track_caller]
fn generates(annotations: &str, parts: &[&str]) -> String {
    let Finished { stdout, stderr, .. } = reviewed(annotations);
    assert_eq!(stderr, "");
    for part in parts {
        assert!(stdout.contains(part), "no `{part}` in {stdout}");
    }
    stdout
}

#[test]
fn c_keeps_no_variable_of_a_method() {
    stays_unsafe("pen_bind", "parameters.dest.kept = 'by_receiver'", "`dest` is kept");
    stays_unsafe("pen_sink", "parameters.len.kept = 'forever'", "`len` is kept");
    stays_unsafe(
        "pick",
        "parameters.cb.kept = 'call'\nparameters.user.kept = 'forever'",
        "not kept as",
    );
}

#[test]
fn an_array_of_pointers_is_not_taken_for_one() {
    for facts in ["length = 'max'", "length = 4"] {
        let list = format!("parameters.list = {{ direction = 'out', {facts} }}");
        stays_unsafe("names", &list, "may be an array of pointers");
    }
    stays_unsafe("names", "parameters.list = { role = 'message', length = 4 }", "`list` cannot");
    let both_ways = "parameters.list = { direction = 'out', length = 'room' }\n\
                     parameters.room.direction = 'in_out'";
    stays_unsafe("some_names", both_ways, "may be an array of pointers");
}

#[test]
fn an_object_meets_only_its_own_destructor() {
    let other = "[safe.commands.pen_borrow]\nresult.freed_by = 'pen_return'";
    stays_unsafe("pen_free", other, "differ in their `freed_by`");
    stays_unsafe("pen_return", other, "only borrows it");
}

#[test]
fn bounds_belong_to_the_count_of_a_result() {
    stays_unsafe("table", "result = { length = 'n', max = 16 }", "cannot have `min` or `max`");
    generates(
        "[safe.commands.table]\nresult.length = 'n'\nparameters.n = { min = 0, max = 16 }",
        &["pub fn table(", "n as i128, 0..=16)?"],
    );
}

#[test]
fn a_panic_gives_c_only_what_the_closure_could() {
    let bounded = "callbacks.cb.result = { min = 1, max = 9 }";
    stays_unsafe("pick", bounded, "needs an `on_panic` within");
    generates(&format!("[safe.commands.pick]\n{bounded}\ncallbacks.cb.on_panic = 1"), &[]);
    let written = "callbacks.cb.parameters.buf = { length = 'size', direction = 'out' }\n\
                   callbacks.cb.result.role = 'written'\ncallbacks.cb.result.of = 'buf'";
    stays_unsafe("pull", &format!("{written}\ncallbacks.cb.on_panic = 1"), "more than its buffer");
    stays_unsafe("pull", &format!("{written}\ncallbacks.cb.result.min = 1"), "cannot have `min`");
    generates(&format!("[safe.commands.pull]\n{written}\ncallbacks.cb.on_panic = -1"), &[]);
}

#[test]
fn a_field_that_c_writes_is_lent_only_through_a_mutable_borrow() {
    for kept in ["call", "forever"] {
        let field =
            format!("fields.base = {{ length = 'len', direction = 'out', kept = '{kept}' }}");
        generates(
            &format!("[safe.structs.iov]\nmade_by_caller = true\n{field}"),
            &["pub fn base(&mut self) -> &[u8]", "pub fn len(&self)"],
        );
    }
}

#[test]
fn a_sync_object_lends_a_local_one_to_one_thread() {
    generates(
        "[safe.objects.doc]\nthreads = 'sync'\n[safe.objects.db]\nthreads = 'sync'\n\
         [safe.structs.db]\n[safe.commands.doc_pen]\nresult.of = 'd'\n[safe.commands.doc_mark]",
        &[
            "fn pen(&mut self)",
            "fn mark(&mut self)",
            "fn first(&mut self)",
            "fn last(&mut self)",
            "fn changes(&self)",
        ],
    );
}

#[test]
fn the_library_keeps_no_local_object() {
    stays_unsafe("pen_return", "parameters.p.ownership = 'released'", "may not cross threads");
    generates("[safe.commands.pen_free]\n[safe.commands.pen_close]", &["pub fn close(self)"]);
}

#[test]
fn what_c_locks_is_not_read_through_a_shared_borrow() {
    let source = generates(
        "[safe.statuses.code]\nsuccess = [0]\n\
         [safe.objects.db]\nthreads = 'sync'\nshared = true\nmessage = 'db_error'\n\
         [safe.objects.pen]\nmessage = ['pen_db', 'db_error']\n[safe.structs.db]\n\
         [safe.commands.db_run]\nstatus = 'code'\n[safe.commands.pen_run]\nstatus = 'code'",
        &["pub fn changes(&mut self)", "pub fn run(&self)"],
    );
    assert!(!source.contains("self.c_message()"));
}

#[test]
fn a_struct_that_holds_one_with_a_contract_is_not_plain() {
    for table in ["structs", "objects"] {
        generates(&format!("[safe.{table}.inner]\n[safe.commands.use_outer]"), &["o: &Outer"]);
    }
}

#[test]
fn always_is_never_dropped() {
    stays_unsafe("table", "parameters.n = { role = 'value', always = 1 }", "has `always`");
    let count = "result.length = 'n'\nparameters.n = { role = 'count', always = 1 }";
    stays_unsafe("table", count, "has `always`");
}

#[test]
fn outputs_are_freed_last_and_odd_names_and_types_compile() {
    let source = generates(
        "[safe.statuses.flag]\nfailed_if = 'is_bad'\nmessage = 'explain'\n\
         [safe.commands.attempt]\nstatus = 'flag'\n\
         [safe.commands.check]\nparameters.why.role = 'message'\n\
         [safe.commands.split]\nresult.freed_by = 'free'\n\
         [safe.commands.split_bytes]\nstatus = 'flag'\n\
         parameters.all = { bytes = 'all_len', freed_by = 'free' }\n\
         parameters.why = { role = 'message', freed_by = 'free' }",
        &["let _owner_of_result =", "let _owner_of_all =", "let _owner_of_why ="],
    );
    assert!(!source.contains("convert::taken_"));
    let project = Project::new("imported_oddities", "2021", "libloading = \"0.8\"");
    project.write("src/lib.rs", source);
    project.cargo("clippy").succeeds();
}

#[test]
fn a_list_of_arguments_is_no_object() {
    let headers = imported(HEADER);
    let draft = clbind!("annotate", "--registry", headers.snapshot()).succeeds().stdout;
    assert!(!draft.contains("va_list]"), "{draft}");
    assert!(draft.contains("parameters.arguments = { role = \"raw\""), "{draft}");
}
