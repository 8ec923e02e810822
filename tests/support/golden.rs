//! Comparing output with a committed file.

use std::{env, fs};

/// Fails unless `actual` is what `tests/fixtures/<name>` holds. `UPDATE_GOLDEN=1` rewrites the file.
#[track_caller]
pub fn assert_golden(name: &str, actual: &str) {
    let path = crate::fixture(name);
    if env::var_os("UPDATE_GOLDEN").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, actual).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap_or_default();
    assert!(
        expected == actual,
        "{name} differs; if that is intended, run again with UPDATE_GOLDEN=1\n{}",
        similar::TextDiff::from_lines(expected.as_str(), actual).unified_diff()
    );
}
