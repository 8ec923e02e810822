//! Finds the preprocessor's directives in a text, whether or not a condition leaves them out.

use std::ops::Range;

/// A line as the preprocessor sees it: backslashes and block comments join several into one.
pub struct Line {
    /// With its line break.
    pub span: Range<usize>,
    /// The numbers of the lines that it covers, counted from 1.
    pub numbers: Range<usize>,
    /// Without comments and joins.
    code: String,
}

pub struct Directive<'a> {
    pub name: &'a str,
    pub rest: &'a str,
}

impl Line {
    pub fn directive(&self) -> Option<Directive<'_>> {
        let text = self.code.trim_start().strip_prefix('#')?.trim_start();
        let name = first_word(text);
        Some(Directive { name, rest: text[name.len()..].trim() })
    }
}

impl Directive<'_> {
    pub fn opens_condition(&self) -> bool {
        matches!(self.name, "if" | "ifdef" | "ifndef")
    }

    pub fn starts_other_branch(&self) -> bool {
        matches!(self.name, "else" | "elif" | "elifdef" | "elifndef")
    }

    pub fn is_pragma_once(&self) -> bool {
        self.name == "pragma" && self.rest == "once"
    }

    /// The macro that a `#define`, `#undef` or `#ifndef` is about.
    pub fn subject(&self) -> &str {
        first_word(self.rest)
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("")
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    Literal(char),
    LineComment,
    BlockComment,
}

/// Splits a text in which every line ends with `\n`.
pub fn lines(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut line = Line { span: 0..0, numbers: 1..1, code: String::new() };
    let mut within = Within::Code;
    // The physical lines that backslashes have joined so far.
    let mut joined = String::new();
    for physical in text.split_inclusive('\n') {
        line.span.end += physical.len();
        line.numbers.end += 1;
        if let Some(start) = physical.trim_ascii_end().strip_suffix('\\') {
            joined += start;
            continue;
        }
        joined += physical;
        within = strip_comments(&joined, within, &mut line.code);
        joined.clear();
        if within != Within::BlockComment {
            within = Within::Code;
            let offset = line.span.end;
            let number = line.numbers.end;
            let next = Line { span: offset..offset, numbers: number..number, code: String::new() };
            lines.push(std::mem::replace(&mut line, next));
        }
    }
    lines.extend((!line.span.is_empty()).then_some(line));
    lines
}

/// Adds what is no comment to `code`, and gives the state at the end of `text`.
fn strip_comments(text: &str, mut within: Within, code: &mut String) -> Within {
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match (within, character) {
            (Within::LineComment, _) => break,
            (Within::BlockComment, '*') if characters.next_if_eq(&'/').is_some() => {
                within = Within::Code;
                code.push(' ');
            }
            (Within::BlockComment, _) => {}
            (Within::Code, '/') if characters.next_if_eq(&'/').is_some() => {
                within = Within::LineComment;
            }
            (Within::Code, '/') if characters.next_if_eq(&'*').is_some() => {
                within = Within::BlockComment;
            }
            (Within::Code, '"' | '\'') => {
                within = Within::Literal(character);
                code.push(character);
            }
            (Within::Literal(_), '\\') => {
                code.extend([character].into_iter().chain(characters.next()))
            }
            (Within::Literal(quote), _) if character == quote => {
                within = Within::Code;
                code.push(character);
            }
            _ => code.push(character),
        }
    }
    within
}

/// The macro of an include guard that encloses all the code of a file.
pub fn guard(lines: &[Line]) -> Option<&str> {
    let is_pragma_once = |line: &Line| line.directive().is_some_and(|found| found.is_pragma_once());
    let mut code =
        lines.iter().filter(|line| !line.code.trim().is_empty() && !is_pragma_once(line));
    let test = code.next()?.directive()?;
    let name = match test.name {
        "ifndef" => test.rest,
        "if" => {
            let operand = test.rest.strip_prefix('!')?.trim_start().strip_prefix("defined")?;
            operand.trim_matches([' ', '\t', '(', ')'])
        }
        _ => return None,
    };
    code.next()?.directive().filter(|next| next.name == "define" && next.subject() == name)?;
    let mut depth = 1;
    while depth > 0 {
        match code.next()?.directive() {
            Some(directive) if directive.opens_condition() => depth += 1,
            Some(directive) if directive.name == "endif" => depth -= 1,
            Some(directive) if directive.starts_other_branch() && depth == 1 => return None,
            _ => {}
        }
    }
    code.next().is_none().then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn includes(text: &str) -> Vec<(usize, String)> {
        let include = |line: &Line| {
            let directive = line.directive().filter(|found| found.name == "include")?;
            Some((line.numbers.start, directive.rest.to_owned()))
        };
        lines(text).iter().filter_map(include).collect()
    }

    #[test]
    fn comments_and_literals_hold_no_directive() {
        let text = "/*\n#include <a>\n*/\n// \\\n#include <b>\nchar *s = \"\\\"/*\";\n\
                    it's\n /**/ # inc\\\nlude <c> // d\n";
        assert_eq!(includes(text), [(8, "<c>".to_owned())]);
    }

    #[test]
    fn a_guard_encloses_the_whole_file() {
        let is_guarded = |text| guard(&lines(text)) == Some("A");
        assert!(is_guarded("// a\n#ifndef A\n#define A\n#if B\n#else\n#endif\n#endif\n\n"));
        assert!(is_guarded("#if !defined(A)\n#define A 1\n#endif\n"));
        assert!(!is_guarded("#ifndef A\n#define A\n#endif\nint a;\n"));
        assert!(!is_guarded("#ifndef A\n#define A\n#else\n#endif\n"));
        assert!(!is_guarded("#if !defined(A) && B\n#define A\n#endif\n"));
    }
}
