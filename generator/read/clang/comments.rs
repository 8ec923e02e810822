//! Finds the comment that describes a declaration, and makes plain text of it.
//!
//! clang attaches no comments to macros, and attaches ordinary ones to whatever comes next however
//! far away, so its own choice is not used.

use std::ops::Range;

type Span = Range<usize>;

/// The doc of the declaration at `span` in `file`, whose comments are at `comments`.
pub fn doc(file: &[u8], comments: &[Span], span: Span) -> Option<String> {
    let before = &comments[..comments.partition_point(|comment| comment.end <= span.start)];
    let after = &comments[comments.partition_point(|comment| comment.start < span.end)..];
    let parts = [leading(file, before, span.start), trailing(file, after, span.end)];
    let texts = parts.into_iter().map(|run| plain_text(file, run)).filter(|text| !text.is_empty());
    Some(texts.collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
}

fn line_breaks(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}

fn starts_its_line(file: &[u8], offset: usize) -> bool {
    let line = file[..offset].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii().is_empty()
}

/// Whether `second` is on the line below `first`, with nothing between them.
fn adjoin(file: &[u8], first: &Span, second: &Span) -> bool {
    let gap = &file[first.end..second.start];
    gap.trim_ascii().is_empty() && line_breaks(gap) == 1
}

/// The comments on the lines just above `start`. A Doxygen comment may stand further off.
fn leading<'a>(file: &[u8], before: &'a [Span], start: usize) -> &'a [Span] {
    let Some(last) = before.last() else { return &[] };
    let gap = &file[last.end..start];
    // On the declaration's own line there may be `#define`, or a macro that expands to nothing.
    let own_line = gap.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    if own_line.iter().any(|byte| b"{};,".contains(byte))
        || !gap[..gap.len() - own_line.len()].trim_ascii().is_empty()
    {
        return &[];
    }
    let text = &file[last.clone()];
    let is_doxygen = matches!(text, [b'/', b'*', b'*' | b'!', next, ..] if *next != b'*')
        || matches!(text, [b'/', b'/', b'/' | b'!', next, ..] if *next != b'/');
    if !starts_its_line(file, last.start) || (line_breaks(gap) > 1 && !is_doxygen) {
        return &[];
    }
    let continues = |pair: &&[Span]| {
        let is_line_comment = |comment: &Span| file[comment.clone()].starts_with(b"//");
        let is_one_line = |comment: &Span| line_breaks(&file[comment.clone()]) == 0;
        adjoin(file, &pair[0], &pair[1])
            && starts_its_line(file, pair[0].start)
            && (is_line_comment(&pair[1]) || !is_doxygen)
            && pair.iter().all(is_one_line)
    };
    let earlier = before.windows(2).rev().take_while(continues).count();
    &before[before.len() - 1 - earlier..]
}

/// The comment that follows `end` on its line.
fn trailing<'a>(file: &[u8], after: &'a [Span], end: usize) -> &'a [Span] {
    match after.first() {
        Some(next) if file[end..next.start].iter().all(|byte| b" \t,;".contains(byte)) => {
            &after[..1]
        }
        _ => &[],
    }
}

fn plain_text(file: &[u8], comments: &[Span]) -> String {
    let lines: Vec<String> = (comments.iter())
        .flat_map(|comment| comment_lines(&String::from_utf8_lossy(&file[comment.clone()])))
        .collect();
    let indent = |line: &String| line.len() - line.trim_start_matches(' ').len();
    let margin = lines.iter().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = lines.iter().map(|line| line.get(margin..).unwrap_or("")).collect();
    lines.join("\n").trim().to_owned()
}

/// The lines of one comment, without its delimiters, its margin of stars and its rules.
fn comment_lines(comment: &str) -> Vec<String> {
    let body = match comment.strip_prefix("/*") {
        Some(block) => block.trim_end_matches('/').trim_matches('*'),
        None => comment.trim_start_matches('/'),
    };
    let body = body.strip_prefix('!').unwrap_or(body);
    let body = body.strip_prefix('<').unwrap_or(body).replace('\t', "    ");
    let mut lines: Vec<&str> = body.lines().map(str::trim_end).collect();
    let Some((_, rest)) = lines.split_first_mut() else { return vec![String::new()] };
    if rest.iter().all(|line| line.is_empty() || line.trim_start().starts_with('*')) {
        rest.iter_mut().for_each(|line| *line = line.trim_start().trim_start_matches('*'));
    }
    let is_rule = |line: &str| line.chars().all(|c| "*/-=_#~ ".contains(c));
    lines.into_iter().map(|line| if is_rule(line) { "" } else { line }.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The doc of `int x` in `file`.
    fn doc_of_x(file: &str) -> Option<String> {
        let mut comments = Vec::new();
        let mut at = 0;
        while let Some(start) = file[at..].find('/').map(|found| at + found) {
            at = match &file[start..start + 2] {
                "/*" => start + file[start..].find("*/").unwrap() + 2,
                _ => start + file[start..].find(['\r', '\n']).unwrap(),
            };
            comments.push(start..at);
        }
        let start = file.find("int x").unwrap();
        doc(file.as_bytes(), &comments, start..start + "int x".len())
    }

    #[test]
    fn comments_beside_a_declaration_are_its_doc() {
        for (file, expected) in [
            ("/** One. */\nint x;", "One."),
            ("/** One. */\n\nint x;", "One."),
            ("/*\n * One.\n *\n *   Two.\n */\nEXPORT int x;", "One.\n\n  Two."),
            ("/*\r\n * One.\r\n * Two.\r\n */\r\nint x;", "One.\nTwo."),
            ("// Far.\n\n/// One.\n///\n/// Two.\nint x;", "One.\n\nTwo."),
            ("/* Section. */\n/** One. */\nint x;", "One."),
            ("/*******\n * One.\n *******/\nint x;", "One."),
            ("int x; /**< One. */", "One."),
            ("/* One. */\nint x, // Two.\n", "One.\n\nTwo."),
        ] {
            assert_eq!(doc_of_x(file).as_deref(), Some(expected), "{file}");
        }
    }

    #[test]
    fn comments_on_other_things_are_not() {
        for file in [
            "/* Far. */\n\nint x;",
            "int w; /* About w. */\nint x;",
            "/** About w. */\nint w;\nint x;",
            "/** About s. */\nstruct s { int x; };",
            "int x; int y; /* About y. */",
            "/* ---- */\nint x;",
            "/**/\nint x;",
        ] {
            assert_eq!(doc_of_x(file), None, "{file}");
        }
    }
}
