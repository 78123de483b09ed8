//! What a prompt adds to its request to go on.

use std::borrow::Cow;
use std::ops::Range;

use super::lexicon::JOINER;
use super::roles::Role;
use super::verdict::Clause;

/// The stretches of the prompt that add something, as they were written.
pub fn of(text: &str, clauses: &[Clause], unread: Option<&str>) -> Option<String> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    let mut has_asked = false;
    for (at, clause) in clauses.iter().enumerate() {
        let added = clause.added();
        let Some(last) = added.last() else {
            // What follows the request is kept in one piece, since it may be pasted text.
            if matches!(clause.role, Role::GoOn(_)) && !std::mem::replace(&mut has_asked, true) {
                is_open = false;
            }
            continue;
        };
        let end = clauses
            .get(at + 1)
            .map_or(text.len(), |next| next.terms[0].span.start);
        match stretches.last_mut().filter(|_| is_open) {
            Some(stretch) => stretch.end = end,
            None => {
                let first = added.iter().find(|term| !term.is(JOINER));
                stretches.push(first.unwrap_or(last).span.start..end);
            }
        }
        is_open = true;
    }
    let mut parts: Vec<Cow<str>> = stretches
        .into_iter()
        .map(|stretch| text[stretch].into())
        .collect();
    if let (Some(last), Some(unread)) = (parts.last_mut(), unread) {
        last.to_mut().push_str(unread);
    }
    parts
        .iter()
        .map(|part| without_loose_marks(part).to_owned())
        .reduce(|said, more| {
            let is_closed = said.ends_with(['.', '!', '?', ':']);
            format!("{said}{} {more}", if is_closed { "" } else { ";" })
        })
}

/// Drops the comma or bracket that led to the next clause.
fn without_loose_marks(text: &str) -> &str {
    let text = text.trim_end_matches([' ', '\t', '\r', '\n', ',', ';', '(', '-', '–', '—']);
    match text.strip_suffix(')') {
        Some(inside) if !inside.contains('(') => inside,
        _ => text,
    }
}
