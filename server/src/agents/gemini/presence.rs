use super::Gemini;
use crate::agents::presence::Presence;

impl Presence for Gemini {}
