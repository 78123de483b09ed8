//! Sessions as commands and screens show them: as stored, and brought up to date.

use std::time::{Duration, Instant};

use app::api::{Chain, ChainItem, Detail, List, Paging};
use app::session::Brief;
use app::story::Entry;
use app::{Result, Session};

use crate::capture::{Budget, all_current, catch_up, current, current_record};
use crate::store::links::MAX_CHAIN;
use crate::store::{Filter, View};

const READING_TIME: Duration = Duration::from_secs(2);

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
    Ok(Chain { items, truncated })
}
