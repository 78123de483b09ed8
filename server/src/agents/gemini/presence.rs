use super::Gemini;
use crate::agents::presence::Presence;

impl Presence for Gemini {
    fn shell_marker(&self) -> Option<&'static str> {
        Some("GEMINI_CLI")
    }
}
