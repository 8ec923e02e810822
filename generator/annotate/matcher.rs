//! Finds what the words of an annotation file refer to, and notes those that refer to nothing.

use super::AnnotationFile;
use super::schema::Word;
use crate::diagnostic::{Error, Note, NoteKind, Result, closest};
use crate::ir::{Named, Table};
use crate::pattern::Pattern;

pub struct Matcher<'a> {
    pub file: &'a AnnotationFile,
    pub notes: &'a mut Vec<Note>,
}

impl Matcher<'_> {
    /// The names in `table` that any of `words` match. `what` is the kind of item, for the note.
    pub fn names<'w, T: Named>(
        &mut self,
        words: impl IntoIterator<Item = &'w Word>,
        table: &Table<T>,
        what: &str,
    ) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for word in words {
            let found = self.pattern(word)?.find(table);
            if found.is_empty() {
                self.stale(word, what, table.names());
            }
            names.extend(found.into_iter().map(|item| item.name().to_owned()));
        }
        Ok(names)
    }

    pub fn pattern<'w>(&self, word: &'w Word) -> Result<Pattern<'w>> {
        Pattern::new(word.get_ref(), &self.file.origin(word))
    }

    /// Notes that `word` matches no `what`.
    pub fn stale<'k>(&mut self, word: &Word, what: &str, known: impl IntoIterator<Item = &'k str>) {
        let mut message = format!("the annotation `{}` matches no {what}", word.get_ref());
        // A built-in word that an older registry lacks is no slip of the hand.
        if !self.file.is_built_in
            && let Some(suggestion) = closest(word.get_ref(), known)
        {
            message += &format!("; did you mean `{suggestion}`?");
        }
        self.notes.push(Note::new(NoteKind::StaleAnnotation, &self.file.origin(word), message));
    }

    pub fn error<T>(&self, at: &toml::Spanned<T>, cause: impl Into<String>) -> Error {
        Error::at(&self.file.origin(at), cause)
    }
}
