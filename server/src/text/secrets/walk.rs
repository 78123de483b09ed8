//! The one pass over a text, which offers each word to the rules.

use super::names::{Name, SecretKind};
use super::value::Value;
use super::verdict::Candidate;
use super::{
    JUDGED_BYTES, MASK, Span, head, is_in_word, is_listed, keys, last_word, leading, pieces,
    places, span_of, tail,
};

/// No key that is known by its look alone is shorter.
const LONG_WORD: usize = 20;
/// How far after and before the mention of a secret a generated word is taken for that secret.
const REACH_AFTER: usize = 80;
const REACH_BEFORE: usize = 32;
/// Korean has no spaces around these. They set off the rules that "login" does.
const KOREAN_LOGINS: [&str; 5] = ["계정", "로그인", "접속", "비번", "비밀번호"];

#[derive(Default)]
struct Walk<'a> {
    text: &'a str,
    spans: Vec<Span>,
    /// Where the last mention of a secret ended, and of what kind it was.
    mention: Option<(usize, SecretKind)>,
    last_long_word: Option<usize>,
}

pub fn find(text: &str) -> Vec<Span> {
    let mut walk = Walk {
        text,
        ..Walk::default()
    };
    let starts_something = |c| is_in_word(c) || "계로접비암패토시인키".contains(c);
    let mut position = 0;
    while let Some(skipped) = text[position..].find(starts_something) {
        let (before, rest) = text.split_at(position + skipped);
        position = match leading(rest, is_in_word) {
            "" => walk.korean(rest),
            // In JSON and in logs, an escaped line break or tab is glued to the next word.
            word if before.ends_with('\\') && word.starts_with(['n', 't']) => walk.word(&word[1..]),
            word => walk.word(word),
        };
    }
    walk.spans
}

/// The steps return where to go on.
impl<'a> Walk<'a> {
    fn word(&mut self, word: &'a str) -> usize {
        let (text, at) = (self.text, span_of(self.text, word));
        if word.len() >= LONG_WORD {
            let key = keys::within(text, word).map(|key| span_of(text, key));
            let key = key.or_else(|| self.generated(at.start, self.mention_before(at.start)?));
            self.last_long_word = key.is_none().then_some(at.start);
            if let Some(key) = key {
                return self.take(key);
            }
        }
        if word == &MASK[1..MASK.len() - 1] {
            // It counts as the secret that it was, so that masking again finds nothing new.
            self.last_long_word = None;
            self.mention = self.mention_before(at.start).map(|kind| (at.end + 1, kind));
        }
        let after = &text[at.end..];
        places::find(text, word, "", word, &mut self.spans);
        if after.starts_with(':') && !after.starts_with(": ") {
            places::find(text, word, "", ":", &mut self.spans);
        }
        if let Some(last) = pieces(tail(word, 24)).last() {
            places::find(text, word, "*", last, &mut self.spans);
        }
        Name::english(text, word).map_or(at.end, |name| self.name(&name).max(at.end))
    }

    fn korean(&mut self, rest: &'a str) -> usize {
        if let Some(cue) = KOREAN_LOGINS.iter().find(|cue| rest.starts_with(*cue)) {
            places::find(self.text, &rest[..cue.len()], "", "login", &mut self.spans);
        }
        let next = self.text.len() - rest.len() + '가'.len_utf8();
        Name::korean(self.text, rest).map_or(next, |name| self.name(&name))
    }

    fn name(&mut self, name: &Name<'_>) -> usize {
        let (text, at) = (self.text, span_of(self.text, name.word));
        let is_prose = text[..at.start].ends_with([' ', '\t']) && name.kind != "vague";
        if let Some(start) = self.last_long_word.take().filter(|_| is_prose) {
            let is_near = |between: &str| {
                between.len() <= REACH_BEFORE && !between.contains(['\n', '.', ','])
            };
            let key = self.generated(start, name.kind);
            self.spans
                .extend(key.filter(|key| text.get(key.end..at.start).is_some_and(is_near)));
        }
        if name.is_mention && !matches!(name.kind, "token" | "vague") {
            self.spans.extend(places::passwords_near(text, name.word));
        }
        self.mention = name.is_mention.then_some((at.end, name.kind));
        name.secret(text)
            .map_or(at.end, |secret| self.take(secret).max(at.end))
    }

    /// The word that starts here, if it is generated and is not called something else.
    fn generated(&self, start: usize, mention: SecretKind) -> Option<Span> {
        let (before, rest) = self.text.split_at(start);
        let word =
            |rest| leading(rest, |c| is_in_word(c) || "+/=~".contains(c)).trim_end_matches('.');
        let judged = word(head(rest, JUDGED_BYTES));
        let label = last_word(tail(before, 24).trim_end_matches(|c: char| !c.is_alphabetic()));
        let prefix = judged
            .split_once(['_', '-'])
            .and_then(|(prefix, _)| pieces(prefix).next());
        let mut labels = [Some(label), pieces(label).last(), prefix]
            .into_iter()
            .flatten();
        let conditions = if mention == "vague" {
            "near-vague-key"
        } else {
            "near-key"
        };
        let is_key = !labels.any(|label| is_listed("identifier", label))
            && Candidate::new(Value::exactly(self.text, judged)).meets(conditions);
        is_key.then(|| span_of(self.text, word(rest)))
    }

    fn mention_before(&self, position: usize) -> Option<SecretKind> {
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
