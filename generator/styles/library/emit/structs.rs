//! The types that hide a struct's pointers, with their getters and constructors.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::docs::with_safety;
use super::given::length;
use super::inputs::Inputs;
use super::spelling::{implementation, wrapper_type};
use crate::contract::Parameters;
use crate::ir::Type;
use crate::rust::names;
use crate::rust::placement::Placement;
use crate::rust::render::{Code, Docs, Members};
use crate::styles::library::plan::{
    Argument, Extent, FieldValue, Fields, Getter, Hazard, Input, Taken,
};

impl<'a> Emitter<'_, 'a> {
    pub(super) fn view(&self, fields: &Fields<'a>, code: &mut Code) {
        let wrapper = &fields.wrapper;
        let declared = wrapper_type(wrapper, &quote!('a));
        let raw = self.ty(&Type::named(&wrapper.identity));
        let borrow = wrapper.has_lifetime.then(|| quote!(, PhantomData<&'a ()>));
        code.item(
            &self.view_docs(fields),
            quote!(#[derive(Debug)] #[repr(transparent)] pub struct #declared(#raw #borrow);),
        );
        let mut members = Members::new();
        members.associated(
            &Docs::new("Sees a C struct as this type.").lines("# Safety").paragraph(
                "Each pointer in it must be valid, for the length that the struct gives, while the result is used.",
            ),
            quote! {
                pub unsafe fn from_raw(raw: &#raw) -> &Self {
                    unsafe { &*core::ptr::from_ref(raw).cast() }
                }
            },
        );
        members.associated(
            &Docs::new("The C struct."),
            quote!(#[inline] pub fn as_raw(&self) -> &#raw { &self.0 }),
        );
        self.add_fields(fields, &mut members);
        code.block(&Docs::none(), implementation(wrapper), members);
    }

    pub(super) fn add_fields(&self, fields: &Fields<'a>, members: &mut Members) {
        if let Some(inputs) = &fields.constructor {
            self.add_constructor(fields, inputs, members);
        }
        fields.getters.iter().for_each(|getter| self.add_getter(fields, getter, members));
    }

    fn add_constructor(&self, fields: &Fields<'a>, inputs: &[Input<'a>], members: &mut Members) {
        let identity = &fields.wrapper.identity;
        let lowering = Inputs { emitter: self, function: identity, inputs, receiver: None };
        let parameters = Parameters { api: self.plan.api, command: &fields.entry.fields };
        let is_set = |&at: &usize| !matches!(inputs[at].taken, Taken::Always(Argument::Zero));
        let values = parameters.positions().filter(is_set).map(|at| {
            let field = names::member(parameters.name(at));
            let value = lowering.argument(at);
            if field == value.to_string() { quote!(#field) } else { quote!(#field: #value) }
        });
        let values: Vec<_> = values.collect();
        let ty = Type::named(identity);
        let slots = |record| Placement::new(self.plan.api, record).slots.len();
        let is_whole = self.plan.api.record(&ty).map(slots) == Some(values.len());
        let raw = self.ty(&ty);
        let rest = (!is_whole).then(|| quote!(..Default::default()));
        let value = quote!(Self(#raw { #(#values,)* #rest }, PhantomData));

        let preparation = lowering.prepare();
        let (returns, value) = if preparation.can_fail {
            (quote!(Result<Self>), quote!(Ok(#value)))
        } else {
            (quote!(Self), value)
        };
        let preparation = preparation.code;
        let declarations = lowering.declarations();
        let keyword = (!fields.hazards.is_empty()).then(|| quote!(unsafe));
        let allow = declarations.is_empty().then(|| quote!(#[allow(clippy::new_without_default)]));
        members.associated(
            &with_safety(Docs::new("Fills the struct in. It borrows all that it points to."), &fields.hazards),
            quote!(#allow pub #keyword fn new(#(#declarations),*) -> #returns { #preparation #value }),
        );
    }

    fn add_getter(&self, fields: &Fields<'a>, getter: &Getter<'a>, members: &mut Members) {
        let identity = fields.wrapper.identity.as_str();
        let object = self.plan.wrappers.objects.get(identity);
        let parameters = Parameters { api: self.plan.api, command: &fields.entry.fields };
        let field = |name: &str| -> TokenStream {
            let name = names::member(name);
            if object.is_some() { quote!(raw.#name) } else { quote!(self.0.#name) }
        };
        let raw = field(&getter.field);
        let any = quote!('_);
        let (ty, value) = match &getter.value {
            FieldValue::Given(given) => {
                let measure =
                    |extent: &Extent| length(extent, &|at| field(parameters.name(at)), &[]);
                let what = format!("`{}` of {identity}", getter.field);
                (self.given_type(given, &any, &any), self.given_value(given, &raw, &what, &measure))
            }
            FieldValue::Inner(view) => {
                let name = &view.name;
                let ty = wrapper_type(view, &any);
                (quote!(&#ty), quote!(unsafe { #name::from_raw(&#raw) }))
            }
        };
        let receiver = if getter.is_exclusive { quote!(&mut self) } else { quote!(&self) };
        let reading = object.map(|_| quote!(let raw = unsafe { &*self.as_raw() };));
        let hazards = Hazard::of_review(fields.entry.review);
        let name = &getter.name;
        let keyword = (!hazards.is_empty()).then(|| quote!(unsafe));
        members.associated(
            &with_safety(self.getter_docs(identity, &getter.field), &hazards),
            quote!(pub #keyword fn #name(#receiver) -> #ty { #reading #value }),
        );
    }
}
