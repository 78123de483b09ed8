use serde::Deserialize;

use super::Grok;
use crate::agents::presence::{LifeSign, Presence, Sighting};

#[derive(Deserialize)]
struct ActiveSession {
    session_id: String,
    pid: u32,
}

impl Presence for Grok {
    fn resumes_with_prompt(&self) -> bool {
        true
    }

    fn life_sign(&self, sighting: &Sighting<'_>) -> Option<LifeSign> {
        let list = sighting.folder_above_sessions()?;
        let list = std::fs::read(list.join("active_sessions.json")).ok()?;
        let sessions: Vec<ActiveSession> = serde_json::from_slice(&list).ok()?;
        let is_this = |active: &&ActiveSession| active.session_id == sighting.session_id;
        LifeSign::process(sessions.iter().rfind(is_this)?.pid)
    }

    fn hides_clearing(&self) -> bool {
        true
    }
}
