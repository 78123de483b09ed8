//! OpenCode.

mod hooks;
mod install;
mod transcripts;

pub struct OpenCode;

impl super::presence::Presence for OpenCode {}

impl super::Adapter for OpenCode {}
