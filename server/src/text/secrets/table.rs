//! Looking up every word of a text, nearly always in vain.

use super::lists;

const SLOTS: usize = 1024;

/// Lists of words, each list with a meaning. It is built at compile time, and a word's last three
/// letters rule most words out at once.
pub(super) struct Table<T: 'static> {
    rows: &'static [(&'static str, T)],
    /// For each ending, a bit for every row that has it.
    endings: [u32; SLOTS],
}

impl<T: Copy> Table<T> {
    pub const fn new(rows: &'static [(&'static str, T)]) -> Self {
        let (mut endings, mut row) = ([0; SLOTS], 0);
        while row < rows.len() {
            let (list, mut start, mut end) = (rows[row].0.as_bytes(), 0, 0);
            while end <= list.len() {
                if end == list.len() || list[end] == b' ' {
                    let slot = slot(list.split_at(end).0.split_at(start).1);
                    endings[slot] |= 1 << row;
                    start = end + 1;
                }
                end += 1;
            }
            row += 1;
        }
        Self { rows, endings }
    }

    /// Whether the word ends as a listed one might.
    pub fn has_ending_of(&self, word: &str) -> bool {
        self.endings[slot(word.as_bytes())] != 0
    }

    /// In any letter case.
    pub fn get(&self, word: &str) -> Option<T> {
        let mut rows = self.endings[slot(word.as_bytes())];
        while rows != 0 {
            let (list, meaning) = self.rows[rows.trailing_zeros() as usize];
            if lists(list, word) {
                return Some(meaning);
            }
            rows &= rows - 1;
        }
        None
    }
}

const fn slot(word: &[u8]) -> usize {
    let [a, b, c] = match *word {
        [.., a, b, c] => [a, b, c],
        [b, c] => [0, b, c],
        _ => [0; 3],
    };
    // The low five bits of a letter are the same in both cases.
    ((a & 31) as usize * 677 + (b & 31) as usize * 29 + (c & 31) as usize) % SLOTS
}
