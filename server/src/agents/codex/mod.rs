//! Codex.

mod hooks;
mod install;
mod presence;
mod transcripts;

pub struct Codex;

impl super::Adapter for Codex {}
