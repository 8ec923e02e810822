//! The code that says which version or extension each command needs.

use indexmap::IndexMap;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Emitter;
use crate::ir::{Command, Extension, Provider, Reference, Revision};
use crate::rust::names;
use crate::rust::render::{Code, Docs, Members};

impl Emitter<'_, '_> {
    /// Adds the function `needs`, and `Support::restrict`.
    pub fn needs(&self, code: &mut Code) {
        let mut by_providers = IndexMap::<_, Vec<_>>::new();
        for command in self.context.selection.commands() {
            let providers = self.context.selection.providers(&command.name);
            let key: Vec<_> = providers.iter().map(|provider| provider.name()).collect();
            by_providers.entry(key).or_default().push(command);
        }
        let mut arms = TokenStream::new();
        let mut checks = TokenStream::new();
        for commands in by_providers.values() {
            let needs = self.needs_of(commands[0]);
            if needs.is_empty() {
                continue;
            }
            let first = &commands[0].name;
            let c_names = commands.iter().map(|command| &command.name);
            arms.extend(quote!(#(#c_names)|* => const { &[#(#needs),*] },));
            let gate = self.context.gate(Reference::Value(first));
            let fields = commands.iter().map(|command| names::method(&command.name));
            checks.extend(quote!(#gate if !self.includes(#first) { #(api.#fields = None;)* }));
        }
        let allow = arms.is_empty().then(|| quote!(#[allow(clippy::match_single_binding)]));
        code.item(
            &Docs::new("The ways for a driver to have a command. With none, every driver has it."),
            quote! {
                #allow
                #[inline]
                fn needs(command: &str) -> &'static [Need] { match command { #arms _ => &[], } }
            },
        );
        let mut members = Members::new();
        members.associated(
            &Docs::new("Takes each command that no device supports out of `api`."),
            quote!(#[allow(unused_variables)] #[inline] fn restrict(&self, api: &mut Api) { #checks }),
        );
        code.block(&Docs::none(), quote!(impl Support), members);
    }

    /// Whether some of a platform's devices may have the command while others do not.
    pub fn depends_on_device(&self, command: &Command) -> bool {
        let providers = self.context.selection.providers(&command.name);
        providers.iter().any(|provider| matches!(provider, Provider::Extension(_)))
            && !self.needs_of(command).is_empty()
    }

    /// It is empty if every driver has the command.
    pub fn needs_of(&self, command: &Command) -> Vec<TokenStream> {
        let oldest = self.context.api.versions.iter().next();
        let unlisted = &self.plan.inputs.rules.unlisted_extensions;
        let mut needs = Vec::new();
        for provider in self.context.selection.providers(&command.name).iter() {
            match *provider {
                Provider::Version(version) if Some(version) == oldest => return Vec::new(),
                Provider::Extension(_) if unlisted.contains(provider.name()) => return Vec::new(),
                Provider::Version(own) => {
                    let (major, minor) = (own.number.major, own.number.minor);
                    let number = version(Revision { major, minor, patch: 0 });
                    needs.push(quote!(Need::Core(#number)));
                }
                Provider::Extension(extension) => needs.extend(self.listings(extension)),
            }
        }
        needs
    }

    /// The ways in which a driver may list an extension.
    fn listings(&self, extension: &Extension) -> Vec<TokenStream> {
        let name = &extension.name;
        let equivalents = self.context.facts.equivalents.get(name);
        let mut revisions = equivalents.map_or(Vec::new(), |known| known.revisions.clone());
        let own = match extension.revision {
            own if extension.experimental => {
                let missing = own.filter(|own| !revisions.contains(own));
                revisions.extend(missing);
                let revisions = revisions.into_iter().map(version);
                quote!(Need::Experimental { name: #name, revisions: &[#(#revisions),*] })
            }
            Some(own @ Revision { major: 1.., .. }) => {
                let own = version(own);
                let drafts = revisions.into_iter().map(version);
                quote!(Need::Final { name: #name, revision: #own, drafts: &[#(#drafts),*] })
            }
            _ => quote!(Need::Listed(#name)),
        };
        let other_names = equivalents.into_iter().flat_map(|known| &known.names);
        [own].into_iter().chain(other_names.map(|name| quote!(Need::Listed(#name)))).collect()
    }
}

fn version(Revision { major, minor, patch }: Revision) -> TokenStream {
    let [major, minor, patch] = [major, minor, patch].map(Literal::u32_unsuffixed);
    quote!(Version::new(#major, #minor, #patch))
}
