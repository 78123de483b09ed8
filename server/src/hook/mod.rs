//! What `relay hook` does with an agent's event: read the payload and the transcript, decide what to
//! tell the agent, and only then take the write lock to store what happened.

pub mod delivery;
mod mistakes;

use std::time::{Duration, Instant};

use app::{ErrorCode, Result};
use serde_json::{Value, json};

pub use self::mistakes::refusal;
pub use crate::agents::hooks::Invocation;
use crate::capture::event::Event;
use crate::capture::{apply, log, spool};

use crate::agents::hooks::{Moment, StartedBy};
use crate::facts::{Fact, Masked, Turn};
use crate::hook::delivery::{Occasion, Plan};
use crate::session::{Bookmark, Record};
use crate::store::{OpenStore, View};
use crate::text::intent::{self, Wish};
use crate::text::json::Json;
use crate::{Store, agents, sync};

const SPOOL_WAIT: Duration = Duration::from_millis(300);
/// What is left for the handoff and the write, once a fetch has been waited for.
const AFTER_FETCH: Duration = Duration::from_millis(600);

/// Handles one payload and returns the JSON object to print.
pub fn run(store: &Store, invocation: &Invocation, payload: &impl ToString) -> Result<Value> {
    let mut reply = Value::Null;
    handle(
        store,
        invocation,
        &payload.to_string(),
        |given| reply = given,
        |_| (),
    )?;
    Ok(reply)
}

/// Gives `answer` the JSON object to print, before any housekeeping. A failure to write is logged,
/// and the agent still gets its answer. `start_sync` starts one in the background, if it is due.
pub fn handle(
    store: &Store,
    invocation: &Invocation,
    payload: &str,
    answer: impl FnOnce(Value),
    start_sync: impl Fn(sync::Occasion),
) -> Result<()> {
    let Some(event) = Event::of(
        invocation,
        Json(payload),
        store.config(),
        store.now().into(),
    )?
    .and_then(|event| crate::capture::ignored::filter(store, event)) else {
        answer(json!({}));
        return Ok(());
    };
    if spool::has_events(store.dir()) {
        // What waits there bears on the decision. If the lock is held, the draft reads it instead.
        let hasty = store.clone().for_hook(Instant::now() + SPOOL_WAIT);
        let _ = spool::drain(&hasty);
    }
    let (mut store, mut is_behind) = (store.clone(), false);
    if awaits_fetch(&store, invocation, &event) {
        let deadline = store.hook_deadline().unwrap_or_else(Instant::now);
        start_sync(sync::Occasion::Choice);
        is_behind = !sync::wait_for_fetch_until(store.dir(), deadline - AFTER_FETCH / 2);
        store = store.for_hook(deadline + AFTER_FETCH / 2);
    }
    let open = store.open();
    let make = |view: &View<'_>| Draft::make(view, invocation, &event, is_behind);
    let on_open = open.as_ref().ok().and_then(|open| open.read(make).ok());
    let mut draft = on_open
        .or_else(|| store.read(make).ok())
        .unwrap_or_default();
    let written = open.and_then(|open| draft.write(&open, &event).map(|()| open));
    let written = written.map(Some).or_else(|error| match error.code {
        ErrorCode::DbBusy => spool::keep(store.dir(), &event, &draft.plan.decision).map(|()| None),
        _ => Err(error),
    });
    answer(agents::of(event.agent).reply(&event.moment, draft.plan.message.take()));
    // Not at the start or on a prompt, where the user is waiting for the agent to begin.
    let has_time = event.moment == Moment::TurnEnd;
    let kept = written.and_then(|open| open.map_or(Ok(()), |open| open.keep_house(has_time)));
    if let Err(error) = kept {
        log::append(store.dir(), event.agent.agent().alias, &error.to_string());
    }
    start_sync(occasion_to_sync(&event, &draft));
    Ok(())
}

