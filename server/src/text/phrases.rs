//! Fixed phrases that are all looked for in one pass over a line.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub struct Phrases {
    phrases: &'static [&'static str],
    automaton: OnceLock<AhoCorasick>,
}

impl Phrases {
    pub const fn new(phrases: &'static [&'static str]) -> Self {
        Self {
            phrases,
            automaton: OnceLock::new(),
        }
    }

    pub fn occur_in(&self, line: &[u8]) -> bool {
        // A hook reads few lines, so the kind that is quick to build is best.
        let build = || {
            let mut builder = AhoCorasick::builder();
            builder.kind(Some(AhoCorasickKind::ContiguousNFA));
            builder.build(self.phrases).expect("the phrases are few")
        };
        self.automaton.get_or_init(build).is_match(line)
    }
}
