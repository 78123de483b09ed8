//! pi.

mod hooks;
mod install;
mod transcripts;

pub struct Pi;

impl super::presence::Presence for Pi {}

impl super::Adapter for Pi {}
