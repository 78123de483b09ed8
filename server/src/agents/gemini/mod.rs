//! Gemini CLI.

mod hooks;
mod install;
mod presence;
mod transcripts;

pub struct Gemini;

impl super::Adapter for Gemini {}
