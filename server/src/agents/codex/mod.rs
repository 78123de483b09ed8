//! Codex.

mod files;
mod hooks;
mod install;
mod presence;
mod scripts;
pub(crate) mod transcripts;

pub struct Codex;

impl super::Adapter for Codex {}
