//! The code for objects that record commands, and run them later.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::local::Local;
use super::method::{Method, Stage};
use crate::styles::safe::plan::group::Position;

impl Method<'_, '_> {
    /// The variable that gathers the memory of the command that is being recorded.
    pub fn recorded_command(&mut self) -> Ident {
        let variable = Local::Recorded.ident();
        let recorder = self.shim.shape.recorder.filter(|_| !self.has_begun_recording);
        if let Some(recorder) = recorder.map(|at| self.object(at)) {
            self.has_begun_recording = true;
            self.run(Stage::Acquire, quote!(let mut #variable = #recorder.recording.begin(call)?;));
            self.on_success.extend(quote!(#variable.keep();));
        }
        variable
    }

    /// Notes that the recorded command uses `area` of `memory`, or else all of it.
    pub fn record(&mut self, memory: &TokenStream, area: Option<TokenStream>, only_reads: bool) {
        let recorded = self.recorded_command();
        let note = match area {
            Some(area) if only_reads => quote!(record_read(call, &mut #recorded, #area)),
            Some(area) => quote!(record_write(call, &mut #recorded, #area)),
            None => quote!(record_any_use(call, &mut #recorded)),
        };
        self.run(Stage::Acquire, quote!(#memory.#note?;));
    }

    /// If the command is recorded, has the recording keep the arguments of the kernel at `at` alive.
    pub fn record_arguments(&mut self, at: Position) {
        if self.shim.shape.recorder.is_some() {
            let kernel = self.object(at);
            let recorded = self.recorded_command();
            self.run(Stage::Acquire, quote!(#kernel.record_arguments(call, &mut #recorded)?;));
        }
    }

    /// Keeps other threads from the recording object at `at` during the call.
    pub fn exclude_other_threads(&mut self, at: Position) {
        let recorder = self.object(at);
        let variable = format_ident!("_using_{}", self.name(at));
        self.run(Stage::Acquire, quote!(let #variable = #recorder.recording.exclusive(call)?;));
    }

    /// Takes the right to run the commands of the object at `at`, and the rights to their memory.
    pub fn replay(&mut self, at: Position) {
        let recorder = self.object(at);
        let submission = format_ident!("using_{}", self.name(at));
        let memory = format_ident!("using_memory_of_{}", self.name(at));
        let statements = quote! {
            let #submission = #recorder.recording.submission(call)?;
            let #memory = #submission.access(call)?;
        };
        self.run(Stage::Acquire, statements);
        self.uses.extend([submission, memory]);
    }
}
