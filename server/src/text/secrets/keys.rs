//! Keys that their issuer marks with a prefix, and JSON Web Tokens.

use super::value::Value;
use super::verdict::Candidate;
use super::{JUDGED_BYTES, head, leading};
use crate::text::table::Lists;

pub static PREFIXES: Lists = Lists::new(include_str!("tables/keys.txt"));

/// The first key in a word. It may follow another part of the word, as in `x-key.sk-…`.
pub fn within<'a>(text: &'a str, word: &'a str) -> Option<&'a str> {
    // In a URL, an escaped space or sign ends in a letter or a digit.
    let is_escape = |end| ["20", "3D"].contains(&&word[..end]);
    let starts_part =
        |at: &usize| *at == 0 || word[..*at].ends_with(['_', '-', '.']) || is_escape(*at);
    let mut parts = (0..word.len()).filter(starts_part).map(|at| &word[at..]);
    parts.find_map(|part| prefixed(text, part).or_else(|| web_token(part)))
}

fn prefixed<'a>(text: &'a str, part: &'a str) -> Option<&'a str> {
    let mut rows = PREFIXES
        .rows()
        .iter()
        .filter(|row| row.0.as_bytes()[0] == part.as_bytes()[0]);
    let (prefix, row) = rows.find(|row| part.starts_with(row.0))?;
    let (conditions, _issuer) = row.split_once("  ")?;
    let body = |rest| leading(rest, |c| c != '.' || prefix.ends_with('.')).trim_end_matches('.');
    let rest = &part[prefix.len()..];
    let start = Value::exactly(text, body(head(rest, JUDGED_BYTES)));
    let is_key = Candidate::named(start, &part[..prefix.len()], "").meets(conditions);
    is_key.then(|| &part[..prefix.len() + body(rest).len()])
}

/// Its signature may be cut off.
fn web_token(part: &str) -> Option<&str> {
    let (header, claims) = head(part.strip_prefix("eyJ")?, 2 * JUDGED_BYTES).split_once('.')?;
    (header.len() >= 8 && claims.starts_with("eyJ")).then(|| part.trim_end_matches('.'))
}
