//! GitHub Copilot CLI.

mod hooks;
mod install;
mod transcripts;

pub struct Copilot;

impl super::presence::Presence for Copilot {}

impl super::Adapter for Copilot {}
