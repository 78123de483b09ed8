//! Whether the value beside a name is a secret. The surer the name and the link, the less the value
//! has to look like one.

use super::links::{FORMS, Link};
use super::names::{self, Kind, Name};
use super::shapes::{self, Shape};
use super::values::Value;
use super::{Span, has_digit, lists, pieces, span_of};

/// Words of a label, a message or a rule, which a passphrase seldom has.
const INTERFACE_WORDS: &str = "a an the is are was be to of in for and or not no must should can \
    cannot your you please enter required invalid wrong new current old confirm at too least min max \
    password passwords token key secret characters string field input user de la";
/// What a Korean number counts, when it is not a password.
const COUNTERS: [char; 9] = ['개', '자', '번', '회', '년', '초', '건', '명', '줄'];

pub(super) fn value_of(text: &str, name: &Name<'_>) -> Option<Span> {
    let mut linked = FORMS.iter().filter_map(|form| form(name));
    let secret = linked.find_map(|(link, value)| match value.after_scheme() {
        Some(credential) => looks_secret(&credential, 8).then_some(credential),
        None => is_secret(name, link, &value).then_some(value),
    })?;
    Some(span_of(text, secret.whole()))
}

/// Whether a value would pass for a secret under no name at all.
pub(super) fn looks_secret(value: &Value<'_>, shortest: usize) -> bool {
    let is_made_up = matches!(shapes::of(value.text), Shape::Generated | Shape::Chosen);
    is_made_up && value.text.len() >= shortest && !value.is_code()
}

fn is_secret(name: &Name<'_>, link: Link, value: &Value<'_>) -> bool {
    let text = value.text;
    // The quote closes a string that ends in the name, as in `input("Password: ")`.
    if text.is_empty() || (value.is_quoted() && text.starts_with([' ', ')', ',', ';'])) {
        return false;
    }
    let is_literal = link == Link::Setting
        && (name.word.starts_with('-') || !name.word.contains(char::is_lowercase))
        && !name.before.ends_with(['(', ','])
        && !name.before.ends_with(", ");
    if (!is_literal && value.is_code()) || (link == Link::Flag && text.starts_with('-')) {
        return false;
    }
    let shape = shapes::of(text);
    match name.kind {
        Kind::Password => is_password(name, link, value, shape),
        Kind::Token | Kind::Doubtful => is_token(name, link, value, shape),
        Kind::Vague => {
            let is_qualified = pieces(name.word).count() > 1;
            let is_long_password = shape == Shape::Chosen
                && text.len() >= 24
                && text.chars().all(char::is_alphanumeric);
            (link != Link::Neighbour || (value.is_string() && name.after.starts_with('(')))
                && (shape == Shape::Generated || is_long_password)
                && (is_qualified || !text.contains([':', '.', '-']))
                && (is_long_password
                    || shapes::has_long_random_run(text)
                    || (is_qualified && shapes::is_uuid(text)))
        }
        Kind::Pin => shape == Shape::Number && (4..=8).contains(&text.len()),
    }
}

fn is_password(name: &Name<'_>, link: Link, value: &Value<'_>, shape: Shape) -> bool {
    let text = value.text;
    // A test runner's verdict, or the verb.
    if name.word.eq_ignore_ascii_case("pass") && !value.is_string() && link != Link::Setting {
        let is_verdict = name.word != "pass" && !name.before.ends_with(", ");
        return link == Link::Assignment && !is_verdict && looks_secret(value, 6);
    }
    // Kubernetes and its like call what holds a secret a secret: `describe secret shop-tls-x7k2p`.
    let is_resource = name.word == "secret"
        && name.after.starts_with(' ')
        && name.after[1..].starts_with(|c: char| c == '"' || c.is_ascii_lowercase())
        && text.contains('-')
        && !name.after.starts_with(" is ");
    match (shape, link) {
        _ if is_resource && shape != Shape::Generated => false,
        (Shape::Harmless, _) => false,
        (Shape::Generated, _) => true,
        (Shape::Chosen, Link::Neighbour) => {
            text.len() >= 6 && !is_variable(value) && !is_mentioned(value)
        }
        (Shape::Chosen, _) => text.len() >= 4 && (link == Link::Setting || !is_variable(value)),
        (Shape::Number, Link::Neighbour) if name.word.is_ascii() => text.len() >= 6,
        (Shape::Number, _) => text.len() >= 4 && !value.after().starts_with(COUNTERS),
        (_, Link::Neighbour) => false,
        (Shape::Phrase, _) => value.is_string() && is_passphrase(name, text),
        (_, Link::Setting) => shape == Shape::Word || !is_label(name, text),
        (_, Link::Statement) if value.is_string() => !is_label(name, text),
        // Words with hyphens and a number, as password managers make them.
        (_, Link::Statement) => {
            text.matches('-').count() >= 2 && has_digit(text) && !name.word.ends_with("ecret")
        }
        (_, Link::Flag) => text.len() >= 4 && !is_label(name, text) && !is_sentence(value),
        (_, Link::Assignment) if value.is_string() => !is_label(name, text),
        (_, Link::Assignment) => is_plain_setting(name, value, shape),
    }
}

