//! Brings a stored session up to date in memory. At a usage limit, or when it is killed, an agent may
//! fire no hook at all, so only its transcript and its process tell.

use std::time::Instant;

use app::{Result, Session, State};

use super::transcript::Transcript;
use super::transcript::follow::{advance, bookmark, skip_to};
use crate::agents::transcripts::Extent;
use crate::facts::Turn;
use crate::session::Record;
use crate::store::View;

const NEWEST_BYTES: u64 = 512 << 10;
/// Enough for the opening request, when the middle has to be passed over.
const OPENING_BYTES: u64 = 512 << 10;

/// How much of what is new in a transcript is read.
#[derive(Clone, Copy)]
pub(crate) enum Budget {
    /// This much, until then at most. It passes over nothing, so the result can be stored.
    Bytes(u64, Instant),
    /// All that there is time for. What is passed over is the oldest, after the opening.
    Until(Instant),
    /// The end alone, which says how the turn stands.
    End,
}

pub(crate) fn may_read_transcript(view: &View<'_>, record: &Record) -> bool {
    let (config, bookmark) = (view.store().config(), record.progress.transcript.as_ref());
    bookmark.is_some_and(|bookmark| !bookmark.is_withholding)
        && config.capture
        && !config.ignores(&record.session.working_directory)
        && !super::ignored::is_noted(view.store(), &(&record.session).into())
}

/// Says whether nothing is left unread. It is slow, so it is not for the write lock.
pub(crate) fn catch_up(view: &View<'_>, record: &mut Record, budget: Budget) -> Result<bool> {
    let unread = may_read_transcript(view, record).then(|| Transcript::unread_of(record));
    let Some(transcript) = unread.flatten() else {
        return Ok(true);
    };
    if matches!((budget, transcript.extent), (Budget::End, Extent::Packed)) {
        return Ok(false);
    }
    view.load_story(record)?;
    let had_origin = record.work.origin.is_some();
    let is_whole = match budget {
        Budget::Bytes(bytes, deadline) => {
            advance(record, &transcript, bytes, Some(deadline)).has_reached_end
        }
        Budget::Until(deadline) => read_until(record, &transcript, deadline),
        Budget::End => read_end(record, &transcript),
    };
    if !had_origin {
        super::forks::withhold_if_origin_is_deleted(view, record)?;
    }
    view.forget_in(record)?;
    let (turn, session) = (&record.work.turn, &mut record.session);
    if *turn == Some(Turn::Finished) || (*turn == Some(Turn::Open) && session.state == State::Limit)
    {
        session.state = view.state_after_finishing(session);
    }
    session.decide_waiting();
    Ok(is_whole)
}

fn read_end(record: &mut Record, transcript: &Transcript) -> bool {
    let from = bookmark(record).position;
    if let Extent::Bytes(end) = transcript.extent {
        skip_to(record, end.saturating_sub(NEWEST_BYTES));
    }
    let has_skipped = bookmark(record).position > from;
    advance(record, transcript, NEWEST_BYTES, None).has_reached_end && !has_skipped
}

fn read_until(record: &mut Record, transcript: &Transcript, deadline: Instant) -> bool {
    let Extent::Bytes(end) = transcript.extent else {
        return advance(record, transcript, u64::MAX, Some(deadline)).has_reached_end;
    };
    let (started, from) = (Instant::now(), bookmark(record).position);
    if advance(record, transcript, OPENING_BYTES, None).has_reached_end {
        return true;
    }
    let position = bookmark(record).position;
    let speed = position.abs_diff(from).max(OPENING_BYTES) as f64
        / started.elapsed().as_secs_f64().max(1e-6);
    let time_left = deadline.saturating_duration_since(Instant::now());
    let affordable = (speed * time_left.as_secs_f64() * 0.8) as u64;
    let first_affordable = end.saturating_sub(affordable.max(NEWEST_BYTES));
    skip_to(record, first_affordable);
    if advance(record, transcript, u64::MAX, Some(deadline)).has_reached_end {
        return first_affordable <= position;
    }
    read_end(record, transcript);
    false
}

/// With the end of an unfinished turn as it is now.
pub fn current_record(view: &View<'_>, session: Session) -> Result<Record> {
    let mut record = view.record(session)?;
    if !matches!(record.work.turn, None | Some(Turn::Finished)) {
        catch_up(view, &mut record, Budget::End)?;
    }
    if record.is_in_mid_turn() && record.has_died() {
        record.session.state = State::Interrupted;
        record.session.decide_waiting();
    }
    record.session.may_be_behind = false;
    Ok(record)
}

/// [`current_record`], which for most sessions costs no query.
pub fn current(view: &View<'_>, session: Session) -> Result<Session> {
    match session.may_be_behind {
        true => Ok(current_record(view, session)?.session),
        false => Ok(session),
    }
}

pub fn all_current(
    view: &View<'_>,
    sessions: impl IntoIterator<Item = Session>,
) -> Result<Vec<Session>> {
    sessions
        .into_iter()
        .map(|session| current(view, session))
        .collect()
}
