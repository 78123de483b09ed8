//! A session may go into an ignored folder and out again, and the folder may be gone when `scan` comes.
//! So a hook there leaves an empty file, named by a hash, which keeps the transcript from being read.

use std::path::PathBuf;

use super::event::Event;
use crate::Store;
use crate::session::Identity;
use crate::system::data_dir;

/// None while nothing is ignored.
fn note_of(store: &Store, session: &Identity) -> Option<PathBuf> {
    (!store.config().ignore.is_empty()).then(|| store.dir().ignored().join(session.hash()))
}

pub(super) fn is_noted(store: &Store, session: &Identity) -> bool {
    note_of(store, session).is_some_and(|note| note.exists())
}

/// None for an event in an ignored folder. The first one after those is marked.
pub(crate) fn filter(store: &Store, mut event: Event) -> Option<Event> {
    let session = Identity::new(event.agent.agent().provider, &event.session_id);
    let Some(note) = note_of(store, &session) else {
        return Some(event);
    };
    if event.is_ignored {
        let _ = data_dir::create_private_folder(&store.dir().ignored())
            .and_then(|()| data_dir::private_file().write(true).open(note));
        return None;
    }
    event.follows_ignored = event.transcript_end.is_some() && std::fs::remove_file(note).is_ok();
    Some(event)
}
