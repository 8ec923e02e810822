//! Finds constants by their value.

use super::list::columns;
use super::texts::documentation;
use crate::annotate::Facts;
use crate::diagnostic::{Error, Result, printable};
use crate::diff::{Side, names};
use crate::ir::{Api, Constant, DataModel, Item, Type, c_value};

/// No name starts as a number does.
pub fn is_number(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
}

pub fn constants(api: &Api, facts: &Facts, text: &str) -> Result<String> {
    let number = parse(text)
        .ok_or_else(|| Error::new(format!("`{text}` is no number such as -54 or 0x1002")))?;
    let side = Side::new(api);
    let matching = api.constants.iter().filter(|constant| has_value(api, constant, number));
    let table = columns(matching.clone().map(|constant| {
        let ty = constant.types.first().map_or(constant.c_type.c_name(), |ty| ty);
        let providers = names(side.listed_by(&constant.name)).join(", ");
        [constant.name.clone(), c_value(constant), ty.to_owned(), providers]
    }));
    if table.is_empty() {
        return Err(Error::new(format!("no constant has the value {text}")));
    }
    let explained = table.lines().zip(matching).map(|(row, constant)| {
        let text = documentation(facts, Item::Constant(constant));
        let lines =
            printable(&text).lines().map(|line| format!("    {line}\n")).collect::<String>();
        format!("{row}\n{lines}")
    });
    Ok(explained.collect())
}

fn parse(text: &str) -> Option<i128> {
    let (sign, digits) = match text.strip_prefix('-') {
        Some(digits) => (-1, digits.to_lowercase()),
        None => (1, text.to_lowercase()),
    };
    let magnitude = match digits.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    Some(sign * i128::from(magnitude.ok()?))
}

/// A debugger may show -54 as 0xFFFFFFCA, and so the same bits count as the same value.
fn has_value(api: &Api, constant: &Constant, number: i128) -> bool {
    let declared = constant.types.first().and_then(|ty| api.primitive(&Type::named(ty)));
    [DataModel::Lp64, DataModel::Ilp32].into_iter().any(|model| {
        let modulus = 1 << (8 * declared.unwrap_or(constant.c_type).size(model));
        let value = constant.value.integer(model);
        value.is_some_and(|value| value == number || (value < 0 && value + modulus == number))
    })
}
