//! The word lists in `words/`, as a hash table that the compiler builds, so that a hook parses
//! nothing. A list is a `[class]` line and then phrases, parted by commas or line ends.

use std::sync::LazyLock;

use app::{AGENTS, Agent, AgentKind};

/// A set of word classes, a bit for each.
pub type Classes = u64;

macro_rules! classes {
    ($($name:ident)*) => {
        const CLASS_NAMES: &[&str] = &[$(stringify!($name)),*];
        $(pub const $name: Classes = class_named(stringify!($name).as_bytes());)*
    };
}

// The lists say what each class means.
classes! {
    GO_ON FINISH LOOSE ASSENT ONWARD STILL DO REST RESTART LATER
    LEAD ASK PLEA FILLER DETERMINER POINTING PLACE INDEFINITE RELATIVE FINITE JOINER LIMITER CONDITION NEGATION
    WORK JOB COMMON THING FOREIGN ASIDE
    AGENT ORDINARY OTHER TAKER UNFINISHED DID PRODUCT STOPPED QUOTA
    LOOK QUESTION ORIENT TASK PREPARE
    REQUEST LINK ENDING PARTICLE SUBJECT ATTACHED
}

const ENGLISH: &str = include_str!("words/english.txt");
const KOREAN: &str = include_str!("words/korean.txt");
const AGENT_SPELLINGS: &str = include_str!("words/agents.txt");
const MISTYPED: &str = include_str!("words/mistyped.txt");

const SLOTS: usize = 8192;

struct Table {
    keys: [u64; SLOTS],
    classes: [Classes; SLOTS],
}

static TABLE: Table = {
    let mut table = Table {
        keys: [0; SLOTS],
        classes: [0; SLOTS],
    };
    table.add(ENGLISH, None);
    table.add(KOREAN, None);
    table.add(AGENT_SPELLINGS, Some(AGENT));
    table
};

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
        if text.is_ascii() {
            return text.bytes().fold(self, Self::with);
        }
        text.split('’').flat_map(str::bytes).fold(self, Self::with)
    }

    const fn with(self, byte: u8) -> Self {
        match byte {
            b' ' | b'\'' | b'-' | b'\r' => self,
            _ => Self((self.0 ^ byte.to_ascii_lowercase() as u64).wrapping_mul(0x100_0000_01b3)),
        }
    }

    pub fn classes(self) -> Classes {
        TABLE.classes[TABLE.slot(self)]
    }
}

impl Table {
    const fn slot(&self, key: Key) -> usize {
        let mut slot = (key.0 >> 24) as usize % SLOTS;
        while self.keys[slot] != 0 && self.keys[slot] != key.0 {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    /// Adds a file's phrases, each under its heading's class or else all under `only`.
    const fn add(&mut self, file: &str, only: Option<Classes>) {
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
                ([b'[', name @ .., b']'], None) => class = class_named(name),
                (phrases, _) => self.add_line(phrases, class),
            }
            rest = after.trim_ascii_start();
        }
    }

    const fn add_line(&mut self, line: &[u8], class: Classes) {
        let mut key = Key::EMPTY;
        let mut at = 0;
        while at <= line.len() {
            if at < line.len() && line[at] != b',' {
                key = key.with(line[at]);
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

const fn class_named(name: &[u8]) -> Classes {
    let mut index = 0;
    while index < CLASS_NAMES.len() {
        if CLASS_NAMES[index].as_bytes().eq_ignore_ascii_case(name) {
            return 1 << index;
        }
        index += 1;
    }
    panic!("a word list has a heading that is no class");
}

/// The agent that a phrase of the class [`AGENT`] spells, if Relay has a row for it.
pub fn spelled_agent(key: Key) -> Option<AgentKind> {
    let mut alias = "";
    for line in lines(AGENT_SPELLINGS) {
        if let Some(heading) = line.strip_prefix('[') {
            alias = heading.trim_end_matches(']');
        } else if line.split(',').any(|spelling| Key::of(spelling) == key) {
            return Agent::by_alias(alias).map(|agent| agent.kind);
        }
    }
    None
}

/// The words that are recognised through a typo.
pub static OFTEN_MISTYPED: LazyLock<Vec<&str>> = LazyLock::new(|| {
    lines(MISTYPED)
        .flat_map(|line| line.split(',').map(str::trim))
        .collect()
});

/// The agent whose alias or name a phrase is, with or without "'s".
pub fn named_agent(key: Key) -> Option<AgentKind> {
    static NAMES: LazyLock<Vec<(Key, AgentKind)>> = LazyLock::new(|| {
        let keys = |name: &str| [Key::of(name), Key::of(name).then("s")];
        AGENTS
            .iter()
            .flat_map(|agent| {
                let names = [agent.alias, agent.name].into_iter().flat_map(keys);
                names.map(|key| (key, agent.kind))
            })
            .collect()
    });
    NAMES
        .iter()
        .find(|(name, _)| *name == key)
        .map(|(_, kind)| *kind)
}

fn lines(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}
