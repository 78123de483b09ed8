//! Word lists as a hash table that the compiler builds, so that a hook parses nothing. A list is a
//! `[class]` line and then phrases, parted by commas or line ends.

/// A set of word classes, a bit for each.
pub type Classes = u64;

macro_rules! classes {
    ($($name:ident)*) => {
        const CLASS_NAMES: &[&str] = &[$(stringify!($name)),*];
        $(pub const $name: $crate::text::word_table::Classes =
            $crate::text::word_table::class_named(CLASS_NAMES, stringify!($name).as_bytes());)*
    };
}
pub(crate) use classes;

/// A phrase's FNV-1a hash, without its case, spaces and apostrophes, all of which people vary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key(u64);

impl Key {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    pub fn of(phrase: &str) -> Self {
        Self::EMPTY.then(phrase)
    }

    /// The key of this phrase followed by `text`.
    pub fn then(self, text: &str) -> Self {
        text.chars().fold(self, Self::then_letter)
    }

    pub fn then_letter(self, letter: char) -> Self {
        match letter {
            '’' => self,
            _ => letter
                .encode_utf8(&mut [0; 4])
                .bytes()
                .fold(self, Self::with),
        }
    }

    const fn with(self, byte: u8) -> Self {
        match byte {
            b' ' | b'\'' | b'-' | b'\r' | b'\n' => self,
            _ => Self((self.0 ^ byte.to_ascii_lowercase() as u64).wrapping_mul(0x100_0000_01b3)),
        }
    }
}

pub struct Table<const SLOTS: usize> {
    keys: [u64; SLOTS],
    classes: [Classes; SLOTS],
    /// A bit for the key of each start of a phrase.
    starts: [u32; SLOTS],
}

impl<const SLOTS: usize> Table<SLOTS> {
    pub const EMPTY: Self = Self {
        keys: [0; SLOTS],
        classes: [0; SLOTS],
        starts: [0; SLOTS],
    };

    pub fn classes_of(&self, key: Key) -> Classes {
        self.classes[self.slot(key)]
    }

    /// False only if no phrase starts so, which ends most searches at their first step.
    pub fn may_start(&self, key: Key) -> bool {
        let (index, bit) = Self::start_bit(key);
        self.starts[index] & bit != 0
    }

    const fn start_bit(key: Key) -> (usize, u32) {
        ((key.0 >> 29) as usize % SLOTS, 1 << ((key.0 >> 24) % 32))
    }

    const fn slot(&self, key: Key) -> usize {
        let mut slot = (key.0 >> 24) as usize % SLOTS;
        while self.keys[slot] != 0 && self.keys[slot] != key.0 {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    /// Adds a file's phrases, each under its heading's class or else all under `only`.
    pub const fn with(mut self, names: &[&str], file: &str, only: Option<Classes>) -> Self {
        let mut rest = file.as_bytes();
        let mut class = 0;
        while !rest.is_empty() {
            let mut length = 0;
            while length < rest.len() && rest[length] != b'\n' {
                length += 1;
            }
            let (line, after) = rest.split_at(length);
            match (line.trim_ascii(), only) {
                ([] | [b'#', ..], _) => {}
                ([b'[', .., b']'], Some(only)) => class = only,
                ([b'[', name @ .., b']'], None) => class = class_named(names, name),
                (phrases, _) => self.add_line(phrases, class),
            }
            rest = after.trim_ascii_start();
        }
        self
    }

    /// Adds phrases that are parted by commas.
    pub const fn with_class(mut self, class: Classes, phrases: &str) -> Self {
        self.add_line(phrases.as_bytes(), class);
        self
    }

    const fn add_line(&mut self, line: &[u8], class: Classes) {
        let mut key = Key::EMPTY;
        let mut at = 0;
        while at <= line.len() {
            if at < line.len() && line[at] != b',' {
                key = key.with(line[at]);
                let (index, bit) = Self::start_bit(key);
                self.starts[index] |= bit;
            } else if key.0 != Key::EMPTY.0 {
                let slot = self.slot(key);
                self.keys[slot] = key.0;
                self.classes[slot] |= class;
                key = Key::EMPTY;
            }
            at += 1;
        }
    }
}

pub const fn class_named(names: &[&str], name: &[u8]) -> Classes {
    let mut index = 0;
    while index < names.len() {
        if names[index].as_bytes().eq_ignore_ascii_case(name) {
            return 1 << index;
        }
        index += 1;
    }
    panic!("a word list has a heading that is no class");
}
