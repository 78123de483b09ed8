//! Knows words again without holding them, and takes the sentences that have them out of a text.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::invisible;

/// Of a word in Korean, Japanese or Chinese, this many characters are compared.
const COMPARED_CHARS: usize = 8;
const HASH_BYTES: usize = 16;

/// Part of the formats of the store, exports and sync, as is the way in which text is cut into words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forgotten {
    salt: String,
    /// A sentence goes if it has them all.
    words: Vec<Hashed>,
    /// A sentence goes if it is one of them.
    sentences: Vec<Hashed>,
}

/// The first is a quick checksum, which spares nearly every word the real hash.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Hashed(u8, String);

#[derive(Clone, Copy, PartialEq)]
enum Script {
    /// A word is matched whole.
    Spaced,
    /// Particles and endings follow a word with no space, and nouns are joined.
    Korean,
    /// A word may begin anywhere.
    Unspaced,
}

fn script(character: char) -> Option<Script> {
    Some(match character {
        _ if character.is_ascii() => return character.is_alphanumeric().then_some(Script::Spaced),
        '\u{1100}'..='\u{11ff}' | '\u{3131}'..='\u{318e}' | '가'..='힣' => Script::Korean,
        _ if !character.is_alphanumeric() && !is_combining_mark(character) => return None,
        '\u{e00}'..='\u{eff}' | '\u{3005}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => {
            Script::Unspaced
        }
        _ => Script::Spaced,
    })
}

/// The runs of letters and digits of one script, composed and in lower case.
fn words(mut text: &str) -> impl Iterator<Item = (Script, Cow<'_, str>)> {
    std::iter::from_fn(move || {
        let mut characters = text.char_indices();
        let (start, kind) = characters.find_map(|(at, it)| Some((at, script(it)?)))?;
        let end = characters.find(|(_, it)| script(*it) != Some(kind));
        let end = end.map_or(text.len(), |(at, _)| at);
        let word = &text[start..end];
        text = &text[end..];
        let is_plain = |it: char| matches!(it, 'a'..='z' | '0'..='9' | '가'..='힣');
        Some(match word.chars().all(is_plain) {
            true => (kind, Cow::Borrowed(word)),
            false if word.is_ascii() => (kind, word.to_ascii_lowercase().into()),
            false => (kind, word.nfkc().flat_map(char::to_lowercase).collect()),
        })
    })
}

/// As [`super::sentences`] cuts them, but a long one stays whole.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for line in text.lines() {
        let (mut start, mut end) = (0, 0);
        for part in super::sentences::in_line(line) {
            end += part.len();
            if end == line.len() || !part.ends_with([' ', '、', '，']) {
                found.push(line[start..end].trim());
                start = end;
            }
        }
    }
    found
}

/// A sentence without its signs, case and spacing.
pub fn plain(sentence: &str) -> String {
    Vec::from_iter(words(sentence).map(|(_, word)| word)).join(" ")
}

/// `AcmeInvoice` as two words. None if it has no such name.
fn with_humps_parted(text: &str) -> Option<String> {
    let is_hump = |at: &usize| {
        text.as_bytes()[at - 1].is_ascii_lowercase() && text.as_bytes()[*at].is_ascii_uppercase()
    };
    let (mut parted, mut start) = (String::new(), 0);
    for hump in (1..text.len()).filter(is_hump) {
        parted.extend([&text[start..hump], " "]);
        start = hump;
    }
    (start > 0).then(|| parted + &text[start..])
}

fn beginnings(word: &str) -> impl Iterator<Item = &str> {
    let ends = word.char_indices().map(|(at, it)| at + it.len_utf8());
    ends.take(COMPARED_CHARS).map(|end| &word[..end])
}

impl Forgotten {
    pub fn new(wanted: &str) -> Self {
        let mut new = Self {
            salt: uuid::Uuid::new_v4().simple().to_string(),
            words: Vec::new(),
            sentences: Vec::new(),
        };
        for (script, word) in words(&invisible::removed(wanted, "")) {
            let characters = Vec::from_iter(word.chars());
            let parts = characters.chunks(match script {
                Script::Spaced => usize::MAX,
                _ => COMPARED_CHARS,
            });
            for part in parts.take(if script == Script::Korean {
                1
            } else {
                usize::MAX
            }) {
                new.words.push(new.hashed(&String::from_iter(part)));
            }
        }
        new.words.sort();
        new.words.dedup();
        new
    }

    /// Each sentence of `text` goes too, wherever it stands word for word.
    pub fn add_sentences(&mut self, text: &str) {
        for sentence in sentences(text).into_iter().map(plain) {
            let hashed = self.hashed(&sentence);
            if !sentence.is_empty() && !self.sentences.contains(&hashed) {
                self.sentences.push(hashed);
            }
        }
    }

    /// How many words and sentences it knows.
    pub fn count(&self) -> usize {
        self.words.len() + self.sentences.len()
    }

    fn checksum(&self, word: &str) -> u8 {
        let bytes = self.salt.bytes().take(4).chain(word.bytes());
        let step = |sum: u32, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        bytes.fold(0x811c_9dc5, step).to_be_bytes()[1]
    }

    fn hashed(&self, word: &str) -> Hashed {
        let hash = Sha256::new().chain_update(&self.salt).chain_update(word);
        let hash = hash.finalize().into_iter().take(HASH_BYTES);
        let hex = hash.map(|byte| format!("{byte:02x}")).collect();
        Hashed(self.checksum(word), hex)
    }

