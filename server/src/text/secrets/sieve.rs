//! Rules out nearly every word of a text without a table being read.

const SLOTS: usize = 1 << 14;

/// The hashes of a table's words, worked out at compile time.
pub struct Sieve([bool; SLOTS]);

impl Sieve {
    /// Of the headings, or else of all the lines that are no comments.
    pub const fn of(table: &str, only_headings: bool) -> Self {
        let (mut slots, mut rest, mut counts) = ([false; SLOTS], table.as_bytes(), false);
        while let [before, after @ ..] = rest {
            if let [b'\n', first, ..] = rest {
                counts = *first == b'[' || !only_headings && *first != b'#';
            }
            if counts && matches!(before, b'[' | b' ' | b'*') {
                slots[slot(after)] = true;
            }
            rest = after;
        }
        Self(slots)
    }

    /// In any letter case.
    pub fn may_have(&self, word: &str) -> bool {
        self.0[slot(word.as_bytes())]
    }
}

/// Of the word that the text starts with.
const fn slot(mut text: &[u8]) -> usize {
    let mut hash = 0_usize;
    while let [byte, rest @ ..] = text
        && !matches!(byte, b' ' | b']' | b'\n')
    {
        hash = hash.wrapping_mul(131) ^ byte.to_ascii_lowercase() as usize;
        text = rest;
    }
    hash % SLOTS
}
