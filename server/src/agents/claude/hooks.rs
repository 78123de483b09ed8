use super::Claude;
use crate::agents::hooks::Hooks;

impl Hooks for Claude {}
