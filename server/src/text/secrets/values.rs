//! Where a value starts and ends.

use super::{BLANKS, JUDGED_BYTES, has_digit, head, is_in_word, lists, split_run, strip_any};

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
const SCHEMES: [&str; 8] = [
    "bearer ", "basic ", "token ", "bot ", "kakaoak ", "apikey ", "key ", "ssws ",
];

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    /// Its start, which is all that is judged.
    pub text: &'a str,
    /// The text from its start on.
    rest: &'a str,
    closing: Option<&'static str>,
}

impl<'a> Value<'a> {
    pub fn at(text: &'a str) -> Self {
        // The marks of bytes, raw, wide and verbatim strings.
        let marked = strip_any(text, &["r#", "b", "r", "u", "l", "n", "@"]);
        let text = marked
            .filter(|rest| rest.starts_with(['"', '\'']))
            .unwrap_or(text);
        let quoted = QUOTES
            .iter()
            .find_map(|(opening, closing)| Some((text.strip_prefix(opening)?, *closing)));
        match quoted {
            Some((rest, closing)) => Self::new(rest, Some(closing)),
            None => Self::new(text, None),
        }
    }

    /// The text of an XML element.
    pub fn in_element(text: &'a str) -> Self {
        Some(Self::at(text))
            .filter(Self::is_quoted)
            .unwrap_or(Self::new(text, Some("<")))
    }

    /// Only a semicolon or the end of the string ends such a value.
    pub fn in_connection_string(text: &'a str) -> Self {
        let (field, after) = split_run(head(text, 60), |c| !";\"'`\\\n\r".contains(c));
        let closing = [";", "\""]
            .into_iter()
            .find(|closing| after.starts_with(closing));
        match closing.filter(|_| field.contains(' ')) {
            Some(closing) => Self::new(text, Some(closing)),
            None => Self::at(text),
        }
    }

    fn new(rest: &'a str, closing: Option<&'static str>) -> Self {
        let text = read(head(rest, JUDGED_BYTES), closing);
        Self {
            text,
            rest,
            closing,
        }
    }

    /// What follows `Bearer` or the like, if the value starts with that.
    pub fn after_scheme(&self) -> Option<Self> {
        Some(Self::new(
            strip_any(self.rest, &SCHEMES)?.trim_start_matches(BLANKS),
            None,
        ))
    }

    pub fn whole(&self) -> &'a str {
        read(self.rest, self.closing)
    }

    /// The text after the judged part and its closing quote.
    pub fn after(&self) -> &'a str {
        let after = &self.rest[self.text.len()..];
        self.closing
            .and_then(|closing| after.strip_prefix(closing))
            .unwrap_or(after)
    }

    pub fn is_quoted(&self) -> bool {
        self.closing.is_some()
    }

    /// Backticks mostly mark code in prose.
    pub fn is_string(&self) -> bool {
        self.closing.is_some_and(|closing| closing != "`")
    }

    /// Whether nothing follows but a comment or the next setting.
    pub fn ends_its_line(&self) -> bool {
        let after = head(self.after(), 80);
        let next = after.trim_start_matches(BLANKS);
        next.is_empty()
            || strip_any(next, &["\r", "\n", "\\n", "#", "//", "; "]).is_some()
            || after
                .strip_prefix([' ', ';', '&'])
                .is_some_and(starts_setting)
    }

    /// A variable, a field, a call, an index, a type or a literal that is no string.
    pub fn is_code(&self) -> bool {
        let value = self.text;
        let (path, rest) = split_run(value, |c| {
            c.is_ascii_alphanumeric() || "_.:&?!*@$->".contains(c)
        });
        let is_reference =
            path.contains(['.', ':', '>']) || path.starts_with(['&', '*', '@', '!', '?', '$', '-']);
        let is_called = path.len() != 1
            && rest.starts_with(['(', '[', '{', '<', '|'])
            && (!has_digit(path) || path.contains(['.', '_', ':']));
        let is_closed =
            rest.ends_with([')', ']', '>']) || (rest.len() == 1 && rest.starts_with(['(', '[']));
        !self.is_string()
            && (is_called
                || (is_closed && rest.starts_with(['(', '[', '<']))
                || (rest.is_empty() && is_reference && !has_digit(path))
                || lists("new await typeof", value))
    }
}

fn read<'a>(rest: &'a str, closing: Option<&str>) -> &'a str {
    closing.map_or_else(|| bare(rest), |closing| quoted(rest, closing))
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
    let ends_value = |&(index, character): &(usize, char)| match character {
        '"' | '\'' | '`' | '\\' => true,
        // A query or a connection string goes on without a space.
        ',' | ';' | '&' => starts_setting(&rest[index + 1..]),
        '<' => rest[index..].starts_with("</"),
        _ => !character.is_ascii_graphic(),
    };
    let length = rest
        .char_indices()
        .find(ends_value)
        .map_or(rest.len(), |(index, _)| index);
    let value = &rest[..length];
    if value.ends_with("...") {
        return value;
    }
    let value = value.trim_end_matches([',', ';', '.', ':', '?']);
    if value.contains(['(', '{', '[']) {
        value
    } else {
        value.trim_end_matches([')', '}', ']'])
    }
}

/// `name=`, where a connection string's names may have a space in them.
fn starts_setting(text: &str) -> bool {
    let (name, rest) = split_run(head(text, 40), |c| is_in_word(c) || c == ' ');
    name.starts_with(char::is_alphabetic) && !name.ends_with(' ') && rest.starts_with('=')
}
