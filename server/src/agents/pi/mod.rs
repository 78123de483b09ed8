//! pi.

mod hooks;
mod install;
mod transcripts;

pub struct Pi;

impl super::presence::Presence for Pi {
    fn resumes_with_prompt(&self) -> bool {
        true
    }
}

impl super::Adapter for Pi {}
