//! Kimi Code.

mod hooks;
mod install;
mod transcripts;

pub struct Kimi;

impl super::presence::Presence for Kimi {
    /// `--prompt` runs it headless, with every tool allowed.
    fn takes_first_prompt(&self) -> bool {
        false
    }
}

impl super::Adapter for Kimi {}
