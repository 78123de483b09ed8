//! Cline's command line.

mod hooks;
mod install;
mod transcripts;

pub struct Cline;

impl super::presence::Presence for Cline {}

impl super::Adapter for Cline {}
