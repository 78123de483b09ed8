//! Grok.

mod hooks;
mod install;
mod presence;
mod transcripts;

pub struct Grok;

impl super::Adapter for Grok {}
