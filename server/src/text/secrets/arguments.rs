//! Secrets known by their position: in a call that logs in or signs, and in SQL.

use super::assignments::looks_secret;
use super::names::{self, Kind};
use super::shapes::{self, Shape};
use super::table::Table;
use super::values::Value;
use super::{Span, around, head, is_in_word, lists, pieces, span_of, split_run, strip_any, tail};

/// The last word in the name of a call that takes a user and then a password.
const LOGIN_CALLS: &str = "login signin auth authenticate authentication credential credentials \
    connect connection pdo mysqli basic bind hmac user superuser twilio";
const MAX_ARGUMENTS: usize = 24;
const MAX_ROWS: usize = 100;

/// `arguments` follows the bracket after `callee`.
pub(super) fn in_call<'a>(callee: &str, arguments: &'a str) -> Option<&'a str> {
    if strip_any(callee, &["jwt."]).is_some() {
        return signing_key(arguments);
    }
    lists(LOGIN_CALLS, pieces(tail(callee, 24)).last()?).then(|| password_argument(arguments))?
}

#[derive(Clone, Copy)]
pub(super) enum Statement {
    Identified,
    Insert,
}

pub(super) static SQL: Table<Statement> = Table::new(&[
    ("identified", Statement::Identified),
    ("insert", Statement::Insert),
]);

pub(super) fn in_sql(text: &str, word: &str, spans: &mut Vec<Span>) {
    let mut found = Vec::new();
    match SQL.get(word) {
        Some(Statement::Identified) => found.extend(identified_by(around(text, word).1)),
        Some(Statement::Insert) => inserted(around(text, word).1, &mut found).unwrap_or_default(),
        None => return,
    }
    spans.extend(found.iter().map(|secret| span_of(text, secret)));
}

/// The values of a list whose bracket has opened, and the text after the one that closes it.
fn list(mut rest: &str) -> (Vec<Value<'_>>, Option<&str>) {
    let mut values = Vec::new();
    while values.len() < MAX_ARGUMENTS {
        rest = skip_space(rest);
        let mut value = Value::at(rest);
        if value.is_quoted() {
            rest = value.after();
        } else {
            let (plain, _) = split_run(head(rest, 60), |c| is_in_word(c) || "$?:".contains(c));
            (value, rest) = (Value::at(plain), &rest[plain.len()..]);
            for (opening, closing) in [('(', ')'), ('{', '}'), ('[', ']')] {
                if let Some(end) = rest
                    .strip_prefix(opening)
                    .and_then(|inside| head(inside, 80).find(closing))
                {
                    rest = &rest[end + 2..];
                }
            }
        }
        values.push(value);
        match skip_space(rest).strip_prefix(',') {
            Some(next) => rest = next,
            None => break,
        }
    }
    (values, skip_space(rest).strip_prefix(')'))
}

fn skip_space(text: &str) -> &str {
    &text[split_run(head(text, 80), char::is_whitespace).0.len()..]
}

fn password_argument(arguments: &str) -> Option<&str> {
    let (values, _) = list(arguments);
    let mut candidates = values
        .iter()
        .skip(1)
        .take(3)
        .filter(|value| value.is_string());
    let password = candidates.rfind(|value| {
        looks_secret(value, 6)
            && !value.text.contains(['=', '('])
            && value.text.matches('_').count() < 2
    })?;
    Some(password.whole())
}

/// `jwt.sign(claims, "key")`
fn signing_key(arguments: &str) -> Option<&str> {
    let key = *list(arguments).0.get(1)?;
    (key.is_string() && shapes::of(key.text) != Shape::Harmless).then(|| key.whole())
}

/// `IDENTIFIED BY 'value'`, also with a plugin's name before the `BY`.
fn identified_by(after: &str) -> Option<&str> {
    let plugin = strip_any(after, &[" with "])
        .map(|rest| &rest[split_run(head(rest, 40), is_in_word).0.len()..]);
    let value = Value::at(strip_any(plugin.unwrap_or(after), &[" by "])?);
    let is_sql = after.starts_with(" BY") || after.starts_with(" WITH");
    let is_statement = is_sql || (value.is_string() && value.after().starts_with(';'));
    let is_secret = match is_statement {
        true => shapes::of(value.text) != Shape::Harmless,
        false => value.is_string() && looks_secret(&value, 6),
    };
    is_secret.then(|| value.whole())
}

/// The values that an `INSERT` gives to columns with a secret's name.
fn inserted<'a>(after: &'a str, found: &mut Vec<&'a str>) -> Option<()> {
    let table = strip_any(after, &[" into "])?;
    let (columns, rest) = list(&table[head(table, 80).find('(')? + 1..]);
    let is_secret = |column: &Value<'_>| {
        let name = names::english(column.text, 0..column.text.len());
        name.is_some_and(|name| matches!(name.kind, Kind::Password | Kind::Token))
    };
    let mut rest = strip_any(skip_space(rest?), &["values"])?;
    for _ in 0..MAX_ROWS {
        let (row, after) = list(skip_space(rest).strip_prefix('(')?);
        let given = row.iter().zip(&columns).filter(|(value, column)| {
            value.is_string() && shapes::of(value.text) != Shape::Harmless && is_secret(column)
        });
        found.extend(given.map(|(value, _)| value.whole()));
        rest = after?.strip_prefix(',')?;
    }
    Some(())
}
