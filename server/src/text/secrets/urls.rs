//! Secrets inside an address: its password, or the path of a webhook.

use super::shapes::{self, Shape};
use super::{JUDGED_BYTES, Span, has_digit, head, is_in_word, span_of, split_run};

/// The end of a host, and the path that comes before the secret.
const WEBHOOKS: [(&str, &str); 8] = [
    ("hooks.slack.com", "/services/"),
    ("hooks.slack.com", "/workflows/"),
    ("hooks.slack.com", "/triggers/"),
    ("discord.com", "/api/webhooks/"),
    ("discordapp.com", "/api/webhooks/"),
    ("office.com", "/webhookb2/"),
    ("office.com", "/webhook/"),
    ("hooks.zapier.com", "/hooks/catch/"),
];

/// The secret that follows a word which ends in a colon or a slash.
pub(super) fn after(text: &str, word: Span) -> Option<Span> {
    let (word, after) = (
        &text[word.clone()],
        head(&text[word.end..], 2 * JUDGED_BYTES),
    );
    let secret = if let Some(address) = after.strip_prefix("://") {
        password(address)
    } else if let Some(rest) = after.strip_prefix(':') {
        without_scheme(word, rest)
    } else {
        webhook(word, after)
    };
    Some(span_of(
        text,
        secret.filter(|secret| !shapes::stands_for_password(secret))?,
    ))
}

fn authority(address: &str) -> &str {
    split_run(address, |c| c.is_ascii_graphic() && !"/\"'`\\".contains(c)).0
}

fn password(address: &str) -> Option<&str> {
    let (login, _) = authority(address).rsplit_once('@').or_else(|| {
        // What follows the colon is no port, so it is a password with a slash in it.
        let (_, port) = authority(address).split_once(':')?;
        let is_port = port.chars().all(|c| c.is_ascii_digit()) || port.contains(['$', '{', '<']);
        let (whole, _) = split_run(address, |c| c.is_ascii_graphic() && !"\"'`\\".contains(c));
        whole.split_once('@').filter(|_| !is_port)
    })?;
    let is_generated = |user: &str| shapes::of(user) == Shape::Generated && user.len() >= 20;
    match login.split_once(':') {
        Some((user, "" | "x-oauth-basic")) => is_generated(user).then_some(user),
        Some((user, password)) => (!user.starts_with('[')).then_some(password),
        None => is_generated(login).then_some(login),
    }
}

fn without_scheme<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    // A Telegram bot's token follows its number.
    if rest.starts_with("AA") && word.ends_with(|c: char| c.is_ascii_digit()) && word.len() >= 8 {
        return Some(split_run(rest, is_in_word).0.trim_end_matches('.'))
            .filter(|token| token.len() >= 30);
    }
    if word == "thin" {
        let (login, _) = split_run(rest, |c| c.is_ascii_graphic())
            .0
            .split_once('@')?;
        return Some(login.split_once('/')?.1);
    }
    // A line of `.pgpass` goes on with the database, the user and the password.
    if word == "5432" {
        let (line, _) = split_run(rest, |c| c.is_ascii_graphic() && !"\"'`".contains(c));
        return line.splitn(3, ':').nth(2);
    }
    // Go's MySQL driver.
    let (password, host) = authority(rest).rsplit_once('@')?;
    (host.starts_with("tcp(") || host.starts_with("unix(")).then_some(password)
}

fn webhook<'a>(host: &str, path: &'a str) -> Option<&'a str> {
    let rest = WEBHOOKS
        .iter()
        .find_map(|(known, start)| path.strip_prefix(start).filter(|_| host.ends_with(known)))?;
    let (secret, _) = split_run(rest, |c| c.is_ascii_alphanumeric() || "_-/@".contains(c));
    (secret.len() >= 14 && has_digit(secret) && !secret.ends_with("XXXX")).then_some(secret)
}
