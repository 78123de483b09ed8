//! Brings a session up to date with its transcript.

use std::path::Path;

use crate::capture::{Fact, Masked, Turn};
use crate::store::Record;

/// What a transcript has gained since a session last read it.
#[derive(Debug, Default)]
pub struct Progressed {
    from: u64,
    to: u64,
    facts: Vec<Masked>,
}

impl Progressed {
    /// Hooks report requests and the start of a turn themselves.
    pub fn read(record: &Record) -> Self {
        let (Some(agent), Some(path)) = (
            record.session.known_agent(),
            &record.notebook.clues.transcript_path,
        ) else {
            return Self::default();
        };
        let from = record.progress.transcript_offset;
        let digest = super::read_since(agent.kind, Path::new(path), from);
        let facts = digest
            .facts
            .into_iter()
            .filter(|fact| !matches!(fact, Fact::Request(_)));
        Self {
            from,
            to: digest.next_offset,
            facts: facts.map(Masked::from).collect(),
        }
    }

    pub fn add(&mut self, fact: Fact) {
        self.facts.push(fact.into());
    }

    /// Does nothing if another process has read on meanwhile.
    pub fn apply(&self, record: &mut Record) {
        if record.progress.transcript_offset != self.from {
            return;
        }
        record.progress.transcript_offset = self.to;
        let mut last_turn = None;
        for fact in &self.facts {
            match &**fact {
                Fact::Turn(turn) => last_turn = Some(turn.clone()),
                _ => record.apply(fact.clone()),
            }
        }
        // A transcript that lags behind the hooks must not reopen a turn.
        let hook_saw_the_end = record.notebook.turn != Some(Turn::Open);
        match last_turn {
            Some(limit @ Turn::Limit { .. }) => record.apply(Fact::Turn(limit)),
            Some(turn @ (Turn::Finished | Turn::Interrupted)) if !hook_saw_the_end => {
                record.apply(Fact::Turn(turn))
            }
            _ => {}
        }
    }
}

impl Record {
    /// Takes in what the transcript has gained.
    pub fn read_transcript(&mut self) {
        Progressed::read(self).apply(self);
    }
}
