//! Qwen Code.

mod hooks;
mod install;
mod transcripts;

pub struct Qwen;

impl super::presence::Presence for Qwen {
    fn resumes_with_prompt(&self) -> bool {
        true
    }
}

impl super::Adapter for Qwen {}
