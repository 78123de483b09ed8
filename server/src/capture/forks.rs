//! A fork opens with copies of what its origin said. One that names no origin is known by those,
//! which keep their times.

use app::story::Entry;
use app::{Result, Timestamp};
use chrono::{DateTime, TimeDelta};

use super::transcript::{Transcript, follow};
use crate::session::{Identity, Record};
use crate::store::View;

/// One prompt may have been given to several sessions at once.
const FEWEST_COPIES: usize = 2;
/// An agent that gives its copies new times writes them all within this.
const COPYING: TimeDelta = TimeDelta::seconds(1);

/// Notes the origin, if the store has one.
pub(super) fn find_origin(view: &View<'_>, record: &mut Record) -> Result<()> {
    if record.work.origin.is_some() || record.session.parent_session_id.is_some() {
        return Ok(());
    }
    view.load_story(record)?;
    let own = Vec::from_iter(record.story.entries());
    let Some(first) = own.first() else {
        return Ok(());
    };
    let mut origins = Vec::new();
    for other in view.sessions_that_said(&record.session, first)? {
        let other = view.whole_record(other)?;
        let theirs = Vec::from_iter(other.story.entries());
        let is_copy =
            |(one, other): &(&&Entry, &&Entry)| (&one.at, &one.text) == (&other.at, &other.text);
        let shared = own.iter().zip(&theirs).take_while(is_copy).count();
        // `scan` dates both by their first words. Then the origin is the one that went its own way first.
        let age = |record: &Record, entries: &[&Entry]| -> (Timestamp, Option<Timestamp>) {
            let parted_at = entries.get(shared).map(|entry| entry.at.clone());
            (record.session.created_at.clone(), parted_at)
        };
        let their_age = age(&other, &theirs);
        let is_its_fork = other.work.origin.as_ref() == Some(&record.session.provider_session_id);
        if !is_its_fork && shared >= FEWEST_COPIES && their_age < age(record, &own) {
            origins.push((
                std::cmp::Reverse(shared),
                their_age,
                other.session.provider_session_id,
            ));
        }
    }
    record.work.origin = origins.into_iter().min().map(|(.., id)| id);
    Ok(())
}

/// For a fork whose origin has only just been read. Its copies would bring a deleted session back.
pub(super) fn withhold_if_origin_is_deleted(view: &View<'_>, record: &mut Record) -> Result<()> {
    let provider = &record.session.provider;
    if let Some(origin) = &record.work.origin
        && let Some(deleted_at) = view.deleted_at(&Identity::new(provider, origin).hash())?
        && view.stored_record(provider, origin)?.is_none()
    {
        let began = record.story.begins_at().and_then(Timestamp::datetime);
        let copied_until =
            DateTime::from_timestamp_millis(deleted_at).max(began.map(|at| at + COPYING));
        let own = copied_until.and_then(|at| record.story.position_after(&at.into()));
        let end = Transcript::of(record).and_then(|it| it.end());
        let bookmark = follow::bookmark(record);
        let copies = 0..own.or(end).unwrap_or(bookmark.position);
        bookmark.leave_out(copies.clone());
        (bookmark.has_withheld, bookmark.has_stale_work) = (true, true);
        record.story.take_back(&copies);
        record.work.clear();
        record.work.given_title = None;
        record.settle();
    }
    Ok(())
}
