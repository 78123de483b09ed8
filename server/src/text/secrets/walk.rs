//! The one pass over a text, which offers each word to the rules.

use super::names::{self, Kind, Name};
use super::{
    BLANKS, MASK, Span, arguments, assignments, commands, cookies, is_in_word, logins, nearby,
    private_keys, provider_keys, span_of, urls,
};

/// No key that is known by its look alone is shorter.
const LONG_WORD: usize = 20;
/// How far after and before the mention of a secret a generated word is taken for that secret.
const REACH_AFTER: usize = 80;
const REACH_BEFORE: usize = 32;

const SMALL_LETTER: u8 = 1;
const OTHER: u8 = 2;
/// What each byte is in a word, or 0 if it ends one.
const CLASSES: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0_u8);
    while byte.is_ascii() {
        if is_in_word(byte as char) {
            table[byte as usize] = if byte.is_ascii_lowercase() {
                SMALL_LETTER
            } else {
                OTHER
            };
        }
        byte += 1;
    }
    table
};

struct Walk<'a> {
    text: &'a str,
    spans: Vec<Span>,
    /// Where the last mention of a secret ended, and of what kind it was.
    mention: Option<(usize, Kind)>,
    last_long_word: Option<usize>,
}

pub(super) fn find(text: &str) -> Vec<Span> {
    let mut walk = Walk {
        text,
        spans: Vec::new(),
        mention: None,
        last_long_word: None,
    };
    let (bytes, mut position) = (text.as_bytes(), 0);
    while let Some(&byte) = bytes.get(position) {
        position = if CLASSES[usize::from(byte)] != 0 {
            let (mut end, mut classes) = (position + 1, 0);
            while let Some(class @ 1..) = bytes.get(end).map(|byte| CLASSES[usize::from(*byte)]) {
                classes |= class;
                end += 1;
            }
            // In JSON and in logs, an escaped line break or tab is glued to the next word.
            let is_escape = position > 0
                && bytes[position - 1] == b'\\'
                && matches!(byte, b'n' | b't')
                && classes != 0;
            let word = position + usize::from(is_escape)..end;
            let is_plain = classes & OTHER == 0
                && word.len() < LONG_WORD
                && !matches!(bytes.get(end), Some(b':' | b'/' | b'(' | b']'));
            if is_plain && !could_start_a_rule(&text[word.clone()]) {
                end
            } else {
                walk.word(word)
            }
        } else if byte >= 0xE0 {
            walk.korean(position)
        } else {
            position + 1
        };
    }
    walk.spans
}

/// Rules out most words of prose at little cost.
fn could_start_a_rule(word: &str) -> bool {
    names::STEMS.has_ending_of(word)
        || commands::PROGRAMS.has_ending_of(word)
        || logins::CUES.has_ending_of(word)
        || arguments::SQL.has_ending_of(word)
        || cookies::is_header(word)
}

impl Walk<'_> {
    /// Returns where to go on.
    fn word(&mut self, at: Span) -> usize {
        let text = self.text;
        let (word, after) = (&text[at.clone()], &text[at.end..]);
        if word.len() >= LONG_WORD
            && let Some(end) = self.long_word(at.clone())
        {
            return end;
        }
        if word == &MASK[1..MASK.len() - 1] {
            // It counts as the secret that it was, so that masking again finds nothing new.
            self.last_long_word = None;
            self.mention = self.mention_before(at.start).map(|kind| (at.end + 1, kind));
        }
        if let Some(key) = private_keys::at(text, at.clone()) {
            return self.take(key).max(at.end);
        }
        let spans = &mut self.spans;
        let in_call = |arguments| Some(span_of(text, arguments::in_call(word, arguments)?));
        match after.as_bytes() {
            [b':' | b'/', ..] => spans.extend(urls::after(text, at.clone())),
            [b'(', ..] => spans.extend(in_call(&after[1..])),
            [b'=', b'(', ..] => spans.extend(in_call(&after[2..])),
            [b' ', b'=', b' ', b'(', ..] => spans.extend(in_call(&after[4..])),
            _ => {}
        }
        commands::find(text, word, spans);
        logins::english(text, word, spans);
        arguments::in_sql(text, word, spans);
        if cookies::is_header(word) {
            cookies::find(text, after, spans);
        }
        names::english(text, at.clone()).map_or(at.end, |name| self.name(&name).max(at.end))
    }

    fn korean(&mut self, start: usize) -> usize {
        logins::korean(self.text, start, &mut self.spans);
        names::korean(self.text, start).map_or(start + 1, |name| self.name(&name))
    }

    fn name(&mut self, name: &Name<'_>) -> usize {
        let at = span_of(self.text, name.word);
        let is_prose = name.before.ends_with(BLANKS) && name.kind != Kind::Vague;
        if let Some(start) = self.last_long_word.take().filter(|_| is_prose) {
            let is_near = |word: &Span| {
                let between = self.text.get(word.end..at.start);
                between.is_some_and(|words| {
                    words.len() <= REACH_BEFORE && !words.contains(['\n', '.', ','])
                })
            };
            self.spans
                .extend(nearby::key(self.text, start, name.kind).filter(is_near));
        }
        if name.is_mention && name.kind != Kind::Token && name.kind != Kind::Vague {
            nearby::passwords(self.text, at.clone(), &mut self.spans);
        }
        self.mention = name.is_mention.then_some((at.end, name.kind));
        assignments::value_of(self.text, name).map_or(at.end, |value| self.take(value).max(at.end))
    }

    fn long_word(&mut self, at: Span) -> Option<usize> {
        let by_mention = || nearby::key(self.text, at.start, self.mention_before(at.start)?);
        let found = provider_keys::within(self.text, at.clone()).or_else(by_mention);
        self.last_long_word = found.is_none().then_some(at.start);
        found.map(|secret| self.take(secret))
    }

    fn mention_before(&self, position: usize) -> Option<Kind> {
        let (end, kind) = self.mention?;
        (position <= end + REACH_AFTER).then_some(kind)
    }

    fn take(&mut self, secret: Span) -> usize {
        let end = secret.end;
        self.mention = self.mention_before(secret.start).map(|kind| (end, kind));
        self.spans.push(secret);
        end
    }
}