/// Whether the prompt asks for work that another machine may have gone on with.
fn awaits_fetch(store: &Store, invocation: &Invocation, event: &Event) -> bool {
    let words = event.prompt.as_ref().and_then(|it| it.words.as_deref());
    let as_if_behind = |view: &View<'_>| Draft::make(view, invocation, event, true);
    words.is_some_and(|words| {
        sync::may_be_behind(store) && intent::read(words).kind != Wish::OwnTask
    }) && store
        .read(as_if_behind)
        .is_ok_and(|draft| draft.plan.awaits_fetch)
}

fn occasion_to_sync(event: &Event, draft: &Draft) -> sync::Occasion {
    let is_limit = |fact: &Masked| matches!(**fact, Fact::Turn(Turn::Limit { .. }));
    match event.moment {
        _ if event.facts.iter().any(is_limit) => sync::Occasion::Limit,
        Moment::TurnEnd if draft.transcript_shows_limit => sync::Occasion::Limit,
        Moment::TurnEnd => sync::Occasion::TurnFinished,
        Moment::Start(StartedBy::Compacted) => sync::Occasion::Work,
        Moment::Start(_) => sync::Occasion::Start,
        Moment::End { .. } => sync::Occasion::End,
        _ => sync::Occasion::Work,
    }
}

/// All that can be worked out without the write lock.
#[derive(Default)]
struct Draft {
    plan: Plan,
    /// The session with what its transcript has gained.
    caught_up: Option<Record>,
    /// What that builds on: the session as stored, and the store's version then.
    base: (Option<Record>, i64),
    transcript_shows_limit: bool,
    /// Whether it is no session of the user's, so that nothing is stored.
    is_aside: bool,
}

impl Draft {
    fn make(
        view: &View<'_>,
        invocation: &Invocation,
        event: &Event,
        is_behind: bool,
    ) -> Result<Self> {
        let waiting = spool::events_of(view, event)?;
        let first = waiting.first().map_or(event, |kept| &kept.event);
        let Some(mut record) = apply::record_of(view, first)? else {
            return Ok(Self::default());
        };
        let base = (
            (!record.is_new).then(|| record.clone()),
            view.data_version()?,
        );
        for kept in &waiting {
            apply::fold(view, &mut record, &kept.event, &kept.decision)?;
            record.is_new = false;
        }
        apply::read_transcript(view, &mut record, event)?;
        if record.is_new && record.is_aside() {
            return Ok(Self {
                is_aside: true,
                ..Self::default()
            });
        }
        let occasion = Occasion {
            invocation,
            agent: event.agent,
            moment: &event.moment,
            prompt: event.prompt.as_ref(),
            is_behind,
        };
        let edits = event
            .facts
            .iter()
            .any(|fact| matches!(**fact, Fact::Edited(_)));
        let mut plan = Plan::of(view, &occasion, &record, edits)?;
        mistakes::tell_once(view.store().config(), &occasion, &record, &mut plan);
        let bookmark = record.progress.transcript.as_ref();
        let transcript_shows_limit = bookmark.is_some_and(Bookmark::shows_limit);
        let caught_up = waiting.is_empty().then_some(record);
        Ok(Self {
            plan,
            caught_up,
            base,
            transcript_shows_limit,
            is_aside: false,
        })
    }

    fn write(&mut self, open: &OpenStore<'_>, event: &Event) -> Result<()> {
        let replayed = open.write(|writer| {
            let replayed = spool::replay(writer)?;
            let unchanged = writer.unchanged_version()?;
            writer.set_meta(
                &format!("hook:{}", event.agent.agent().alias),
                event.at.as_str(),
            )?;
            let (base, version) = &self.base;
            let record = match self.caught_up.take() {
                Some(caught_up) if unchanged == Some(*version) => Some(caught_up),
                // If another hook of this session came between, the next one reads the transcript.
                caught_up => apply::record_of(writer, event)?.map(|stored| {
                    let is_as_read = base.as_ref() == (!stored.is_new).then_some(&stored);
                    caught_up.filter(|_| is_as_read).unwrap_or(stored)
                }),
            };
            if let Some(record) = record.filter(|_| !self.is_aside) {
                apply::save(writer, record, event, &self.plan.decision)?;
            }
            Ok(replayed)
        });
        replayed.map(spool::remove)
    }
}
