//! Writes an event into its session.

use std::path::Path;
use std::time::{Duration, Instant};

use app::session::Compaction;
use app::story::EntryKind;
use app::{Result, Timestamp};
use chrono::TimeDelta;

use super::event::Event;
use crate::agents;
use crate::agents::hooks::{Moment, StartedBy};
use crate::capture::transcript;
use crate::capture::transcript::follow::{Follower, is_behind, transcript_of};
use crate::facts::{Fact, Masked, Turn};
use crate::hook::delivery::Decision;
use crate::session::Bookmark;
use crate::session::story::Story;
use crate::store::{Record, View, Writer};
use crate::system::git::Place;

/// How much of a backlog a hook reads while the user waits for the agent, and when nobody does.
const QUICK_READ_BYTES: u64 = 256 << 10;
const PATIENT_READ_BYTES: u64 = 8 << 20;
const READ_TIME: Duration = Duration::from_millis(400);
/// Later than this, a stored time was taken from a wrong clock.
const CLOCK_SLACK: TimeDelta = TimeDelta::minutes(1);
/// Within this time, an agent that reports everything twice means the same compaction.
const SAME_COMPACTION: TimeDelta = TimeDelta::seconds(2);

pub(super) struct Loaded {
    pub record: Record,
    pub is_new: bool,
    /// As stored and as it is now, once there is something to add.
    story: Option<(Story, Story)>,
}

impl Loaded {
    /// The event's session, or a new one: any event but the end can be the first that arrives.
    pub fn of(view: &View<'_>, event: &Event) -> Result<Option<Self>> {
        let agent = event.agent.agent();
        if let Some(record) = view.stored_record(agent.provider, &event.session_id)? {
            let is_ignored = view
                .store()
                .config()
                .ignores(&record.session.working_directory);
            return Ok((!is_ignored).then_some(Self {
                record,
                is_new: false,
                story: None,
            }));
        }
        if matches!(event.moment, Moment::End { .. } | Moment::Aside) {
            return Ok(None);
        }
        let mut record = Record::automatic(
            agent.provider,
            agent.agent,
            &event.session_id,
            &event.folder,
            event.at.clone(),
        );
        if view.was_deleted(agent.provider, &event.session_id)? {
            // It is still running. What it did before the user deleted it must not come back.
            let bookmark = record.progress.transcript.insert(Bookmark::new(
                event.transcript_path.as_deref().unwrap_or(""),
            ));
            bookmark.withhold(event.transcript_end.unwrap_or(0));
            record.progress.prompted = true;
        }
        Ok(Some(Self {
            record,
            is_new: true,
            story: None,
        }))
    }

    /// Loads the story if that has not happened yet.
    fn story(&mut self, view: &View<'_>) -> Result<&mut Story> {
        let pair = match self.story.take() {
            Some(pair) => pair,
            None if self.is_new => Default::default(),
            None => match view.stored_story(&self.record.session.id)? {
                stored if stored.is_empty() => (stored, self.record.story_of_clues()),
                stored => (stored.clone(), stored),
            },
        };
        Ok(&mut self.story.insert(pair).1)
    }