fn is_token(name: &Name<'_>, link: Link, value: &Value<'_>, shape: Shape) -> bool {
    let text = value.text;
    let is_loose = matches!(link, Link::Statement | Link::Neighbour);
    match shape {
        // "Fix auth 9fceb02d0ae5" names a commit.
        Shape::Generated => !(is_loose && name.word.eq_ignore_ascii_case("auth")),
        Shape::Chosen if is_loose && !value.is_string() => {
            text.len() >= 10 && has_digit(text) && !is_mentioned(value)
        }
        Shape::Chosen => {
            text.len() >= 6 && !is_variable(value) && (has_digit(text) || text.len() >= 10)
        }
        Shape::Number => text.len() >= 12 && !is_loose,
        Shape::Word | Shape::Identifier if name.kind == Kind::Token && !is_label(name, text) => {
            let is_qualified = pieces(name.word).count() > 1;
            let is_given = link == Link::Assignment && value.is_string() && is_qualified;
            (link == Link::Setting && text.len() >= 6)
                || (is_given && text.len() >= 16 && !text.contains(['.', '/']))
        }
        _ => false,
    }
}

/// A value that repeats the name, as a label, a constant or a variable does.
fn is_label(name: &Name<'_>, text: &str) -> bool {
    let is_in_name = |piece: &str| pieces(name.word).any(|own| own.eq_ignore_ascii_case(piece));
    let is_variable_name = text.contains('_') && !text.contains(char::is_lowercase);
    let is_translated = lists("passwort kennwort contrasena senha wachtwoord", text);
    is_variable_name
        || is_translated
        || pieces(text).all(|piece| is_in_name(piece) || lists(INTERFACE_WORDS, piece))
}

/// `password2` and `user1Token`, where `password123` is a password.
fn is_variable(value: &Value<'_>) -> bool {
    let letters = value
        .text
        .strip_suffix(|c: char| c.is_ascii_digit())
        .unwrap_or(value.text);
    let is_name = letters
        .split(char::is_numeric)
        .enumerate()
        .all(|(index, part)| {
            (index == 0 || part.starts_with(char::is_uppercase))
                && part.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
        });
    !value.is_string()
        && is_name
        && letters.starts_with(char::is_lowercase)
        && names::has_stem(letters)
}

/// `password: hunter`, but no variable, type or remark.
fn is_plain_setting(name: &Name<'_>, value: &Value<'_>, shape: Shape) -> bool {
    let text = value.text;
    let is_variable =
        name.word.contains(char::is_lowercase) && names::has_stem(text) && text.len() <= 8;
    let is_plain = match shape {
        Shape::Word => !(text.ends_with("ed") || text.ends_with("ing")),
        // Kubernetes refers to its secrets by such names.
        _ => text.contains('-') && !name.word.ends_with("ecret") && !text.ends_with("-key"),
    };
    let is_listed = name.before.ends_with([';', '&', '?'])
        || (name.after.starts_with('=') && name.before.ends_with(['"', '\'']));
    is_plain
        && !is_variable
        && !value.is_quoted()
        && text.len() >= 4
        && (value.ends_its_line() || is_listed)
}

fn is_passphrase(name: &Name<'_>, text: &str) -> bool {
    let is_named_so = pieces(name.word).any(|piece| lists("passphrase mnemonic", piece));
    let has_interface_word = pieces(text).any(|piece| lists(INTERFACE_WORDS, piece));
    let starts_small = text.starts_with(|c: char| c.is_ascii_lowercase());
    match is_named_so {
        true => text.is_ascii() && (starts_small || !has_interface_word),
        false => starts_small && !has_interface_word && !text.contains(['|', ':', '{', '=', '-']),
    }
}

/// A word of a sentence that goes on: "the --password flag is".
fn is_sentence(value: &Value<'_>) -> bool {
    !value.is_quoted()
        && lists(
            "flag option argument parameter switch instead when with from that",
            value.text,
        )
}

/// What a sentence about passwords mentions: `wrong!`, `(optional)`, `#1234`, `ERR_401`.
fn is_mentioned(value: &Value<'_>) -> bool {
    let text = value.text;
    let has_inner_symbol = text
        .trim_matches(|c: char| !c.is_alphanumeric())
        .contains(['@', '$', '#', '!', '%', '^']);
    let is_constant = text.contains(['_', '-']) && !text.contains(char::is_lowercase);
    let is_function = !value.is_string()
        && text.starts_with(char::is_lowercase)
        && names::has_stem(text)
        && pieces(text).count() > 1
        && shapes::digit_run(text) == 1
        && text.ends_with(|c: char| c.is_ascii_digit());
    is_constant
        || is_function
        || text.starts_with(['(', '#', '[', '<'])
        || text.contains(['=', '(', '/'])
        || !(has_digit(text) || has_inner_symbol)
}
