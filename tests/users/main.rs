//! clbind as another project meets it: in a build script, or with its output checked in.

mod examples;
mod selections;
