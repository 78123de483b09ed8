//! Qwen Code.

mod hooks;
mod install;
mod transcripts;

pub struct Qwen;

impl super::presence::Presence for Qwen {}

impl super::Adapter for Qwen {}
