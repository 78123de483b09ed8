//! Writes a hook's event into its session.

use std::path::Path;
use std::time::{Duration, Instant};

use app::session::Compaction;
use app::{Result, Timestamp};
use chrono::TimeDelta;

use super::decision::Decision;
use super::event::Event;
use super::transcript::{Transcript, follow, title_beside};
use super::{Budget, catch_up, may_read_transcript};
use crate::agents;
use crate::agents::hooks::{Moment, StartedBy};
use crate::facts::{Fact, Turn};
use crate::session::{Bookmark, Identity, Record, Source};
use crate::store::limits::KeptTurn;
use crate::store::{View, Writer};
use crate::system::git::Place;

/// How much of a backlog a hook reads while the user waits for the agent, and when nobody does.
const QUICK_READ_BYTES: u64 = 256 << 10;
const PATIENT_READ_BYTES: u64 = 8 << 20;
const READ_TIME: Duration = Duration::from_millis(400);
/// Later than this, a stored time was taken from a wrong clock.
const CLOCK_SLACK: TimeDelta = TimeDelta::minutes(1);
/// Within this time, an agent that reports everything twice means the same compaction.
const SAME_COMPACTION: TimeDelta = TimeDelta::seconds(2);

/// The event's session, or a new one: any event but the end can be the first that arrives.
pub(crate) fn record_of(view: &View<'_>, event: &Event) -> Result<Option<Record>> {
    let (agent, id) = (event.agent.agent(), &event.session_id);
    let config = view.store().config();
    let mut record = match view.stored_record(agent.provider, id)? {
        Some(record) if config.ignores(&record.session.working_directory) => return Ok(None),
        Some(record) if record.progress.transcript.is_some() || event.transcript_path.is_none() => {
            return Ok(Some(record));
        }
        Some(record) => record,
        None if matches!(event.moment, Moment::End { .. } | Moment::Aside) => return Ok(None),
        None => Record::new(
            agent.provider,
            agent.agent,
            id,
            &event.folder,
            event.at.clone(),
        ),
    };
    if let Some(deleted_at) = view.deleted_at(&Identity::from(&record.session).hash())? {
        // It is still running. What it did before the user deleted it must not come back.
        let at = event.at.datetime().map_or(0, |at| at.timestamp_millis());
        if at < deleted_at && deleted_at <= view.now().timestamp_millis() {
            return Ok(None);
        }
        let path = event.transcript_path.as_deref().unwrap_or("");
        let bookmark = record.progress.transcript.insert(Bookmark::new(path));
        bookmark.withhold(event.transcript_end.unwrap_or(0));
        record.progress.prompted = true;
    }
    Ok(Some(record))
}

