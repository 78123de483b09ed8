//! The values of cookies, in a header or on a command line.

use super::shapes::{self, Shape};
use super::{Span, head, is_in_word, lists, names, pieces, span_of, split_run};

const ATTRIBUTES: &str = "path domain expires max-age samesite";
const MAX_COOKIES: usize = 50;
const MAX_COOKIE_BYTES: usize = 4096;

pub(super) fn is_header(word: &str) -> bool {
    word.ends_with("ookie") || word.ends_with("OOKIE")
}

/// `after` follows the header's name.
pub(super) fn find(text: &str, after: &str, spans: &mut Vec<Span>) {
    let (link, _) = split_run(head(after, 12), |c| "\\\"']:=,> ".contains(c));
    find_in_pairs(text, &after[link.len()..], spans);
}

pub(super) fn find_in_pairs(text: &str, mut rest: &str, spans: &mut Vec<Span>) {
    for _ in 0..MAX_COOKIES {
        let (name, _) = split_run(head(rest, 80), is_in_word);
        // The next header's turn comes by itself.
        let Some(after) = rest[name.len()..]
            .strip_prefix('=')
            .filter(|_| !is_header(name))
        else {
            return;
        };
        let (value, _) = split_run(head(after, MAX_COOKIE_BYTES), |c| {
            c.is_ascii_graphic() && !";,\"'`\\".contains(c)
        });
        if is_secret(name, value) {
            spans.push(span_of(text, value));
        }
        match after[value.len()..].strip_prefix(';') {
            Some(next) => rest = next.strip_prefix(' ').unwrap_or(next),
            None => return,
        }
    }
}

fn is_secret(name: &str, value: &str) -> bool {
    let is_login = || {
        names::has_stem(name)
            || pieces(name).any(|piece| lists("session sessionid sess remember", piece))
    };
    !lists(ATTRIBUTES, name)
        && match shapes::of(head(value, super::JUDGED_BYTES)) {
            Shape::Generated => true,
            Shape::Chosen => value.len() >= 12 || (value.len() >= 6 && is_login()),
            Shape::Number | Shape::Word => value.len() >= 8 && is_login(),
            _ => false,
        }
}
