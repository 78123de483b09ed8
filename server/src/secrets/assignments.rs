//! Values given to a name that speaks of a secret, in a variable, a flag, JSON, YAML or a sentence.

use std::ops::Range;

use super::{MASK, has_digit, is_placeholder, run_length};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// People choose these, so any word can be one.
    Password,
    /// Machines make these, and the same names are common in code.
    Token,
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `NAME=value` and `--name=value`, where the value is never code.
    Setting,
    /// `name = value` and `name: value`.
    Assignment,
    /// `--name value` and "the name is value".
    Sentence,
}

const PASSWORD_ENDINGS: [&str; 8] = [
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "_pass",
    ".pass",
    "_pw",
    "secret",
];
const TOKEN_ENDINGS: [&str; 5] = ["token", "credential", "credentials", "_auth", "key_base"];
const KEY_KINDS: [&str; 13] = [
    "api",
    "access",
    "secret",
    "private",
    "account",
    "auth",
    "signing",
    "encryption",
    "license",
    "master",
    "service",
    "role",
    "subscription",
];
const KOREAN_NAMES: [(&str, Kind); 8] = [
    ("비밀번호", Kind::Password),
    ("비밀 번호", Kind::Password),
    ("비번", Kind::Password),
    ("암호", Kind::Password),
    ("패스워드", Kind::Password),
    ("토큰", Kind::Token),
    ("시크릿", Kind::Token),
    ("키", Kind::Token),
];
/// Types, keywords and what is said about a password.
const COMMON_WORDS: &str = "true false null nil none undefined yes no str string text int number \
    bool boolean any bytes required optional missing invalid incorrect empty unset hidden redacted \
    sha1 sha256 sha-256 sha512 md5 argon2 argon2id pbkdf2 base64 utf-8 aes256 aes-256";
/// Judging only the start of a value keeps the time linear when names follow each other closely.
const JUDGED_BYTES: usize = 200;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let mut spans = Vec::new();
    let mut position = 0;
    while let Some(first) = text[position..].chars().next() {
        let (start, rest) = (position, &text[position..]);
        let korean = || KOREAN_NAMES.iter().find(|(name, _)| rest.starts_with(name));
        let (name, kind) = match run_length(rest, in_name) {
            0 => korean().map_or((&rest[..first.len_utf8()], None), |(name, kind)| {
                (*name, Some(*kind))
            }),
            length => (&rest[..length], kind_of(&rest[..length])),
        };
        position += name.len();
        let found = kind.and_then(|kind| value_after(text, start..position, kind));
        if let Some(span) = found {
            position = span.end;
            spans.push(span);
        }
    }
    spans
}

fn kind_of(name: &str) -> Option<Kind> {
    let shouts = !name.contains(char::is_lowercase);
    let lower = name.to_ascii_lowercase();
    let lower = lower.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| lower.ends_with(ending));
    let is_key = lower.strip_suffix("key").is_some_and(|before| {
        let kind = before.trim_end_matches(['_', '-', '.']);
        (shouts && before.ends_with('_')) || KEY_KINDS.iter().any(|known| kind.ends_with(known))
    });
    let has_suffix = shouts
        && ["password_", "secret_", "token_", "api_key_"]
            .iter()
            .any(|word| lower.contains(word));
    if ends_in(&PASSWORD_ENDINGS) || lower == "pw" {
        Some(Kind::Password)
    } else {
        (ends_in(&TOKEN_ENDINGS) || is_key || has_suffix || lower == "key").then_some(Kind::Token)
    }
}

/// How a name is tied to its value, and the text from that value on.
fn link<'a>(name: &str, after: &'a str) -> Option<(Link, &'a str)> {
    let blank = [' ', '\t'];
    if let Some(value) = after
        .strip_prefix('=')
        .filter(|v| !v.starts_with(['=', '>']))
    {
        let is_setting = name.starts_with('-') || !name.contains(char::is_lowercase);
        let link = if is_setting {
            Link::Setting
        } else {
            Link::Assignment
        };
        return Some((link, value));
    }
    let particle = ["는", "은", "가", "이", "를", "을"]
        .iter()
        .find_map(|particle| after.strip_prefix(particle));
    let spaced = particle.unwrap_or(after);
    let closed = spaced.trim_start_matches(['\\', '"', '\'', '`', ']', '*', ' ', '\t']);
    if closed.starts_with("==") || closed.starts_with("::") {
        return None;
    }
    let signs = [":=", "=>", "=", ":", "："];
    if let Some(value) = signs.iter().find_map(|sign| closed.strip_prefix(sign)) {
        return Some((Link::Assignment, value.trim_start_matches(blank)));
    }
    let is_said = name.starts_with("--") || !name.is_ascii() || particle.is_some();
    let value = after
        .strip_prefix(" is ")
        .or_else(|| spaced.strip_prefix(' ').filter(|_| is_said))?;
    Some((Link::Sentence, value.trim_start_matches(blank)))
}