    fn position(&self, among: &[Hashed], word: &str) -> Option<usize> {
        let checksum = self.checksum(word);
        let may_be_there = among.iter().any(|known| known.0 == checksum);
        let hashed = may_be_there.then(|| self.hashed(word))?;
        among.iter().position(|known| *known == hashed)
    }

    fn has_all_words(&self, text: &str) -> bool {
        let mut found = vec![false; self.words.len()];
        let mut look_up = |word: &str| {
            if let Some(index) = self.position(&self.words, word) {
                found[index] = true;
            }
        };
        let text = invisible::removed(text, "");
        let parted = with_humps_parted(&text).unwrap_or_default();
        for (script, word) in words(&text).chain(words(&parted)) {
            match script {
                Script::Spaced => look_up(&word),
                Script::Korean | Script::Unspaced => (word.char_indices())
                    .flat_map(|(at, _)| beginnings(&word[at..]))
                    .for_each(&mut look_up),
            }
        }
        !found.is_empty() && !found.contains(&false)
    }

    fn is_in(&self, sentence: &str) -> bool {
        self.has_all_words(sentence)
            || (!self.sentences.is_empty()
                && self.position(&self.sentences, &plain(sentence)).is_some())
    }

    pub fn is_in_text(&self, text: &str) -> bool {
        sentences(text).iter().any(|sentence| self.is_in(sentence))
    }

    /// Returns the sentences that went. A text that is left with signs alone becomes empty.
    pub fn remove_from(&self, text: &mut String) -> Vec<String> {
        let mut removed = Vec::new();
        // Closing a gap can join two sentences into one that has all the words.
        while !self.sentences.is_empty() || self.has_all_words(text) {
            let (before, mut kept, mut done) = (removed.len(), String::new(), 0);
            for sentence in sentences(text).into_iter().filter(|it| self.is_in(it)) {
                let start = sentence.as_ptr().addr() - text.as_ptr().addr();
                kept += &text[done.min(start)..start];
                let mut rest = text[start + sentence.len()..].trim_start_matches([' ', '\t', '\r']);
                let line = kept.rfind('\n').map_or(0, |at| at + 1);
                if rest.is_empty() || rest.starts_with('\n') {
                    kept.truncate(kept.trim_end_matches(' ').len());
                    // So does a line that had nothing else but its bullet.
                    if !kept[line..].contains(char::is_alphabetic) {
                        kept.truncate(line);
                        rest = rest.strip_prefix('\n').unwrap_or(rest);
                    }
                }
                done = text.len() - rest.len();
                removed.push(sentence.to_owned());
            }
            if removed.len() == before {
                break;
            }
            *text = (kept + &text[done..]).trim().to_owned();
            if !text.contains(char::is_alphanumeric) {
                text.clear();
            }
        }
        removed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_goes_if_it_has_all_the_words() {
        let decomposed: String = "김철수가 왔다. Café 좋다.".nfd().collect();
        for (wanted, text, kept) in [
            ("acme", "Fix it. It is for ACME's shop. Go.", "Fix it. Go."),
            ("acme", "Acmeville is a town.", "Acmeville is a town."),
            (
                "acme deal",
                "Acme is big. The deal is off.",
                "Acme is big. The deal is off.",
            ),
            ("deal acme", "One\n- the Acme deal\n- two", "One\n- two"),
            (
                "bob@corp.com",
                "Mail bob@corp.com now. Ask Bob.",
                "Ask Bob.",
            ),
            (
                "acme",
                "Run:\n```\nexport ACME_KEY=1\nls\n```",
                "Run:\n```\nls\n```",
            ),
            ("acme", "Acme는 고객이다. 고쳐 줘.", "고쳐 줘."),
            ("김철수", "김철수에게 보내. 김철이 왔다.", "김철이 왔다."),
            (
                "김철수",
                &decomposed,
                &decomposed[decomposed.find('C').unwrap()..],
            ),
            ("CAFÉ", &decomposed, decomposed.split(" C").next().unwrap()),
            ("田中", "これは田中さんの件です。直して。", "直して。"),
            ("acme", "**Acme**", ""),
            ("acme", "See AcmeInvoice. Ask Ac\u{200b}me. Go.", "Go."),
            ("한빛", "주식회사한빛 건이다. 고쳐 줘.", "고쳐 줘."),
            (
                "acme deal",
                &format!("Acme{} deal. Go.", ", and".repeat(99)),
                "Go.",
            ),
            ("?!", "What?!", "What?!"),
        ] {
            let (forgotten, mut text) = (Forgotten::new(wanted), text.to_owned());
            forgotten.remove_from(&mut text);
            assert_eq!(text, kept, "{wanted}");
        }
    }

    #[test]
    fn a_whole_sentence_is_known_only_word_for_word() {
        let mut forgotten = Forgotten::new("");
        forgotten.add_sentences("Pay Dana. Thanks!");
        let mut text = "pay  DANA! Pay Dana twice. Thanks for that.".to_owned();
        assert_eq!(forgotten.remove_from(&mut text), ["pay  DANA!"]);
        assert_eq!(text, "Pay Dana twice. Thanks for that.");
    }

    #[test]
    fn the_same_words_are_never_stored_alike() {
        let [one, other] = ["acme"; 2].map(Forgotten::new);
        assert_ne!(one.words[0].1, other.words[0].1);
    }
}
