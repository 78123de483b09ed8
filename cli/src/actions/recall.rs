use app::Result;
use app::api::Handoff;
use server::handoff::recall::{Folders, Query, Sessions};
use server::store::SessionRef;
use server::{Store, work};

use crate::env;
use crate::language::lang;
use crate::setup::places::Places;

/// With no `session` it searches what one of the `callers` continues, else the work that a handoff
/// in `folder` would take.
pub fn recall(
    store: &Store,
    folder: &str,
    words: &str,
    session: Option<&SessionRef>,
    callers: &[&str],
) -> Result<Handoff> {
    let query = Query::new(words)?;
    let lineage = store.read(|view| match session {
        Some(target) => Sessions::of(view, view.find_by_either_id(target)?),
        None => match Sessions::continued_by(view, callers)? {
            Some(lineage) => Ok(lineage),
            None => Sessions::of(view, work::latest_work(view, folder, callers)?),
        },
    })?;
    let (places, home) = (Places::find()?, env::home());
    let folders = Folders {
        settings: &|agent| places.folder(agent),
        home: home.as_deref(),
        variable: env::var,
    };
    server::handoff::recall::recall(store, &lineage, &query, &folders, lang())
}
