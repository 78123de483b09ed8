//! Sessions as commands and screens show them: as stored, and brought up to date.

use std::time::{Duration, Instant};

use app::api::{Chain, ChainItem, Detail, List, Paging};
use app::session::Brief;
use app::story::Entry;
use app::{Result, Session};

use crate::capture::{Budget, all_current, catch_up, current, current_record};
use crate::store::links::{Direction, MAX_CHAIN};
use crate::store::{Filter, View};

pub(super) const READING_TIME: Duration = Duration::from_secs(2);

/// Newest first.
pub fn list(view: &View<'_>, filter: &Filter, paging: Paging) -> Result<List<Session>> {
    let mut filter = filter.clone();
    if filter.state.is_some() || filter.waiting {
        filter.current = all_current(view, view.unfinished()?)?;
    }
    let mut list = view.list(&filter, paging)?;
    list.items = all_current(view, list.items)?;
    Ok(list)
}

pub fn detail(view: &View<'_>, session: Session) -> Result<Detail> {
    let children = children(view, &session.id, Paging::default())?;
    let parent = all_current(view, view.parent(&session)?)?;
    let mut record = current_record(view, session)?;
    view.load_story(&mut record)?;
    Ok(Detail {
        clues: record.clues(),
        session: record.session,
        parent_session: parent.first().map(Brief::from),
        children: children.items,
        children_page: children.page,
    })
}

pub fn children(view: &View<'_>, relay_id: &str, paging: Paging) -> Result<List<Brief>> {
    let List { items, page } = view.children(relay_id, paging)?;
    let items = all_current(view, items)?.iter().map(Brief::from).collect();
    Ok(List { items, page })
}

/// What was said in a session, oldest first.
pub fn story(view: &View<'_>, session: &Session) -> Result<Vec<Entry>> {
    let mut record = view.whole_record(session.clone())?;
    catch_up(
        view,
        &mut record,
        Budget::Until(Instant::now() + READING_TIME),
    )?;
    Ok(record.story.into_entries())
}

pub fn chain(view: &View<'_>, session: &Session) -> Result<Chain> {
    let mut ancestors = all_current(view, view.ancestors(session, MAX_CHAIN)?)?;
    let mut truncated = ancestors.len() == MAX_CHAIN;
    ancestors.truncate(MAX_CHAIN - 1);
    let item = |member: &Session, depth: usize| ChainItem {
        brief: Brief::from(member),
        pinned: member.pinned,
        created_at: member.created_at.clone(),
        updated_at: member.updated_at.clone(),
        ended_at: member.ended_at.clone(),
        parent_session_id: member.parent_session_id.clone(),
        depth: depth as u32,
        current: member.id == session.id,
    };
    let mut items: Vec<ChainItem> = ancestors
        .iter()
        .rev()
        .enumerate()
        .map(|(depth, ancestor)| item(ancestor, depth))
        .collect();
    let mut waiting = vec![(current(view, session.clone())?, items.len())];
    while let Some((member, depth)) = waiting.pop() {
        if items.len() == MAX_CHAIN {
            truncated = true;
            break;
        }
        items.push(item(&member, depth));
        waiting.extend(
            all_current(view, view.all_children(&member.id)?)?
                .into_iter()
                .rev()
                .map(|child| (child, depth + 1)),
        );
    }
    // Sessions that it went to and came back from hang on no link of those.
    let mut others = Vec::new();
    for direction in [Direction::Earlier, Direction::Later] {
        others.extend(view.linked_sessions(
            &session.id,
            direction,
            &Default::default(),
            MAX_CHAIN,
        )?);
    }
    others.sort_by(|a, b| a.created_at.cmp(&b.created_at));
    for other in others {
        let place_of = |id: Option<&String>| items.iter().position(|it| Some(&it.brief.id) == id);
        if place_of(Some(&other.id)).is_some() {
            continue;
        } else if items.len() == MAX_CHAIN {
            truncated = true;
            break;
        }
        let (place, depth) = match place_of(other.parent_session_id.as_ref()) {
            Some(parent) => (parent + 1, items[parent].depth as usize + 1),
            None => (items.len(), 0),
        };
        items.insert(place, item(&current(view, other)?, depth));
    }
    Ok(Chain { items, truncated })
}