/// Takes in what the transcript has gained, or a part of it if that is much.
pub(crate) fn read_transcript(view: &View<'_>, record: &mut Record, event: &Event) -> Result<()> {
    note_transcript(view, record, event);
    if !may_read_transcript(view, record) {
        return Ok(());
    }
    let known = record
        .progress
        .transcript
        .as_ref()
        .map(|bookmark| &bookmark.path);
    if let Some(path) = event
        .transcript_path
        .as_ref()
        .filter(|path| Some(*path) != known)
    {
        view.load_story(record)?;
        follow::switch_to(record, path);
    }
    let is_turn_over = matches!(event.moment, Moment::TurnEnd | Moment::End { .. });
    // The opening request of a session that began before Relay was installed lies far in.
    let bytes = match is_turn_over || record.story.is_empty() {
        true => PATIENT_READ_BYTES,
        false => QUICK_READ_BYTES,
    };
    let (started, was_empty) = (Instant::now(), record.story.is_empty());
    loop {
        // After a quick first turn, the file itself may be still to come.
        catch_up(view, record, Budget::Bytes(bytes, started + READ_TIME))?;
        // A turn that "continue" began has no request.
        let is_open = record.story.summary().awaits_answer || record.work.turn == Some(Turn::Open);
        let lacks_answer = event.moment == Moment::TurnEnd && is_open;
        if !lacks_answer || started.elapsed() >= agents::of(event.agent).answer_delay() {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    if was_empty && !record.story.is_empty() {
        super::forks::find_origin(view, record)?;
    }
    if let Some(bookmark) = &record.progress.transcript
        && is_turn_over
        && let Some(title) = title_beside(event.agent, Path::new(&bookmark.path), &event.session_id)
    {
        record.apply(Fact::Title(title), &Source::at(&event.at));
    }
    Ok(())
}

/// Keeps the path, and passes over what was written in an ignored folder or while `capture` was off.
/// It reads nothing.
fn note_transcript(view: &View<'_>, record: &mut Record, event: &Event) {
    let (Some(path), captures) = (&event.transcript_path, view.store().config().capture) else {
        return;
    };
    let bookmark = record
        .progress
        .transcript
        .get_or_insert_with(|| Bookmark::new(path));
    if !captures || bookmark.is_withholding || event.follows_ignored {
        if bookmark.path != *path {
            *bookmark = Bookmark::new(path);
        }
        bookmark.withhold(event.transcript_end.unwrap_or(0));
        bookmark.is_withholding = !captures;
    }
    if captures {
        record.work.transcript_path = Some(path.clone());
    }
}

/// Changes the session in memory, and says whether the event is its latest.
pub(crate) fn fold(
    view: &View<'_>,
    record: &mut Record,
    event: &Event,
    decision: &Decision,
) -> Result<bool> {
    let horizon = Timestamp::from(view.now() + CLOCK_SLACK);
    let Record {
        session, progress, ..
    } = record;
    let is_latest = event.at >= progress.last_event_at || progress.last_event_at > horizon;
    for time in [&mut session.updated_at, &mut session.created_at] {
        if *time > horizon {
            time.clone_from(&event.at);
        }
    }
    note_transcript(view, record, event);
    if is_latest && !matches!(event.moment, Moment::Aside | Moment::End { .. }) {
        record.follow_to(&event.folder);
        record.session.profile.clone_from(&event.profile);
    }
    if view.store().config().capture {
        note_git(record, &event.at);
    }
    let source = Source::Hook {
        at: event.at.clone(),
        transcript_end: event
            .transcript_end
            .or_else(|| Transcript::of(record)?.end()),
    };
    for fact in decision.task_rule.iter().chain(&event.facts) {
        if is_latest || !matches!(**fact, Fact::Turn(_) | Fact::Throttled | Fact::Answer(_)) {
            if record.needs_story_for(fact) {
                view.load_story(record)?;
            }
            record.apply(fact.clone(), &source);
        }
    }
    if let Moment::Compaction { trigger } = &event.moment {
        count_compaction(record, trigger.clone(), event);
    }
    if is_latest && event.moment != Moment::Aside {
        record.progress.last_event_at = event.at.clone();
        move_on(record, event);
    }
    super::hidden::judge(view, record, event)?;
    decision.apply(view, record)?;
    record.progress.window.was_cleared |= event.moment == Moment::Start(StartedBy::Cleared);
    view.link_to_origin(record)?;
    record.settle();
    Ok(is_latest)
}

pub(crate) fn save(
    writer: &Writer<'_>,
    mut record: Record,
    event: &Event,
    decision: &Decision,
) -> Result<()> {
    if matches!(event.moment, Moment::Prompt | Moment::Work) {
        writer.keep_limit(&record.session)?;
    }
    let (is_new, is_latest) = (record.is_new, fold(writer, &mut record, event, decision)?);
    let has_ended = is_latest && matches!(event.moment, Moment::End { .. });
    if is_latest && event.moment == Moment::TurnEnd && record.work.turn == Some(Turn::Finished) {
        writer.keep_turn(
            &record.session,
            KeptTurn::of(&record.session, &event.at, false),
        )?;
    }
    if has_ended && writer.remove_if_empty(&record)? {
        return Ok(());
    }
    writer.save(&mut record)?;
    if is_new {
        writer.adopt_older_rows(&record.worktree)?;
    }
    decision.save(writer, &record)
}

/// A reading from `git status` also counts changed paths, so it stays until the head moves.
fn note_git(record: &mut Record, at: &Timestamp) {
    let stored = &mut record.session.git;
    let head = Place::of(&record.worktree).head(at.clone());
    if record.is_new {
        record.work.first_commit = head.as_ref().and_then(|head| head.commit.clone());
    }
    if let Some(head) = head.filter(|head| {
        stored
            .as_ref()
            .is_none_or(|old| (&old.branch, &old.commit) != (&head.branch, &head.commit))
    }) {
        *stored = Some(head);
    }
}

fn count_compaction(record: &mut Record, trigger: Option<String>, event: &Event) {
    let at = &event.at;
    let earlier = record.session.compaction.take();
    let since_last = earlier
        .as_ref()
        .and_then(|earlier| Some(at.datetime()? - earlier.last_at.datetime()?));
    let is_repeat = agents::of(event.agent).reports_twice()
        && since_last.is_some_and(|gap| gap.abs() < SAME_COMPACTION);
    let count = earlier.map_or(0, |earlier| earlier.count) + u32::from(!is_repeat);
    record.session.compaction = Some(Compaction {
        count,
        last_at: at.clone(),
        trigger,
    });
}

/// What the event means for the session's life.
fn move_on(
    Record {
        session,
        work,
        progress,
        ..
    }: &mut Record,
    event: &Event,
) {
    match &event.moment {
        Moment::Start(source) => {
            progress.prompted |= matches!(source, StartedBy::Resumed | StartedBy::Compacted);
            if *source == StartedBy::Resumed && work.turn == Some(Turn::Open) {
                work.turn = Some(Turn::Interrupted);
            }
        }
        Moment::Prompt => {
            progress.prompted = true;
            // Also where turns come only from the transcript: an open one is read on, however late that is.
            work.turn.get_or_insert(Turn::Open);
        }
        Moment::End { reason } => {
            (session.ended_at, session.end_reason) = (Some(event.at.clone()), reason.clone())
        }
        _ => {}
    }
    if matches!(
        event.moment,
        Moment::Start(_) | Moment::Prompt | Moment::Work
    ) {
        (session.ended_at, session.end_reason) = (None, None);
    }
    if matches!(
        event.moment,
        Moment::Prompt | Moment::Work | Moment::TurnEnd
    ) {
        session.updated_at = event.at.clone().max(session.updated_at.clone());
    }
}
