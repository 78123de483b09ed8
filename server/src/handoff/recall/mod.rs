//! Finds what was said in a session but did not fit its handoff. It stores nothing.

mod document;
mod passages;
mod query;
mod ranking;
mod source;
#[cfg(test)]
mod tests;

use app::api::Handoff;
use app::{Lang, Result, Session, Timestamp};

use self::document::Reach;
pub use self::query::Query;
use self::ranking::Ranking;
pub use self::source::Folders;
use crate::Store;
use crate::store::View;
use crate::store::links::Direction;

const MAX_ANCESTORS: usize = 1000;

/// A session and those whose work it carries on.
pub struct Sessions {
    /// Never empty.
    sessions: Vec<Session>,
}

impl Sessions {
    pub fn of(view: &View<'_>, session: Session) -> Result<Self> {
        let mut sessions = earlier(view, &session)?;
        sessions.insert(0, session);
        Ok(Self { sessions })
    }

    /// What the sessions with these Agent Session IDs continue, if they continue anything.
    pub fn continued_by(view: &View<'_>, callers: &[&str]) -> Result<Option<Self>> {
        let mut found = Vec::new();
        for id in callers {
            for agent in &app::AGENTS {
                found.extend(view.try_find(agent.provider, id)?);
            }
        }
        // An agent inherits the variables of the one that started it, and is the later of the two.
        found.sort_by(|one, other| other.created_at.cmp(&one.created_at));
        for caller in found {
            let mut sessions = earlier(view, &caller)?;
            sessions.sort_by_key(|session| Some(&session.id) != caller.parent_session_id.as_ref());
            if !sessions.is_empty() {
                return Ok(Some(Self { sessions }));
            }
        }
        Ok(None)
    }
}

fn earlier(view: &View<'_>, session: &Session) -> Result<Vec<Session>> {
    view.linked_sessions(
        &session.id,
        Direction::Earlier,
        &Timestamp::default(),
        MAX_ANCESTORS,
    )
}

pub fn recall(
    store: &Store,
    Sessions { sessions }: &Sessions,
    query: &Query,
    folders: &Folders<'_>,
    lang: Lang,
) -> Result<Handoff> {
    let mut ranking = Ranking::new(query);
    let mut reach = Reach::Transcripts;
    for (index, session) in sessions.iter().enumerate() {
        if !store.config().ignores(&session.working_directory)
            && source::search(store, session, index, folders, &mut ranking)? == Reach::OnlyStory
        {
            reach = Reach::OnlyStory;
        }
    }
    if ranking.is_empty() {
        reach = Reach::Nothing;
    }
    Ok(Handoff {
        session_id: sessions[0].id.clone(),
        markdown: document::write(sessions, &ranking.best_passages(), reach, lang),
    })
}
