//! Tells what a machine made from what people write. This takes counting, which no pattern does.

use super::{has_digit, is_listed, leading, pieces};

pub fn is_generated(value: &str) -> bool {
    let changes = |run: &str| {
        let pairs = run.as_bytes().windows(2);
        pairs
            .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
            .count()
    };
    let has_few_words = || {
        let letters: usize = pieces(value).map(str::len).sum();
        let words = pieces(value).filter(|piece| is_like_a_word(piece));
        letters >= 3 && words.map(str::len).sum::<usize>() * 2 < letters
    };
    value.len() >= 12
        && (runs(value).any(|run| changes(run) >= 5)
            || runs(value).any(|run| run.len() >= 10) && has_few_words())
}

/// Drawn from every printable character, the space too.
pub fn is_noise(value: &str) -> bool {
    let count = |is: fn(&u8) -> bool| value.bytes().filter(is).count();
    let classes = [
        u8::is_ascii_punctuation,
        u8::is_ascii_uppercase,
        u8::is_ascii_lowercase,
    ];
    value.len() >= 24
        && count(u8::is_ascii_whitespace) * 12 <= value.len()
        && classes
            .into_iter()
            .all(|class| count(class) * 8 >= value.len())
}

/// As opposed to a name or a path with a short hash in it.
pub fn has_long_random_run(value: &str) -> bool {
    let random: usize = runs(value)
        .filter(|run| is_generated(run))
        .map(str::len)
        .sum();
    random >= 16 && random * 2 > value.len()
}

fn runs(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| !c.is_ascii_alphanumeric())
}

fn is_like_a_word(piece: &str) -> bool {
    let mut consonants = piece.split(|c: char| "aeiouy".contains(c.to_ascii_lowercase()));
    piece.len() >= 3 && consonants.all(|run| run.len() < piece.len().min(5))
}

/// `sha256`, `Argon2id`, `AES-256-GCM`, `Base64String`
pub fn has_only_numbered_terms(value: &str) -> bool {
    let letters = leading(value, |c| !c.is_ascii_digit());
    let number = leading(&value[letters.len()..], |c| c.is_ascii_digit());
    let after = &value[letters.len() + number.len()..];
    let is_term = match pieces(letters).last() {
        // The second number of `1.2`, or of `TLS1.3`.
        None => !letters.is_empty() && letters.is_ascii(),
        Some(term) if is_listed("counted", term) => true,
        // `k0tlin` and `java1234` are passwords.
        Some(term) => {
            is_listed("numbered", term)
                && (number.len() <= 2 || is_listed("size", number))
                && (term.len() > 1 || !after.starts_with(char::is_lowercase))
        }
    };
    is_term && (!has_digit(after) || has_only_numbered_terms(after))
}
