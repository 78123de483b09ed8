use super::Gemini;
use crate::agents::hooks::Hooks;

impl Hooks for Gemini {}
