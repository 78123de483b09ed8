//! What a value looks like, apart from where it stands.

use super::{MASK, has_digit, lists, pieces, split_run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Made by a machine.
    Generated,
    /// As people make passwords: `hunter2`, `P@ssw0rd`.
    Chosen,
    Number,
    Word,
    /// Words joined into one name: `created_at`, `AssertionError`, `db-pass-v2`.
    Identifier,
    Phrase,
    /// A placeholder, a path, a type or a keyword.
    Harmless,
}

/// Types, keywords and what is said about a password.
const COMMON_WORDS: &str = "true false null nil none undefined yes no on off ok str string text char \
    varchar int integer number bool boolean any unknown never void object bytes required optional \
    missing invalid incorrect wrong empty blank unset hidden disabled enabled default auto \
    include omit same-origin same error valid weak strong medium good bad fail failed pass passed \
    done todo tbd fixme n/a na value input field env environment vault prompt stdin file ask plain \
    plaintext hash bcrypt scrypt basic bearer digest sensitive private public reset change new old \
    current self this and or not the a is see below above data form config type name label \
    masked redacted example lambda await function match mismatch set present absent";
/// Letters that are followed by a number in the name of a standard, an algorithm or a type.
const NUMBERED_TERMS: &str = "sha md aes rsa hs rs es ps ed x utf base argon pbkdf oauth http tls \
    ssl ipv int uint float u i f v s ec gpt poly pkcs crc chacha blake fido h p k log \
    python node java win step phase test auth";
const SIZES: &str = "128 160 192 224 256 384 509 512 1305 2048 4096 25519";
/// Those that any number can follow.
const COUNTED_TERMS: &str = "rfc iso cve line issue pr";
const PLACEHOLDER_WORDS: &str =
    "your placeholder redacted here replace insert paste xxx xxxx xxxxx";
const FILE_ENDINGS: &str = "txt json yaml yml toml env ini conf pem key crt pub p12 jks js jsx ts tsx \
    py rs go rb java kt php cs c h sh md html css vue sql log png jpg svg pdf csv com net org io dev";

pub(super) fn of(value: &str) -> Shape {
    let has_letter = value.contains(char::is_alphabetic);
    let has_symbol = value.contains(|c: char| c.is_ascii_punctuation() && !"_-./:".contains(c));
    if is_placeholder(value) || is_location(value) {
        Shape::Harmless
    } else if is_noise(value) {
        Shape::Generated
    } else if value.contains(char::is_whitespace) || (!value.is_ascii() && digit_run(value) < 3) {
        Shape::Phrase
    } else if value.bytes().all(|byte| byte.is_ascii_digit()) {
        Shape::Number
    } else if is_generated(value) {
        Shape::Generated
    } else if lists(COMMON_WORDS, value.trim_end_matches(['?', '!']))
        || !(has_letter || (has_symbol && digit_run(value) >= 3))
    {
        Shape::Harmless
    } else if has_symbol && !is_quantity(value) {
        Shape::Chosen
    } else if !has_digit(value) {
        if pieces(value).count() == 1 {
            Shape::Word
        } else {
            Shape::Identifier
        }
    } else if is_quantity(value) || has_only_numbered_terms(value) {
        Shape::Harmless
    } else if value.chars().all(char::is_alphanumeric)
        || digit_run(value) >= 3
        || has_digits_for_letters(value)
    {
        Shape::Chosen
    } else {
        Shape::Identifier
    }
}

