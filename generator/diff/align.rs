//! Pairs the parameters or fields of an old list with those of a new one.

use std::collections::HashMap;

/// Positions in the two lists.
#[derive(Default)]
pub struct Alignment {
    /// In the old order.
    pub pairs: Vec<(usize, usize)>,
    pub lost: Vec<usize>,
    pub gained: Vec<usize>,
}

/// Pairs equal names, and then whichever of the rest `is_renamed` accepts.
pub fn align(
    old: &[Option<&str>],
    new: &[Option<&str>],
    is_renamed: impl Fn(usize, usize) -> bool,
) -> Alignment {
    let mut by_name: HashMap<&str, usize> =
        new.iter().enumerate().filter_map(|(at, name)| Some(((*name)?, at))).collect();
    let mut taken = vec![false; new.len()];
    let partners: Vec<_> = old.iter().map(|name| by_name.remove((*name)?)).collect();
    partners.iter().flatten().for_each(|&at| taken[at] = true);

    let mut alignment =
        Alignment { gained: (0..new.len()).filter(|&at| !taken[at]).collect(), ..<_>::default() };
    for (at, partner) in partners.into_iter().enumerate() {
        let renamed = || {
            let found = alignment.gained.iter().position(|&other| is_renamed(at, other))?;
            Some(alignment.gained.remove(found))
        };
        match partner.or_else(renamed) {
            Some(partner) => alignment.pairs.push((at, partner)),
            None => alignment.lost.push(at),
        }
    }
    alignment
}
