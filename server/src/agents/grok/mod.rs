//! Grok.

mod hooks;
mod install;
mod presence;
mod transcripts;

pub use hooks::command_output;

pub struct Grok;

impl super::Adapter for Grok {}
