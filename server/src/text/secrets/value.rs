//! Where a value starts and ends.

use super::{JUDGED_BYTES, Span, head, is_in_word, leading, span_of};

const QUOTES: [(&str, &str); 9] = [
    ("\"\"\"", "\"\"\""),
    ("\\\"", "\\\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("‘", "’"),
    ("&quot;", "&quot;"),
    ("<![CDATA[", "]]>"),
];
/// The marks of bytes, raw, wide and verbatim strings.
const STRING_MARKS: &str = "brulnBRULN@#";

#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// All the text that it stands in.
    pub source: &'a str,
    /// Its start, which is all that is judged.
    pub text: &'a str,
    /// The text from its start on, or no more than itself where its end is known.
    rest: &'a str,
    pub closing: Option<&'static str>,
}

impl<'a> Value<'a> {
    /// An empty group of a pattern marks where a value starts, and any other is the value.
    pub fn of_group(source: &'a str, group: Span) -> Self {
        match group.is_empty() {
            true => Self::at(source, &source[group.start..]),
            false => Self::exactly(source, &source[group]),
        }
    }

    pub fn exactly(source: &'a str, value: &'a str) -> Self {
        Self::new(source, value, Some(""))
    }

    /// The value that `rest` starts with, in quotes or bare.
    pub fn at(source: &'a str, rest: &'a str) -> Self {
        let mark = leading(head(rest, 2), |c| STRING_MARKS.contains(c));
        let is_marked =
            (mark.len() == 1 || mark == "r#") && rest[mark.len()..].starts_with(['"', '\'']);
        let rest = if is_marked { &rest[mark.len()..] } else { rest };
        match QUOTES.iter().find(|(opening, _)| rest.starts_with(opening)) {
            Some((opening, closing)) => Self::new(source, &rest[opening.len()..], Some(closing)),
            None => Self::new(source, rest, None),
        }
    }

    fn new(source: &'a str, rest: &'a str, closing: Option<&'static str>) -> Self {
        let text = read(head(rest, JUDGED_BYTES), closing);
        Self {
            source,
            text,
            rest,
            closing,
        }
    }

    /// What follows `Bearer` or the like, if the value starts with that.
    pub fn after_scheme(&self) -> Option<Self> {
        let (scheme, _) = head(self.rest, 10).split_once(' ')?;
        let rest = self.rest[scheme.len()..].trim_start_matches([' ', '\t']);
        super::is_listed("scheme", scheme).then(|| Self::new(self.source, rest, None))
    }

    pub fn whole(&self) -> Span {
        span_of(self.source, read(self.rest, self.closing))
    }
}

fn read<'a>(rest: &'a str, closing: Option<&str>) -> &'a str {
    match closing {
        Some("") => rest,
        Some(closing) => quoted(rest, closing),
        None => bare(rest),
    }
}

fn quoted<'a>(rest: &'a str, closing: &str) -> &'a str {
    let mut escaped = false;
    let end = rest.char_indices().find(|&(index, character)| {
        let ends =
            matches!(character, '\n' | '\r') || (!escaped && rest[index..].starts_with(closing));
        escaped = !escaped && character == '\\';
        ends
    });
    &rest[..end.map_or(rest.len(), |(index, _)| index)]
}

fn bare(rest: &str) -> &str {
    let end = rest
        .char_indices()
        .find(|&(index, character)| match character {
            '"' | '\'' | '`' | '\\' => true,
            // A query or a connection string goes on without a space.
            ',' | ';' | '&' => starts_setting(&rest[index + 1..]),
            '<' => rest[index..].starts_with("</"),
            _ => !character.is_ascii_graphic(),
        });
    let value = &rest[..end.map_or(rest.len(), |(index, _)| index)];
    match value.trim_end_matches([',', ';', '.', ':', '?']) {
        _ if value.ends_with("...") => value,
        value if value.contains(['(', '{', '[']) => value,
        value => value.trim_end_matches([')', '}', ']']),
    }
}

/// `name=`, where a connection string's names may have a space in them.
fn starts_setting(text: &str) -> bool {
    let name = leading(head(text, 40), |c| is_in_word(c) || c == ' ');
    name.starts_with(char::is_alphabetic)
        && !name.ends_with(' ')
        && text[name.len()..].starts_with('=')
}