fn value_after(text: &str, name: Range<usize>, kind: Kind) -> Option<Range<usize>> {
    let (before, name, after) = (&text[..name.start], &text[name.clone()], &text[name.end..]);
    let (link, rest) = link(name, after)?;
    let quote = ["\\\"", "\"", "'", "`"]
        .into_iter()
        .find(|quote| rest.starts_with(quote));
    let rest = &rest[quote.map_or(0, str::len)..];
    let in_list = before.ends_with(['?', '&', ';']);
    let read = |rest| match quote {
        Some(quote) => quoted(rest, quote),
        None => bare(rest, in_list),
    };
    let value = read(&rest[..rest.floor_char_boundary(JUDGED_BYTES)]);
    let is_common = |word: &str| word.eq_ignore_ascii_case(value);
    if is_placeholder(value) || value.contains(MASK) || COMMON_WORDS.split(' ').any(is_common) {
        return None;
    }
    let is_secret = match (kind, quote) {
        // The quote closes a string that ends in the name, as in `input("Password: ")`.
        (_, Some(_)) if value.starts_with([' ', ')', ',', ';']) => false,
        (Kind::Password, Some(_)) => link != Link::Sentence || !value.contains(' '),
        (_, None) if is_path(value) || (link != Link::Setting && is_code(value)) => false,
        (Kind::Password, None) => is_password(name, link, value, &rest[value.len()..], in_list),
        (Kind::Token, _) => is_token(name, link, value),
    };
    let start = text.len() - rest.len();
    is_secret.then(|| start..start + read(rest).len())
}

fn quoted<'a>(rest: &'a str, quote: &str) -> &'a str {
    let mut escaped = false;
    let end = rest.char_indices().find(|&(index, character)| {
        let ends = character == '\n' || (!escaped && rest[index..].starts_with(quote));
        escaped = !escaped && character == '\\';
        ends
    });
    &rest[..end.map_or(rest.len(), |(index, _)| index)]
}

/// `in_list` is for a query or a connection string, whose next field follows without a space.
fn bare(rest: &str, in_list: bool) -> &str {
    let ends = if in_list { "\"'`\\&;" } else { "\"'`\\" };
    let length = run_length(rest, |c| c.is_ascii_graphic() && !ends.contains(c));
    let value = rest[..length].trim_end_matches([',', ';', '.']);
    if value.contains(['(', '{']) {
        value
    } else {
        value.trim_end_matches([')', '}'])
    }
}

fn is_path(value: &str) -> bool {
    let is_absolute = value.starts_with('/') && value[1..].starts_with(char::is_lowercase);
    is_absolute
        || ["./", "../", "~/", "http://", "https://"]
            .iter()
            .any(|opening| value.starts_with(opening))
}

/// A call, an index, a type, a field or a literal that is no string.
fn is_code(value: &str) -> bool {
    let path = &value[..run_length(value, |c| c.is_ascii_alphanumeric() || "_.:&?".contains(c))];
    let rest = &value[path.len()..];
    let is_field = rest.is_empty() && path.contains(['.', ':', '&']) && !has_digit(path);
    is_field
        || rest.starts_with("!(")
        || (rest.starts_with(['(', '[', '{', '<']) && (!has_digit(path) || path.contains('.')))
        || rest.starts_with("()")
}

fn is_password(name: &str, link: Link, value: &str, after: &str, in_list: bool) -> bool {
    let is_word = value.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    let line_ends = after.is_empty() || after.starts_with(['\r', '\n']);
    let is_variable = kind_of(value).is_some() && name.contains(char::is_lowercase);
    match link {
        Link::Setting => true,
        Link::Sentence if name.starts_with("--") => !value.starts_with('-') && value.len() >= 4,
        Link::Sentence => value.len() >= 4 && (has_digit(value) || value.contains(['!', '@', '#'])),
        Link::Assignment if is_word => (line_ends || in_list) && !is_variable,
        Link::Assignment => value.len() >= 4,
    }
}

fn is_token(name: &str, link: Link, value: &str) -> bool {
    let has_letter = value.contains(|c: char| c.is_ascii_alphabetic());
    let is_one_word = value.chars().all(|c| c.is_ascii_graphic());
    let is_generated = is_one_word && has_letter && has_digit(value) && !is_path(value);
    // A bare "key" is mostly a cache's or a map's, and often a UUID.
    if name.eq_ignore_ascii_case("key") || name == "키" {
        return is_generated && value.len() >= 24 && value.chars().all(char::is_alphanumeric);
    }
    let is_long_word = value.len() >= 32 && value.chars().all(|c| c.is_ascii_alphabetic());
    match link {
        Link::Setting => is_one_word && has_letter && value.len() >= 6 && !is_path(value),
        Link::Assignment => (is_generated && value.len() >= 6) || is_long_word,
        Link::Sentence => is_generated && value.len() >= 10,
    }
}
