//! Checks that writing out typedefs, structs and macros ends, and soon.

use indexmap::IndexMap;

use super::types::Sizes;
use super::{ensure, in_item};
use crate::diagnostic::Result;
use crate::ir::{Api, Expr, Item, Type, TypeKind};
use crate::read::graph::dependency_order;
use crate::read::limits::{MAX_EXPANDED_DEPTH, MAX_EXPANDED_PARTS};

/// How large a tree is.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub depth: usize,
    parts: usize,
}

impl Extent {
    /// Of the item's own declaration.
    pub fn of(item: Item<'_>) -> Self {
        match item {
            Item::Macro(item) => Self::of_expr(&item.body),
            _ => Self::beside(item.types().into_iter().map(Self::of_type)),
        }
    }

    fn of_type(ty: &Type) -> Self {
        let inner = match ty {
            Type::Void | Type::Primitive(_) | Type::Named(_) => Self::default(),
            Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } => Self::of_type(inner),
            Type::Function(signature) => Self::beside(signature.types().map(Self::of_type)),
            Type::Record(record) => {
                Self::beside(record.fields.iter().map(|field| Self::of_type(&field.ty)))
            }
        };
        Self { depth: 1, parts: 1 }.above(inner)
    }

    pub fn of_expr(expr: &Expr) -> Self {
        let operands: Vec<&Expr> = match expr {
            Expr::Integer(..) | Expr::Float(..) | Expr::Constant(_) | Expr::Parameter(_) => {
                Vec::new()
            }
            Expr::Unary(_, operand) | Expr::Cast(_, operand) => vec![operand],
            Expr::Binary(left, _, right) => vec![left, right],
            Expr::Conditional { test, then, otherwise } => vec![test, then, otherwise],
            Expr::Call(_, arguments) => arguments.iter().collect(),
        };
        Self { depth: 1, parts: 1 }.above(Self::beside(operands.into_iter().map(Self::of_expr)))
    }

    fn beside(trees: impl Iterator<Item = Self>) -> Self {
        trees.fold(Self::default(), |all, tree| Self {
            depth: all.depth.max(tree.depth),
            parts: all.parts.saturating_add(tree.parts),
        })
    }

    fn above(self, inner: Self) -> Self {
        Self { depth: self.depth + inner.depth, parts: self.parts.saturating_add(inner.parts) }
    }
}

/// Checks the three ways of writing out, and measures the types, which that makes possible.
pub fn check(api: &Api) -> Result<Sizes<'_>> {
    let is_alias =
        |item: &Item<'_>| matches!(item, Item::Type(ty) if matches!(ty.kind, TypeKind::Alias(_)));
    let types = || api.types.iter().map(Item::Type);
    // A pointer ends a cycle of structs, but not one of typedefs.
    in_dependency_order(types().filter(is_alias), |item, names| {
        item.types().into_iter().for_each(|ty| ty.walk(&mut |ty| names.extend(ty.name())));
    })?;
    in_dependency_order(api.macros.iter().map(Item::Macro), |item, names| {
        if let Item::Macro(item) = item {
            item.body.for_each_name(&mut |name| names.push(name));
        }
    })?;
    let by_value = in_dependency_order(types(), |item, names| {
        item.types().into_iter().for_each(|ty| held_by_value(ty, names));
    })?;
    let mut sizes = Sizes::new(api);
    for item in by_value {
        if let Item::Type(definition) = item {
            in_item(item, sizes.add(definition))?;
        }
    }
    Ok(sizes)
}

fn held_by_value<'a>(ty: &'a Type, names: &mut Vec<&'a str>) {
    match ty {
        Type::Named(name) => names.push(name),
        Type::Array { of, .. } => held_by_value(of, names),
        Type::Record(record) => {
            record.fields.iter().for_each(|field| held_by_value(&field.ty, names))
        }
        Type::Void | Type::Primitive(_) | Type::Pointer { .. } | Type::Function(_) => {}
    }
}

/// The items, each after those among them that `list_uses` names for it.
fn in_dependency_order<'a>(
    items: impl Iterator<Item = Item<'a>>,
    list_uses: impl Fn(Item<'a>, &mut Vec<&'a str>),
) -> Result<Vec<Item<'a>>> {
    let items: IndexMap<&str, Item<'a>> = items.map(|item| (item.name(), item)).collect();
    let positions_used = |&item: &Item<'a>| {
        let mut names = Vec::new();
        list_uses(item, &mut names);
        names.into_iter().filter_map(|name| items.get_index_of(name)).collect()
    };
    let uses: Vec<Vec<usize>> = items.values().map(positions_used).collect();
    let order = dependency_order(&uses)
        .map_err(|cycle| cycle.error(|at| (items[at].name(), &items[at].about().origin)))?;

    let mut extents = vec![Extent::default(); items.len()];
    for &at in &order {
        let extent =
            Extent::of(items[at]).above(Extent::beside(uses[at].iter().map(|&used| extents[used])));
        let fits = extent.depth <= MAX_EXPANDED_DEPTH && extent.parts <= MAX_EXPANDED_PARTS;
        in_item(
            items[at],
            ensure(fits, || {
                format!(
                    "written out, it is past the limit of {MAX_EXPANDED_DEPTH} levels or {MAX_EXPANDED_PARTS} parts"
                )
            }),
        )?;
        extents[at] = extent;
    }
    Ok(order.into_iter().map(|at| items[at]).collect())
}
