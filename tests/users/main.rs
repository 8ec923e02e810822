//! clbind as another project meets it: installed, in a build script, and with any selection.

mod batch;
mod examples;
mod install;
mod selections;
