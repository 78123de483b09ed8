//! Whether work from another machine has code that this one lacks.

use app::code::Code;
use app::{Result, Session, Status, Timestamp};

use crate::store::links::Direction;
use crate::store::{Topic, View};
use crate::system::git::Place;

const MAX_LINKED: usize = 20;

/// The code that the session left, or else that which the one it continues did.
pub fn waiting_code(view: &View<'_>, session: &Session) -> Result<Option<Code>> {
    let Some(holder) = code_holder(view, session)? else {
        return Ok(None);
    };
    let (Some(machine), Some(left)) = (holder.machine.clone(), view.left_behind(&holder.id)?)
    else {
        return Ok(None);
    };
    let sent = left.code.unwrap_or_default();
    let is_applied = view.exchange_value(Topic::AppliedCode, &sent.id)?.is_some();
    let is_here = !sent.id.is_empty() && sent.withheld.is_none();
    let files = match sent.id.is_empty() {
        true => left.paths.len() as u32 + left.more,
        false => sent.files,
    };
    // Once the work is taken up, only what can still be fetched is worth a line.
    let is_news = is_here || (holder.id == session.id && (files > 0 || sent.withheld.is_some()));
    Ok((is_news && !is_applied).then(|| Code {
        machine,
        apply_id: is_here.then(|| holder.handle().to_owned()),
        files,
        commits: sent.commits,
        left_out: sent.left_out,
        withheld: sent.withheld,
    }))
}

/// Where the session's work goes on: its folder, or the other worktree that its code was applied in.
pub fn folder_for(view: &View<'_>, session: &Session) -> Result<String> {
    let sent = view.left_behind(&session.id)?.and_then(|left| left.code);
    let applied = view.exchange_value(Topic::AppliedCode, &sent.unwrap_or_default().id)?;
    let own = &session.working_directory;
    let is_other = |worktree: &String| {
        std::path::Path::new(worktree).is_dir() && *worktree != Place::of(own).worktree
    };
    Ok(applied.filter(is_other).unwrap_or_else(|| own.clone()))
}

/// The session itself if it ran on another machine, or else the latest such one whose work it took.
pub fn code_holder(view: &View<'_>, session: &Session) -> Result<Option<Session>> {
    if session.machine.is_some() {
        return Ok(Some(session.clone()));
    }
    let latest = view.linked_sessions(&session.id, Direction::Earlier, &Timestamp::default(), 1)?;
    Ok(latest.into_iter().find(|it| it.machine.is_some()))
}

/// Whether it, or a session that went on with it, is marked `done`.
pub(crate) fn is_done(view: &View<'_>, session: &Session) -> Result<bool> {
    let later = view.linked_sessions(
        &session.id,
        Direction::Later,
        &session.updated_at,
        MAX_LINKED,
    )?;
    Ok(later
        .iter()
        .chain([session])
        .any(|it| it.status == Some(Status::Done)))
}
