//! The words of a search, and what each may match.

use app::AGENTS;
use memchr::memmem::Finder;

use super::fold;

/// With fewer letters, "code" would find every session of Codex and "add" many a Relay ID.
const LEAST_OF_AN_AGENT: usize = 5;
const LEAST_OF_AN_ID: usize = 8;

pub struct Word<'a> {
    text: &'a str,
    finder: Finder<'a>,
    /// The stored names of the known agents that it means.
    agents: Vec<&'static str>,
}

impl<'a> Word<'a> {
    /// `words` are folded.
    pub fn all(words: &[&'a str]) -> Vec<Self> {
        let word = |text: &'a str| {
            let meant = AGENTS.iter().filter(|agent| {
                // "code" means Claude Code beside "claude".
                let is_in_name = words.contains(&agent.alias)
                    && fold(agent.name).split(' ').any(|part| part == text);
                is_in_name || names(text, agent.alias)
            });
            Self {
                text,
                finder: Finder::new(text),
                agents: meant.map(|agent| agent.agent).collect(),
            }
        };
        words.iter().copied().map(word).collect()
    }

    pub fn is_in(&self, folded: &[u8]) -> bool {
        self.finder.find(folded).is_some()
    }

    pub fn names_agent(&self, agent: &str) -> bool {
        self.agents.contains(&agent) || names(self.text, agent)
    }

    pub fn names_session(&self, relay_id: &str) -> bool {
        self.text.len() >= LEAST_OF_AN_ID && self.is_in(relay_id.as_bytes())
    }
}

fn names(word: &str, agent: &str) -> bool {
    word == agent || word.len() >= LEAST_OF_AN_AGENT && agent.starts_with(word)
}
