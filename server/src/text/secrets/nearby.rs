//! Words that nothing ties to a name, but that look like a secret and stand near a mention of one.

use super::names::Kind;
use super::shapes::{self, Shape};
use super::{
    JUDGED_BYTES, Span, has_digit, head, is_in_word, lists, pieces, span_of, split_run, tail,
};

/// Counted in words, so that masking one of them brings no other within reach.
const WORDS_AFTER: usize = 10;
const WORDS_BEFORE: usize = 5;
/// What a generated word is called, or starts with, when it is no secret.
const IDENTIFIERS: &str = "id ids uuid commit sha hash digest checksum fingerprint etag nonce kid \
    revision rev version build trace request req msg toolu call ses session thread run job file \
    price prod cus pk pub public publishable integrity image address rsa ed md 커밋 해시 아이디";

/// The passwords on the same line as a mention of one.
pub(super) fn passwords(text: &str, mention: Span, spans: &mut Vec<Span>) {
    let is_gap = |c: char| !c.is_ascii_graphic() || "\"'`,()\\=:/".contains(c);
    let after = head(&text[mention.end..], JUDGED_BYTES)
        .split('\n')
        .next()
        .unwrap_or_default();
    let before = tail(&text[..mention.start], JUDGED_BYTES)
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    // The first of each is the rest of the mention's own word.
    let later = after.split(is_gap).skip(1).filter(|word| !word.is_empty());
    let earlier = before
        .rsplit(is_gap)
        .skip(1)
        .filter(|word| !word.is_empty());
    let words = later.take(WORDS_AFTER).chain(earlier.take(WORDS_BEFORE));
    // In a query or a connection string, the next field's name follows without a space.
    let found = words.map(
        |word| match text[span_of(text, word).end..].starts_with('=') {
            true => word.rsplit_once(['&', ';']).map_or("", |(value, _)| value),
            false => word.trim_end_matches(['.', ';', '?']),
        },
    );
    let found = found.filter(|word| is_like_a_password(word));
    spans.extend(found.map(|word| span_of(text, word)));
}

/// Letters, digits and a symbol, but not `react@19`, `shop#412` or `a*b2`; or else `admin1234`.
fn is_like_a_password(word: &str) -> bool {
    if !(8..=40).contains(&word.len())
        || !has_digit(word)
        || !word.starts_with(char::is_alphanumeric)
    {
        return false;
    }
    let has_capital = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    let has_symbol =
        word.contains('!') || (has_capital && word.contains(['@', '#', '$', '%', '^', '&', '*']));
    let is_counting = word.contains("123")
        && word.starts_with(char::is_alphabetic)
        && word.chars().all(char::is_alphanumeric);
    (has_symbol || is_counting)
        && !word.contains(['.', '[', '{', '<', '|'])
        && shapes::of(word) == Shape::Chosen
        && shapes::of(word.trim_end_matches('!')) != Shape::Harmless
}

/// The word that starts here, if it stands alone, is generated, and is not called something else.
pub(super) fn key(text: &str, start: usize, kind: Kind) -> Option<Span> {
    let (before, rest) = text.split_at(start);
    if before.ends_with(['/', '\\', '=', '#', '@', '+', '$', ':', '%']) {
        return None;
    }
    let in_key = |c: char| is_in_word(c) || matches!(c, '+' | '/' | '=' | '~');
    let word = split_run(head(rest, JUDGED_BYTES), in_key)
        .0
        .trim_end_matches('.');
    let label = tail(before, 24).trim_end_matches(|c: char| !c.is_alphabetic());
    let label = label
        .rsplit(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    let prefix = word.split_once(['_', '-']).map_or("", |(prefix, _)| prefix);
    let mut labels = [Some(label), pieces(label).last(), pieces(prefix).next()]
        .into_iter()
        .flatten();
    let has_both_cases = |run: &str| {
        run.contains(char::is_uppercase) && run.contains(char::is_lowercase) && has_digit(run)
    };
    // Hashes of commits and files have 40 or 64 digits, and are everywhere.
    let is_hex_key = kind != Kind::Vague && word.len() == 32 && has_digit(word);
    let is_beyond_hex = kind != Kind::Vague
        && has_digit(word)
        && word.chars().all(char::is_alphanumeric)
        && !word.chars().all(|c| c.is_ascii_hexdigit());
    let is_key = (word.split(['-', '_', '.']).any(has_both_cases) || is_hex_key || is_beyond_hex)
        && shapes::of(word) == Shape::Generated
        && shapes::has_long_random_run(word)
        && !labels.any(|label| lists(IDENTIFIERS, label));
    is_key.then(|| span_of(text, split_run(rest, in_key).0.trim_end_matches('.')))
}
