//! A session that goes on in another worktree of its project.

use app::session::folder_name;

use super::Record;
use crate::system::git::Place;
use crate::system::paths;

impl Record {
    /// A `cd` within the worktree, or out of the project, changes nothing.
    pub(crate) fn follow_to(&mut self, folder: &str) {
        let session = &mut self.session;
        if folder == session.working_directory {
            return;
        }
        let place = Place::of(folder);
        if place.project != session.project || place.worktree == self.worktree {
            return;
        }
        if session.session_name.as_deref() == Some(folder_name(&session.working_directory)) {
            session.session_name = Some(folder_name(folder).to_owned());
        }
        folder.clone_into(&mut session.working_directory);
        session.git = session.git.take().and_then(|known| place.head(known.at));
        let left = std::mem::replace(&mut self.worktree, place.worktree);
        for name in self.work.files.iter_mut().chain(&mut self.work.turn_edits) {
            let path = paths::resolve(&left, name);
            *name = paths::below(&self.worktree, &path)
                .unwrap_or(&path)
                .to_owned();
        }
    }
}
