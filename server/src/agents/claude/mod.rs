//! Claude Code.

mod hooks;
mod install;
mod presence;
mod text;
mod transcripts;

pub struct Claude;

impl super::Adapter for Claude {}