/// Whether a value only stands for a secret: a variable, a template, stars or an earlier mask.
pub(super) fn is_placeholder(value: &str) -> bool {
    const OPENINGS: [&str; 10] = [
        "[mas", "${", "$(", "$env:", "{{", "#{", "<%", "%(", "ENC[", "\\(",
    ];
    let is_variable = |name: &str| {
        let is_name = name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
        is_name && (!has_digit(name) || name == name.to_ascii_uppercase())
    };
    let is_between =
        |(open, close): (char, char)| value.starts_with(open) && value.ends_with(close);
    OPENINGS.iter().any(|opening| value.starts_with(opening))
        || value.contains(MASK)
        || value.contains("${")
        || value.contains("***")
        || value
            .strip_prefix(['<', '['])
            .is_some_and(|word| word.chars().all(char::is_alphabetic))
        || (value.len() < 16 && (value.ends_with("...") || value.ends_with('…')))
        || value.strip_prefix('$').is_some_and(is_variable)
        || (value.len() == 2 && value.starts_with('%'))
        || [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%')]
            .into_iter()
            .any(is_between)
        || value.chars().all(|c| "*xX.…•●-_ ".contains(c))
        || (pieces(value).any(|piece| lists(PLACEHOLDER_WORDS, piece))
            && !value.contains(['!', '@', '#'])
            && !is_generated(value))
}

/// A path, a link, a file's name or a mail address.
fn is_location(value: &str) -> bool {
    const OPENINGS: [&str; 7] = ["./", "../", "~/", ".\\", "arn:", "projects/", "$HOME/"];
    let is_absolute = value.strip_prefix('/').is_some_and(|path| {
        let (folder, rest) = split_run(path, |c| c.is_ascii_alphabetic() || c == '-');
        !folder.is_empty()
            && pieces(folder).count() <= 2
            && (rest.is_empty() || rest.starts_with('/'))
    });
    let file = value.split(':').next().unwrap_or(value);
    is_absolute
        || OPENINGS.iter().any(|opening| value.starts_with(opening))
        || value.contains("://")
        || matches!(value.get(1..3), Some(":\\" | ":/"))
        || file
            .rsplit_once('.')
            .is_some_and(|(_, ending)| lists(FILE_ENDINGS, ending))
}

fn is_generated(value: &str) -> bool {
    let changes = |run: &str| {
        let pairs = run.as_bytes().windows(2);
        pairs
            .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
            .count()
    };
    let (mut letters, mut in_words) = (0, 0);
    for piece in pieces(value) {
        letters += piece.len();
        in_words += if is_like_a_word(piece) {
            piece.len()
        } else {
            0
        };
    }
    let has_long_run = runs(value).any(|run| run.len() >= 10);
    value.len() >= 12
        && (runs(value).any(|run| changes(run) >= 5)
            || is_uuid(value)
            || (has_long_run && letters >= 3 && in_words * 2 < letters))
}

/// Drawn from every printable character, the space too.
fn is_noise(value: &str) -> bool {
    let count = |is: fn(&u8) -> bool| value.bytes().filter(is).count();
    let classes = [
        u8::is_ascii_punctuation,
        u8::is_ascii_uppercase,
        u8::is_ascii_lowercase,
    ];
    value.len() >= 24
        && value.contains(' ')
        && count(u8::is_ascii_whitespace) * 12 <= value.len()
        && has_digit(value)
        && classes
            .into_iter()
            .all(|class| count(class) * 8 >= value.len())
}

/// As opposed to a name or a path with a short hash in it.
pub(super) fn has_long_random_run(value: &str) -> bool {
    let random: usize = runs(value)
        .filter(|run| is_generated(run))
        .map(str::len)
        .sum();
    random >= 16 && random * 2 > value.len()
}

pub(super) fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

fn runs(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| !c.is_ascii_alphanumeric())
}

fn is_like_a_word(piece: &str) -> bool {
    let mut consonants = piece.split(|c: char| "aeiouy".contains(c.to_ascii_lowercase()));
    piece.len() >= 3 && consonants.all(|run| run.len() < piece.len().min(5))
}

pub(super) fn digit_run(value: &str) -> usize {
    value
        .split(|c: char| !c.is_ascii_digit())
        .map(str::len)
        .max()
        .unwrap_or(0)
}

/// `s3cret`, but not `k8s` or `i18n`.
fn has_digits_for_letters(value: &str) -> bool {
    runs(value)
        .any(|run| run.len() >= 5 && has_digit(run.trim_matches(|c: char| c.is_ascii_digit())))
}

/// `30d`, `256-bit`, `8+`, `2FA`
fn is_quantity(value: &str) -> bool {
    let (number, unit) = split_run(value, |c| c.is_ascii_digit() || ".,-+~".contains(c));
    let units = "s ms m min h d k kb mb gb px x % fa bit bits byte bytes char chars character characters digit digits days hours";
    has_digit(number) && (unit.is_empty() || lists(units, unit))
}

/// `sha256`, `Argon2id`, `AES-256-GCM`, `Base64String`
fn has_only_numbered_terms(value: &str) -> bool {
    let mut rest = value;
    loop {
        let (letters, after) = split_run(rest, |c| !c.is_ascii_digit());
        let (number, after) = split_run(after, |c| c.is_ascii_digit());
        if number.is_empty() {
            return true;
        }
        let is_term = match pieces(letters).last() {
            None => rest.len() < value.len(),
            Some(term) if lists(COUNTED_TERMS, term) => true,
            // `k0tlin` and `java1234` are passwords.
            Some(term) => {
                lists(NUMBERED_TERMS, term)
                    && (number.len() <= 2 || lists(SIZES, number))
                    && (term.len() > 1 || !after.starts_with(char::is_lowercase))
            }
        };
        if !is_term {
            return false;
        }
        rest = after;
    }
}

/// The word that a manual puts in a password's place: `user:password@host`.
pub(super) fn stands_for_password(value: &str) -> bool {
    lists("password pass passwd pwd pw token", value) || is_placeholder(value)
}
