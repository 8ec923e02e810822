//! A hash map for keys that the program does not choose: addresses and counters.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub(super) type NumberMap<V> = HashMap<usize, V, BuildHasherDefault<NumberHasher>>;

/// One multiplication. Such keys need no defence against chosen collisions.
#[derive(Default)]
pub(super) struct NumberHasher(u64);

impl Hasher for NumberHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.0 = (self.0 ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    /// The table looks at the low bits, and those of an aligned address are all zero.
    #[inline]
    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 32)
    }
}

/// Removes an entry, and gives back the room of a map that has become mostly empty.
#[inline]
pub(super) fn remove_and_shrink<V>(map: &mut NumberMap<V>, key: usize) -> Option<V> {
    let value = map.remove(&key);
    if map.capacity() > 64 + 8 * map.len() {
        map.shrink_to(2 * map.len());
    }
    value
}
