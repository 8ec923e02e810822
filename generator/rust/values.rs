//! Values of any C type in Rust: constant pointers and structs, and the calls that macros make.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::expressions::Expressions;
use super::records::RecordPlan;
use super::{Context, c_string, names, primitive_name};
use crate::ir::{Argument, Command, Forward, Initializer, Primitive, Type, TypeKind};

pub fn float_literal(value: f64, primitive: Primitive) -> TokenStream {
    let ty = format_ident!("{}", primitive_name(primitive));
    let value = if primitive == Primitive::Float { f64::from(value as f32) } else { value };
    let digits = match value {
        _ if value.is_nan() => return quote!(#ty::NAN),
        f64::INFINITY => return quote!(#ty::INFINITY),
        f64::NEG_INFINITY => return quote!(#ty::NEG_INFINITY),
        _ if primitive == Primitive::Float => format!("{:?}", value as f32),
        _ => format!("{value:?}"),
    };
    digits.parse().unwrap_or_default()
}

impl Context<'_> {
    /// The newtype that `ty` is, through any typedefs.
    pub fn newtype(&self, ty: &Type) -> Option<Ident> {
        let name = ty.name()?;
        match self.api.definition(ty)? {
            _ if self.api.import.as_ref()?.distinct_enums.contains(name) => {
                Some(names::value(name))
            }
            TypeKind::Alias(target) => self.newtype(target),
            _ => None,
        }
    }

    /// A value of `ty`, from its integer.
    pub fn wrap(&self, ty: &Type, integer: TokenStream) -> TokenStream {
        match self.newtype(ty) {
            Some(newtype) => quote!(#newtype(#integer)),
            None => integer,
        }
    }

    /// The integer in a value of `ty`.
    pub fn unwrap(&self, ty: &Type, value: TokenStream) -> TokenStream {
        if self.newtype(ty).is_some() { quote!(#value.0) } else { value }
    }

    /// The integer type of a newtype, and any other type as it is.
    pub fn unwrapped_type(&self, ty: &Type) -> TokenStream {
        self.ty(if self.newtype(ty).is_some() { self.api.resolve(ty) } else { ty })
    }

    /// Whether the code of [`Self::initializer`] must stand in an `unsafe` block.
    pub fn initializer_is_unsafe(&self, ty: &Type, value: &Initializer) -> bool {
        matches!(value, Initializer::Members(_))
            || (self.api.callback(ty).is_some() && !value.is_zero())
    }

    /// An expression of type `ty`. It is constant, unless it is a made-up pointer to a function.
    pub fn initializer(&self, ty: &Type, value: &Initializer) -> TokenStream {
        let plan = self.api.resolve(ty).name().zip(self.api.record(ty));
        let plan = plan.map(|(name, record)| RecordPlan::new(self.api, name.to_owned(), record));
        self.planned_initializer(ty, plan.as_ref(), value)
    }

    /// `plan` is that of the record in `ty`, which may be one that only a field declares.
    fn planned_initializer(
        &self,
        ty: &Type,
        plan: Option<&RecordPlan<'_>>,
        value: &Initializer,
    ) -> TokenStream {
        let part = |ty, nested: Option<&RecordPlan<'_>>, value| match nested {
            Some(_) => self.planned_initializer(ty, nested, value),
            None => self.initializer(ty, value),
        };
        let name = self.ty(ty);
        match (value, self.api.resolve(ty)) {
            (Initializer::Members(members), _) => {
                let setters = members.iter().filter_map(|(member, value)| {
                    let field = plan?.member(self.api, member)?;
                    let setter = plan?.setter_name(self.api, member);
                    let value = part(&field.ty, field.nested.as_ref(), value);
                    Some(quote!(.#setter(#value)))
                });
                quote!(core::mem::zeroed::<#name>() #(#setters)*)
            }
            (Initializer::Elements(elements), Type::Array { of, .. }) => {
                let elements = elements.iter().map(|element| part(of, plan, element));
                quote!([#(#elements),*])
            }
            (Initializer::Text(bytes), Type::Pointer { is_const, .. }) => {
                let text = c_string(bytes);
                if *is_const { quote!(#text.as_ptr()) } else { quote!(#text.as_ptr().cast_mut()) }
            }
            (Initializer::Float(value), Type::Primitive(primitive)) => {
                float_literal(value.0, *primitive)
            }
            (Initializer::Integer(value), Type::Primitive(primitive)) => {
                self.wrap(ty, self.integer(*value, *primitive))
            }
            (Initializer::Integer(0), _) if self.api.callback(ty).is_some() => quote!(None),
            (Initializer::Integer(0), Type::Pointer { is_const: true, .. }) => {
                quote!(core::ptr::null())
            }
            (Initializer::Integer(0), _) => quote!(core::ptr::null_mut()),
            (Initializer::Integer(address), _) => {
                let address = Literal::isize_suffixed(*address as isize);
                match self.api.callback(ty) {
                    Some(_) => quote!(core::mem::transmute::<isize, #name>(#address)),
                    None => quote!(#address as #name),
                }
            }
            // `validate` allows no other pair.
            _ => quote!(core::mem::zeroed()),
        }
    }

    fn integer(&self, value: i128, primitive: Primitive) -> TokenStream {
        let name = self.ty(&Type::Primitive(primitive));
        let fits_everywhere =
            crate::ir::DataModel::ALL.iter().all(|&model| primitive.range(model).contains(&value));
        match primitive {
            Primitive::Bool => (value != 0).into_token_stream(),
            // `char` is unsigned on Arm.
            _ if fits_everywhere && (primitive != Primitive::Char || value >= 0) => {
                Literal::i128_unsuffixed(value).into_token_stream()
            }
            _ => {
                let wide = u64::try_from(value)
                    .map_or_else(|_| Literal::i64_suffixed(value as i64), Literal::u64_suffixed);
                quote!(#wide as #name)
            }
        }
    }

    /// What a macro passes to its function. The macro's parameters are in scope under their names.
    pub fn forwarded_arguments(&self, command: &Command, forward: &Forward) -> Vec<TokenStream> {
        let names = names::signature_parameters(self.api, &command.signature);
        let types = command.signature.parameters.iter().map(|parameter| parameter.ty.clone());
        let expressions =
            Expressions { context: self, parameters: names.iter().cloned().zip(types).collect() };
        let callee = self.api.commands.get(&forward.function);
        let parameters = callee.into_iter().flat_map(|callee| &callee.signature.parameters);
        (forward.arguments.iter().zip(parameters))
            .map(|(argument, parameter)| match argument {
                Argument::Parameter(position) => names[*position].to_token_stream(),
                Argument::Computed(expr) => {
                    expressions.convert(expressions.translate(expr), &parameter.ty)
                }
                Argument::Fixed(value) => self.initializer(&parameter.ty, value),
            })
            .collect()
    }
}
