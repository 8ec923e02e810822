//! Items in their order of declaration, found by name.

use indexmap::IndexMap;

pub trait Named {
    fn name(&self) -> &str;
}

macro_rules! named {
    ($($type:ident),*) => {$(
        impl Named for super::$type {
            fn name(&self) -> &str {
                &self.name
            }
        }
    )*};
}
named!(TypeDef, Group, Constant, Macro, Command, Variable, Version, Extension);

/// Two tables are equal if they hold the same items, in any order.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T>(IndexMap<String, T, foldhash::fast::RandomState>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(IndexMap::default())
    }
}

impl<T: Named> Table<T> {
    /// Adds an item at the end, or replaces and returns the one of the same name.
    pub fn insert(&mut self, item: T) -> Option<T> {
        self.0.insert(item.name().to_owned(), item)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(name)
    }

    /// The caller leaves the name as it is.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.0.get_mut(name)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn iter(&self) -> indexmap::map::Values<'_, String, T> {
        self.0.values()
    }

    /// The caller leaves the names as they are.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.values_mut()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.0.retain(|_, item| keep(item));
    }

    pub fn sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.0.sort_by_cached_key(|_, item| key(item));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a, T> IntoIterator for &'a Table<T> {
    type Item = &'a T;
    type IntoIter = indexmap::map::Values<'a, String, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.values()
    }
}

impl<T> IntoIterator for Table<T> {
    type Item = T;
    type IntoIter = indexmap::map::IntoValues<String, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_values()
    }
}

impl<T: Named> FromIterator<T> for Table<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().map(|item| (item.name().to_owned(), item)).collect())
    }
}

impl<T: Named> Extend<T> for Table<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.0.extend(items.into_iter().map(|item| (item.name().to_owned(), item)));
    }
}
