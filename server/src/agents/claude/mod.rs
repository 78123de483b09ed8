//! Claude Code.

mod hooks;
mod install;
mod presence;
mod text;
mod transcripts;

pub use hooks::exit_report;

pub struct Claude;

impl super::Adapter for Claude {}
