//! Property lists.

use super::*;

/// Keys, each with its value. The terminator is added when the list is passed.
#[derive(Clone, Debug, Default)]
pub(super) struct PropertyList {
    entries: Vec<(u64, Vec<u64>)>,
    /// A zero within a list would end it early, and the driver would read values as keys.
    has_early_end: bool,
    /// Why the list is refused, if its values have flags that safe code may not pass.
    refusal: Option<String>,
}

impl PropertyList {
    #[inline]
    pub(super) fn set(&mut self, key: u64, words: Vec<u64>) {
        self.entries.retain(|entry| entry.0 != key);
        self.entries.push((key, words));
    }

    #[inline]
    pub(super) fn set_list(&mut self, key: u64, mut words: Vec<u64>) {
        self.has_early_end |= words.contains(&0);
        words.push(0);
        self.set(key, words);
    }

    #[inline]
    pub(super) fn set_flags(&mut self, key: u64, flags: u64, harmless: u64, names: &[(u64, &str)]) {
        if flags & !harmless != 0 {
            self.refusal = Some(HarmfulFlags { flags: flags & !harmless, names }.to_string());
        }
        self.set(key, Vec::from([flags]));
    }

    /// Whether a memory object with these properties is one of another API's.
    #[inline]
    pub(super) fn backing(&self) -> Backing {
        // The keys `CL_EXTERNAL_MEMORY_HANDLE_*`, which `with_raw` can set whatever was selected.
        let imports =
            self.entries.iter().any(|it| matches!(it.0, 0x2060..=0x2067 | 0x2069 | 0x2070));
        if imports {
            Backing::Imported
        } else {
            Backing::New
        }
    }

    /// The list as C takes it; with no keys, it is empty and so passed as null.
    pub(super) fn terminated<W>(
        &self,
        call: Call,
        platform_key: Option<u64>,
        word: fn(u64) -> W,
    ) -> Result<Vec<W>> {
        call.require(!self.has_early_end, "a list within the properties contains a zero")?;
        if let Some(why) = &self.refusal {
            return Err(call.refusal(why));
        }
        let mut words = Vec::new();
        if let Some(key) =
            platform_key.filter(|key| self.entries.iter().all(|entry| entry.0 != *key))
        {
            words.extend([word(key), word(call.driver().raw_platform() as usize as u64)]);
        }
        for (key, value) in &self.entries {
            words.push(word(*key));
            words.extend(value.iter().copied().map(word));
        }
        if !words.is_empty() {
            words.push(word(0));
        }
        Ok(words)
    }
}

/// Makes `$name`, which wraps a [`PropertyList`], a list of `$word`.
macro_rules! properties {
    ($name:ident, $word:ty, $platform_key:expr) => {
        impl $name {
            /// An empty list.
            #[inline]
            pub fn new() -> Self {
                Self::default()
            }

            /// Sets any key, to the words that follow it in C.
            ///
            /// # Safety
            ///
            /// `value` must have the form that the key requires. Whatever it points to or names
            /// must be valid for as long as the driver may use it. If the key gives an object memory
            /// that something else can reach, as an import does, that memory must be initialised
            /// before it is read, and must be left alone while OpenCL uses or maps it.
            #[inline]
            pub unsafe fn with_raw(mut self, key: $word, value: &[$word]) -> Self {
                self.0.set(key as _, value.iter().map(|&word| word as _).collect());
                self
            }

            #[inline]
            fn terminated(&self, call: Call) -> Result<Vec<$word>> {
                self.0.terminated(call, $platform_key, |word| word as _)
            }
        }
    };
}
