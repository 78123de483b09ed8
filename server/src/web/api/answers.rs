//! The answers that are put together for the page, whether it asks by a route or gets them at once.

use app::api::{Detail, Overview};
use app::rules::Rules;
use app::story::{Entry, EntryKind};
use app::ui::{Continuation, Family, Member, StoreFacts, Story};
use app::{Result, Session, Timestamp};

use crate::store::View;
use crate::store::links::{Direction, MAX_CHAIN};
use crate::text::{clip, paste};
use crate::web::Installed;
use crate::{DataDir, demo, handoff, work};

const MAX_REQUEST_LINE: usize = 240;

pub fn store_facts(dir: &DataDir) -> StoreFacts {
    StoreFacts {
        data_directory: dir.normalized().to_owned(),
        database_path: dir.database().display().to_string(),
        is_default: std::env::var_os("RELAY_DATA_DIR").is_none()
            && std::env::home_dir().is_some_and(|home| home.join(".relay") == dir.path()),
        is_demo: demo::is_in(dir),
    }
}

pub fn status(view: &View<'_>, installed: Option<Installed>) -> Result<Overview> {
    if demo::is_in(view.store().dir()) {
        return demo::status(view);
    }
    let installed = installed.map(|Installed(find)| find()).unwrap_or_default();
    work::status(
        view,
        &work::Scope {
            installed,
            ..work::Scope::default()
        },
    )
}

pub fn story(view: &View<'_>, session: &Session) -> Result<Story> {
    let items = handoff::story_with_commits(view, session)?;
    let with_pastes = |entry: &Entry| {
        let parts = paste::parts(&entry.text);
        let has_paste = entry.kind == EntryKind::Request && parts.iter().any(|it| it.is_pasted);
        let parts = parts.iter().map(|it| (it.text.to_owned(), it.is_pasted));
        has_paste.then(|| (entry.id.clone(), parts.collect()))
    };
    let pastes = items.iter().filter_map(with_pastes).collect();
    Ok(Story { items, pastes })
}

pub fn rules(view: &View<'_>, session: &Session) -> Result<Rules> {
    work::rules(view, &session.working_directory, Some(session.clone()))
}

pub fn continuation(view: &View<'_>, session: &Session) -> Result<Continuation> {
    Ok(Continuation {
        is_next: work::continue_takes(view, session)?,
    })
}

pub fn family(view: &View<'_>, session: &Session) -> Result<Family> {
    let mut linked = view.linked_sessions(
        &session.id,
        Direction::All,
        &Timestamp::default(),
        MAX_CHAIN,
    )?;
    let truncated = linked.len() == MAX_CHAIN;
    linked.push(session.clone());
    let ids = match truncated {
        // Of a family too large to show, its own line matters most.
        true => Vec::from_iter(
            work::chain(view, session)?
                .items
                .into_iter()
                .map(|it| it.brief.id),
        ),
        false => depth_first(linked),
    };
    let (_, handovers) = view.moves_of(&Vec::from_iter(ids.iter().map(String::as_str)))?;
    let member = |id: &String| {
        let Detail { session, clues, .. } = work::detail(view, view.get(id)?)?;
        let request = clues.last_request();
        let takers = handovers.iter().filter(|it| it.from == *id);
        Ok(Member {
            last_request: request.map(|request| clip::one_line(request, MAX_REQUEST_LINE)),
            taken_by: takers.map(|it| it.to.clone()).collect(),
            session,
        })
    };
    let items = ids.iter().map(member).collect::<Result<_>>()?;
    Ok(Family { items, truncated })
}

/// Their IDs: each below its parent, and otherwise oldest first.
fn depth_first(mut sessions: Vec<Session>) -> Vec<String> {
    sessions.sort_by(|one, other| other.created_at.cmp(&one.created_at));
    let is_child =
        |it: &Session, parent: &Session| it.parent_session_id.as_ref() == Some(&parent.id);
    let is_root = |it: &&Session| !sessions.iter().any(|parent| is_child(it, parent));
    let (mut next, mut ids) = (Vec::from_iter(sessions.iter().filter(is_root)), Vec::new());
    while let Some(parent) = next.pop() {
        ids.push(parent.id.clone());
        next.extend(sessions.iter().filter(|it| is_child(it, parent)));
    }
    ids
}
