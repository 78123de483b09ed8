use super::Codex;
use crate::agents::hooks::Hooks;

impl Hooks for Codex {}
