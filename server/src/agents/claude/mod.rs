//! Claude Code.

mod hooks;
mod install;
mod presence;
mod quota;
mod text;
mod transcripts;

pub struct Claude;

impl super::Adapter for Claude {}
