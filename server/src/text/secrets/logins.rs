//! A password that comes with a user's name or with talk of logging in, and has no name of its own.

use super::assignments::looks_secret;
use super::table::Table;
use super::values::Value;
use super::{BLANKS, Span, head, is_in_word, lists, nearby, shapes, span_of, split_run, strip_any};

const KOREAN: [&str; 5] = ["계정", "로그인", "접속", "비번", "비밀번호"];

#[derive(Clone, Copy)]
pub(super) enum Cue {
    User,
    Login,
    /// Only after one of these: "log in", "id/pw".
    After(&'static [&'static str]),
}

pub(super) static CUES: Table<Cue> = Table::new(&[
    ("root admin sa postgres", Cue::User),
    (
        "login credentials creds account ssh wifi wifi.begin bcrypt.hash bcrypt.hashSync bcrypt.hashpw",
        Cue::Login,
    ),
    ("in", Cue::After(&["og ", "ign "])),
    ("pw password", Cue::After(&["/"])),
]);

pub(super) fn english(text: &str, word: &str, spans: &mut Vec<Span>) {
    let Some(cue) = CUES.get(word) else {
        return;
    };
    let at = span_of(text, word);
    match cue {
        Cue::User => {
            let password = next_string(&text[at.end..]).or_else(|| after_user(&text[at.start..]));
            spans.extend(password.map(|password| span_of(text, password)));
        }
        Cue::After(starts) if !starts.iter().any(|start| text[..at.start].ends_with(start)) => {}
        Cue::Login | Cue::After(_) => near(text, at, spans),
    }
}

pub(super) fn korean(text: &str, start: usize, spans: &mut Vec<Span>) {
    let rest = &text[start..];
    if rest.starts_with(['계', '로', '접', '비'])
        && let Some(word) = KOREAN.iter().find(|word| rest.starts_with(*word))
    {
        near(text, start..start + word.len(), spans);
    }
}

fn near(text: &str, word: Span, spans: &mut Vec<Span>) {
    spans.extend(after_user(&text[word.end..]).map(|password| span_of(text, password)));
    nearby::passwords(text, word, spans);
}

/// `"root", "hunter22"`
fn next_string(after: &str) -> Option<&str> {
    let value = Value::at(strip_any(after, &["\", ", "', ", "\",", "',"])?);
    let is_role = value.text.chars().all(char::is_alphanumeric)
        && shapes::digit_run(value.text) == 1
        && value.text.ends_with(char::is_numeric);
    (value.is_string()
        && looks_secret(&value, 6)
        && !is_role
        && !value.text.contains(['=', '/', '@']))
    .then(|| value.whole())
}

/// "login with admin / hunter22", "credentials: admin:hunter22"
fn after_user(after: &str) -> Option<&str> {
    let mut rest = head(after, 120);
    for _ in 0..4 {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii() || " :=`\"'".contains(c));
        let (user, next) = split_run(rest, |c| is_in_word(c) || c == '@');
        let separated = next.trim_start_matches([' ', '`']).strip_prefix(['/', ':']);
        if let Some(password) = separated.filter(|_| !user.is_empty() && !next.starts_with(": ")) {
            let value = Value::at(password.trim_start_matches(BLANKS));
            let is_like_a_name = value.text.contains(['.', '_', '-'])
                || (!next.starts_with(' ')
                    && !value.text.contains("123")
                    && !value.text.contains(char::is_uppercase))
                || (next.starts_with('/') && shapes::digit_run(value.text) < 3);
            let is_path = is_like_a_name && !value.text.contains(['!', '@', '#', '$']);
            return (looks_secret(&value, 6) && !is_path && !value.text.contains('/'))
                .then_some(value.text);
        }
        if !lists("with as is are using use for to staging test admin", user) {
            return None;
        }
        rest = next;
    }
    None
}
