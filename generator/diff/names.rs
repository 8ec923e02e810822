//! How alike two names are, judged by their words.

use std::collections::HashSet;

use heck::ToSnakeCase;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unrelated,
    /// Most words are shared, but one may have been replaced by another of a different meaning.
    Related,
    /// Words were only added, or only dropped, or respelled.
    Close,
}

/// The words of a name, in lower case.
pub struct Words(Vec<String>);

impl Words {
    /// `vendors` are the suffixes, such as `khr`, that say nothing of a name's meaning.
    pub fn new(name: &str, vendors: &HashSet<String>) -> Self {
        let mut words: Vec<_> = name.to_snake_case().split('_').map(str::to_owned).collect();
        if words.len() > 1 && words.last().is_some_and(|last| vendors.contains(last)) {
            words.pop();
        }
        Self(words)
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        let (a, b) = match (&self.0[..], &other.0[..]) {
            // The prefix of the whole API says nothing either.
            ([x, a @ ..], [y, b @ ..]) if x == y && !a.is_empty() && !b.is_empty() => (a, b),
            whole => whole,
        };
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let shared =
            short.iter().filter(|word| long.iter().any(|other| alike(word, other))).count();
        if short.concat() == long.concat() || (shared == short.len() && 3 * shared >= long.len()) {
            Likeness::Close
        } else if 2 * shared > long.len() {
            Likeness::Related
        } else {
            Likeness::Unrelated
        }
    }
}

/// The same word, an abbreviation of it, or a slip in its spelling.
fn alike(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let abbreviates = short.len() >= 2 && long.starts_with(short);
    // Two edits would also turn `signed` into `unsigned`, and a digit is no slip.
    let misspells = short.len() >= 5
        && !long.contains(|c: char| c.is_ascii_digit())
        && strsim::damerau_levenshtein(short, long) == 1;
    short == long || abbreviates || misspells
}

#[cfg(test)]
mod tests {
    use super::Likeness::*;

    #[test]
    fn names_are_judged_by_their_words() {
        let vendors = ["khr".to_owned(), "ext".to_owned()].into();
        let words = |name| super::Words::new(name, &vendors);
        for (a, b, expected) in [
            ("XY_HANDLE_LIST_KHR", "XY_MEM_HANDLE_LIST_KHR", Close),
            ("xyGetThingEXT", "xyGetThingKHR", Close),
            ("XY_VENDOR_ID", "XY_VENDOR_IDENTIFIER", Close),
            ("XY_SUBGROUP_SIZE", "XY_SUB_GROUP_SIZE", Close),
            ("XY_RECIEVE", "XY_RECEIVE", Close),
            ("XY_JOB_QUEUE_STATE_PENDING_KHR", "XY_JOB_QUEUE_STATE_FINAL_KHR", Related),
            ("XY_PIXEL_SIGNED_INT8", "XY_PIXEL_UNSIGNED_INT8", Related),
            ("XY_DEVICE_NAME_KHR", "XY_DEVICE_SPEED_KHR", Unrelated),
            ("xyFlush", "xyFinish", Unrelated),
        ] {
            assert_eq!(words(a).likeness(&words(b)), expected, "{a} and {b}");
        }
    }
}
