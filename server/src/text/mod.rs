//! Reading, checking, cutting and masking text. Nothing here knows of a session.

pub mod clip;
pub mod cues;
pub mod forgotten;
pub mod input;
pub mod intent;
pub mod invisible;
pub mod json;
pub mod jsonc;
pub mod paste;
mod phrases;
pub mod private;
pub mod prompt;
pub mod rule_prompt;
pub mod secrets;
pub mod sentences;
pub(crate) mod table;
mod word_table;

pub(crate) use self::phrases::Phrases;

/// `char::is_alphanumeric`, which for Hangul would take a tenth of a handoff's time.
pub(crate) fn is_letter_or_digit(letter: char) -> bool {
    matches!(letter, '가'..='힣') || letter.is_alphanumeric()
}

/// Sixteen hexadecimal digits.
pub(crate) fn short_hash(bytes: &[u8]) -> String {
    let hash = <sha2::Sha256 as sha2::Digest>::digest(bytes);
    hash[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
