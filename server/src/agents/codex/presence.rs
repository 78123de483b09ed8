use super::Codex;
use crate::agents::presence::Presence;

impl Presence for Codex {}
