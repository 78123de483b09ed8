//! Names that speak of a secret, in code, settings and prose, and the values that they are given.

use std::sync::LazyLock;

use super::pattern::Rule;
use super::sieve::Sieve;
use super::value::Value;
use super::verdict::Candidate;
use super::{JUDGED_BYTES, Span, head, is_in_word, is_listed, last_word, pieces, span_of, tail};
use crate::text::table::Lists;

const CUE_BYTES_BEFORE: usize = 60;

pub const TABLE: &str = include_str!("tables/links.txt");
static LINKS: LazyLock<Vec<Rule>> = LazyLock::new(|| Rule::all(TABLE));
static STEMS: Lists = Lists::new(include_str!("tables/stems.txt"));
static LIKELY_STEMS: Sieve = Sieve::of(include_str!("tables/stems.txt"), false);

/// A label of `stems.txt`, and so a heading of `verdicts.txt`.
pub type SecretKind = &'static str;

pub fn is_sure(kind: SecretKind) -> bool {
    matches!(kind, "password" | "token")
}

pub struct Name<'a> {
    pub word: &'a str,
    pub kind: SecretKind,
    /// Whether a generated word nearby is likely to be the secret that this speaks of.
    pub is_mention: bool,
}

fn stem(piece: &str) -> Option<SecretKind> {
    let before = |stem: &str| {
        let (start, end) = piece.split_at_checked(piece.len().checked_sub(stem.len())?)?;
        end.eq_ignore_ascii_case(stem).then_some(start)
    };
    let ends_in = |stem| before(stem).is_some();
    // `PGPASSWORD`, `authtoken`, `apikey`
    if ends_in("password") || ends_in("passwd") || ends_in("pwd") || ends_in("secret") {
        Some("password")
    } else if ends_in("token") || before("key").is_some_and(|it| is_listed("secret-key", it)) {
        Some("token")
    } else {
        LIKELY_STEMS
            .may_have(piece)
            .then(|| STEMS.label_of(&piece.to_ascii_lowercase()))?
    }
}

pub fn has_stem(word: &str) -> bool {
    pieces(word).any(|piece| stem(piece).is_some())
}

impl<'a> Name<'a> {
    pub fn english(text: &'a str, word: &'a str) -> Option<Self> {
        let word = Some(word.trim_end_matches('.')).filter(|word| has_stem(word))?;
        let at = span_of(text, word);
        let (before, after) = (&text[..at.start], &text[at.end..]);
        let mut parts: Vec<&str> = pieces(tail(word, 100)).collect();
        let mut ending = parts.split_off(parts.iter().rposition(|part| stem(part).is_some())? + 1);
        ending.retain(|part| !is_listed("neutral", part));
        // One field among many, as in an ARN.
        let is_field = before.ends_with(':') && after.starts_with(':') && !after.starts_with(": ");
        if is_field || ending.iter().any(|part| is_listed("about", part)) {
            return None;
        }
        let own = parts.pop()?;
        if own == word {
            parts.extend(before.strip_suffix(' ').map(last_word));
        }
        let (own, kind) = (own.to_ascii_lowercase(), stem(own)?);
        let is_mention = is_sure(kind) && own != "pass" || own == "key" || word.starts_with("cred");
        let is_mention = is_mention && ending.is_empty();
        let kind = match qualified(&own, kind, &parts)? {
            kind if ending.is_empty() => kind,
            kind if is_sure(kind) && !word.contains(char::is_lowercase) => "doubtful",
            _ => "vague",
        };
        Some(Self {
            word,
            kind,
            is_mention,
        })
    }

    /// The name that `rest` starts with. Korean has no space after it.
    pub fn korean(text: &'a str, rest: &'a str) -> Option<Self> {
        let mut starts = (1..=4).filter_map(|syllables| rest.get(..syllables * '가'.len_utf8()));
        let (word, kind) = match rest.starts_with("비밀 번호") {
            true => (&rest[.."비밀 번호".len()], "password"),
            false => starts.find_map(|start| {
                Some((start, stem(start).filter(|_| !start.contains(is_in_word))?))
            })?,
        };
        let before = &text[..text.len() - rest.len()];
        let qualifier = last_word(before.strip_suffix(' ').unwrap_or(before));
        let kind = qualified(word, kind, &[qualifier])?;
        // 암호화 is encryption, and 키워드, 키보드 and 쿠키 are no keys.
        let is_another_word = rest[word.len()..].starts_with(['화', '워', '보'])
            || kind == "vague" && before.ends_with(char::is_alphabetic);
        (!is_another_word).then_some(Self {
            word,
            kind,
            is_mention: true,
        })
    }

    /// The secret that one of the links in `links.txt` ties to this name.
    pub fn secret(&self, text: &str) -> Option<Span> {
        let at = span_of(text, self.word);
        let (before, after) = (
            tail(&text[..at.start], CUE_BYTES_BEFORE),
            head(&text[at.end..], JUDGED_BYTES),
        );
        let next = after.trim_start_matches(|c| "\\\"'`]* \t".contains(c));
        let is_cued = |cue: &str| match cue.split_once(':').unwrap_or_default() {
            ("next", characters) => next.starts_with(|c| characters.contains(c)),
            ("after", characters) => after.contains(|c| characters.contains(c)),
            ("before", word) => before.contains(word),
            _ => true,
        };
        let mut rules = LINKS
            .iter()
            .filter(|rule| rule.heading.split(' ').any(is_cued));
        rules.find_map(|rule| {
            let (link, mut groups) = rule.apply(|pattern| pattern.find(text, self.word))?;
            let value = Value::of_group(text, groups.pop()?);
            match value.after_scheme() {
                Some(credential) => Candidate::new(credential).secret_if("length:8 made-up"),
                None => Candidate::named(value, self.word, link).secret_as(self.kind),
            }
        })
    }
}

/// The kind of a stem, given the words before it.
fn qualified(stem: &str, kind: SecretKind, qualifiers: &[&str]) -> Option<SecretKind> {
    let last = qualifiers.last().copied().unwrap_or_default();
    let kind = match stem {
        "key" | "키" if is_listed("plain-key", last) => return None,
        "token" if is_listed("plain-token", last) => return None,
        "pass" if is_listed("plain-pass", last) => return None,
        "key" if last.eq_ignore_ascii_case("secret") => "password",
        "key" | "키" if is_listed("secret-key", last) => "token",
        _ => kind,
    };
    let has_doubt = qualifiers.iter().any(|word| is_listed("doubt", word));
    let is_in_doubt = is_sure(kind) && stem.is_ascii() && has_doubt;
    Some(if is_in_doubt { "doubtful" } else { kind })
}
