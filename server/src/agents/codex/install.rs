use super::Codex;
use crate::agents::install::Install;

impl Install for Codex {}
