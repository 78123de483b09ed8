//! GitHub Copilot CLI.

mod hooks;
mod install;
mod transcripts;

pub struct Copilot;

impl super::presence::Presence for Copilot {
    fn resumes_with_prompt(&self) -> bool {
        true
    }
}

impl super::Adapter for Copilot {}
