//! The answers that are put together for the page, whether it asks by a route or gets them at once.

use app::api::{Detail, Overview};
use app::ui::{Continuation, Family, Member, StoreFacts, Story};
use app::{Result, Session};

use crate::store::View;
use crate::text::clip;
use crate::web::Installed;
use crate::{DataDir, demo, handoff, work};

/// Leaves a chain's 200 places room for descendants.
const MAX_ANCESTORS: usize = 100;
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
    Ok(Story {
        items: handoff::story_with_commits(view, session)?,
    })
}

pub fn continuation(view: &View<'_>, session: &Session) -> Result<Continuation> {
    Ok(Continuation {
        is_next: work::continue_takes(view, session)?,
    })
}

pub fn family(view: &View<'_>, session: &Session) -> Result<Family> {
    let first = view.ancestors(session, MAX_ANCESTORS)?.pop();
    let mut chain = work::chain(view, first.as_ref().unwrap_or(session))?;
    // Of a family too large to show, its own line matters most.
    if !chain.items.iter().any(|item| item.brief.id == session.id) {
        chain = work::chain(view, session)?;
        chain.truncated = true;
    }
    let member = |id: &str| {
        let Detail { session, clues, .. } = work::detail(view, view.get(id)?)?;
        let request = clues.last_request();
        Ok(Member {
            last_request: request.map(|request| clip::one_line(request, MAX_REQUEST_LINE)),
            session,
        })
    };
    Ok(Family {
        items: chain
            .items
            .iter()
            .map(|item| member(&item.brief.id))
            .collect::<Result<_>>()?,
        truncated: chain.truncated,
    })
}
