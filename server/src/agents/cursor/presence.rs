use super::Cursor;
use crate::agents::presence::Presence;

impl Presence for Cursor {
    fn workspace_variable(&self) -> Option<&'static str> {
        Some("WORKSPACE_FOLDER_PATHS")
    }
}
