//! The word lists in `words/`.

use std::sync::LazyLock;

use app::{AGENTS, Agent, AgentKind};

pub use crate::text::word_table::{Classes, Key};
use crate::text::word_table::{Table, classes};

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

static TABLE: Table<8192> = Table::EMPTY
    .with(CLASS_NAMES, ENGLISH, None)
    .with(CLASS_NAMES, KOREAN, None)
    .with(CLASS_NAMES, AGENT_SPELLINGS, Some(AGENT));

impl Key {
    pub fn classes(self) -> Classes {
        TABLE.classes_of(self)
    }

    pub fn may_start(self) -> bool {
        TABLE.may_start(self)
    }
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
