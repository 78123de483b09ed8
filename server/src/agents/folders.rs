//! Folders that the user has chosen for an agent's sessions.

use std::path::PathBuf;

use super::transcripts::AgentPlaces;

impl AgentPlaces<'_> {
    /// None for one that is relative to a project, and so cannot be found from here.
    pub(super) fn absolute(&self, folder: &str) -> Option<PathBuf> {
        match folder.strip_prefix("~/") {
            Some(rest) => Some(self.home?.join(rest)),
            None => Some(PathBuf::from(folder)).filter(|folder| folder.is_absolute()),
        }
    }
}