    /// Takes in what the transcript has gained, or a part of it if that is much.
    pub fn read_transcript(&mut self, view: &View<'_>, event: &Event) -> Result<()> {
        self.note_transcript(view, event);
        let known = self
            .record
            .progress
            .transcript
            .as_ref()
            .map(|bookmark| &bookmark.path);
        let new_path = event
            .transcript_path
            .as_ref()
            .filter(|path| Some(*path) != known);
        if !view.may_read_transcript(&self.record) {
            return Ok(());
        }
        let is_turn_over = matches!(event.moment, Moment::TurnEnd | Moment::End { .. });
        let has_more = |transcript| is_behind(&self.record, &transcript);
        if !is_turn_over && new_path.is_none() && !transcript_of(&self.record).is_some_and(has_more)
        {
            return Ok(());
        }
        let story = std::mem::take(self.story(view)?);
        let mut follower = Follower::new(std::mem::take(&mut self.record), story);
        if let Some(path) = new_path {
            follower.switch_to(path);
        }
        // The opening request of a session that began before Relay was installed lies far in.
        let is_patient = is_turn_over || follower.story.is_empty();
        let budget = match is_patient {
            true => PATIENT_READ_BYTES,
            false => QUICK_READ_BYTES,
        };
        let started = Instant::now();
        loop {
            // After a quick first turn, the file itself may be still to come.
            if let Some(transcript) = transcript_of(&follower.record) {
                follower.advance(&transcript, budget, Some(started + READ_TIME));
            }
            // A turn that "continue" began has no request.
            let notebook = &follower.record.notebook;
            let is_open = notebook.awaits_answer || notebook.turn == Some(Turn::Open);
            let lacks_answer = event.moment == Moment::TurnEnd && is_open;
            if !lacks_answer || started.elapsed() >= agents::of(event.agent).answer_delay() {
                break;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        self.record = follower.record;
        *self.story(view)? = follower.story;
        if let Some(bookmark) = self
            .record
            .progress
            .transcript
            .as_ref()
            .filter(|_| is_turn_over)
            && let Some(title) =
                transcript::title_beside(event.agent, Path::new(&bookmark.path), &event.session_id)
        {
            self.record.apply(Fact::Title(title));
        }
        Ok(())
    }

    /// Keeps the path, and passes over what is written while `capture` is off. It reads nothing.
    fn note_transcript(&mut self, view: &View<'_>, event: &Event) {
        let (Some(path), captures) = (&event.transcript_path, view.store().config().capture) else {
            return;
        };
        let bookmark = self
            .record
            .progress
            .transcript
            .get_or_insert_with(|| Bookmark::new(path));
        if !captures || bookmark.is_withholding {
            if bookmark.path != *path {
                *bookmark = Bookmark::new(path);
            }
            bookmark.withhold(event.transcript_end.unwrap_or(0));
            bookmark.is_withholding = !captures;
        }
        if captures {
            self.record.notebook.clues.transcript_path = Some(path.clone());
        }
    }

    /// Changes the session in memory, and says whether the event is its latest.
    pub fn fold(&mut self, view: &View<'_>, event: &Event, decision: &Decision) -> Result<bool> {
        let horizon = Timestamp::from(view.now() + CLOCK_SLACK);
        let Record {
            session, progress, ..
        } = &mut self.record;
        let is_latest = event.at >= progress.last_event_at || progress.last_event_at > horizon;
        for time in [&mut session.updated_at, &mut session.created_at]
            .into_iter()
            .filter(|time| **time > horizon)
        {
            time.clone_from(&event.at);
        }
        self.note_transcript(view, event);
        if view.store().config().capture {
            note_git(&mut self.record, &event.at, self.is_new);
        }
        for fact in &event.facts {
            if is_latest || !matches!(**fact, Fact::Turn(_) | Fact::Throttled | Fact::Answer(_)) {
                self.take_in(view, event, fact)?;
            }
        }
        let record = &mut self.record;
        if let Moment::Compaction { trigger } = &event.moment {
            count_compaction(record, trigger.clone(), event);
        }
        if is_latest && event.moment != Moment::Aside {
            record.progress.last_event_at = event.at.clone();
            move_on(record, event);
        }
        decision.apply(view, record)?;
        view.link_to_origin(record)?;
        if let Some((_, story)) = &mut self.story {
            story.fit();
            record.notebook.retell(story.entries());
        }
        Ok(is_latest)
    }

    fn take_in(&mut self, view: &View<'_>, event: &Event, fact: &Masked) -> Result<()> {
        let end = event
            .transcript_end
            .or_else(|| transcript_of(&self.record)?.end());
        let mut bookmark = self.record.progress.transcript.as_mut();
        let (met_limit, shows_limit) = bookmark.as_ref().map_or((false, false), |found| {
            (found.ends_at_limit, found.shows_limit())
        });
        if let Some(bookmark) = &mut bookmark {
            match &**fact {
                Fact::Request(_) => bookmark.memory.is_wrapping_up = false,
                Fact::Turn(turn) => {
                    bookmark.hooked_at = end.unwrap_or(bookmark.hooked_at);
                    bookmark.ends_at_limit &= *turn != Turn::Open;
                }
                work if work.is_work() => {
                    bookmark.clues_changed_at = end.max(bookmark.clues_changed_at)
                }
                _ => {}
            }
        }
        match &**fact {
            // Some agents report a turn that the limit has ended like any other.
            Fact::Turn(Turn::Finished) if shows_limit => self
                .record
                .apply(Fact::Turn(Turn::Limit { resets_at: None })),
            Fact::Answer(text) if met_limit => self.story(view)?.hear(
                &Fact::Said(EntryKind::Narration, text.clone()).into(),
                &event.at,
            ),
            said if said.said().is_some() => {
                self.story(view)?.hear(fact, &event.at);
                if matches!(said, Fact::Request(_)) {
                    self.record.notebook.begin_turn();
                }
            }
            other => {
                if let (Fact::Turn(Turn::Finished), Some((_, story))) = (other, &mut self.story) {
                    story.finish_turn();
                }
                self.record.apply(fact.clone());
            }
        }
        Ok(())
    }
}

pub(super) fn apply(
    writer: &Writer<'_>,
    mut loaded: Loaded,
    event: &Event,
    decision: &Decision,
) -> Result<()> {
    let is_latest = loaded.fold(writer, event, decision)?;
    let Loaded {
        mut record,
        is_new,
        story,
    } = loaded;
    if is_new {
        writer.insert(&mut record)?;
        writer.adopt_older_rows(&record.worktree)?;
    } else if is_latest
        && matches!(event.moment, Moment::End { .. })
        && writer.remove_if_empty(&record)?
    {
        return Ok(());
    } else {
        writer.save(&mut record)?;
    }
    if let Some((stored, mut story)) = story {
        writer.save_story_over(&record.session.id, &mut story, &stored)?;
    }
    decision.save(writer, &record)
}

/// A reading from `git status` also counts changed paths, so it stays until the head moves.
fn note_git(record: &mut Record, at: &Timestamp, is_new: bool) {
    let stored = &mut record.session.git;
    let head = Place::of(&record.worktree).head(at.clone());
    if is_new {
        record.notebook.first_commit = head.as_ref().and_then(|head| head.commit.clone());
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
        notebook,
        progress,
        ..
    }: &mut Record,
    event: &Event,
) {
    match &event.moment {
        Moment::Start(source) => {
            progress.prompted |= matches!(source, StartedBy::Resumed | StartedBy::Compacted);
            if *source == StartedBy::Resumed && notebook.turn == Some(Turn::Open) {
                notebook.turn = Some(Turn::Interrupted);
            }
        }
        Moment::Prompt => progress.prompted = true,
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
