use super::Grok;
use crate::agents::hooks::Hooks;

impl Hooks for Grok {}
