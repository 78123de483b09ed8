//! What `relay hook` does with an agent's event: read the payload and the transcript, decide what to
//! tell the agent, and only then take the write lock to store what happened.

mod apply;
mod event;
pub mod log;
pub mod payload;
pub(crate) mod spool;

use app::{ErrorCode, Result};
use serde_json::{Value, json};

use self::apply::Loaded;
use self::event::Event;
pub use crate::agents::hooks::Invocation;
#[doc(hidden)]
pub use crate::agents::hooks::Invocation as Call;
use crate::agents::hooks::Moment;
use crate::delivery::{Occasion, Plan};
use crate::json::Json;
use crate::store::{OpenStore, View};
use crate::transcript::follow::Progressed;
use crate::{Store, agents};

/// Handles one payload and returns the JSON object to print.
pub fn run(store: &Store, invocation: &Invocation, payload: &Value) -> Result<Value> {
    let mut reply = Value::Null;
    handle(store, invocation, &payload.to_string(), |given| {
        reply = given
    })?;
    Ok(reply)
}

/// Gives `answer` the JSON object to print, before any housekeeping. A failure to write is logged,
/// and the agent still gets its answer.
pub fn handle(
    store: &Store,
    invocation: &Invocation,
    payload: &str,
    answer: impl FnOnce(Value),
) -> Result<()> {
    let Some(event) = Event::of(
        invocation,
        Json(payload),
        store.config(),
        store.now().into(),
    )?
    else {
        answer(json!({}));
        return Ok(());
    };
    let open = store.open();
    if let Ok(open) = &open
        && spool::has_events(store.dir())
    {
        // What waits there bears on the decision. If the lock is held, the draft reads it instead.
        let _ = open.write(|_| Ok(()));
    }
    let make = |view: &View<'_>| Draft::make(view, invocation, &event);
    let on_open = open.as_ref().ok().and_then(|open| open.read(make).ok());
    let mut draft = on_open
        .or_else(|| store.read(make).ok())
        .unwrap_or_default();
    let written = open.and_then(|open| draft.write(&open, &event).map(|()| open));
    let written = written.map(Some).or_else(|error| match error.code {
        ErrorCode::DbBusy => spool::keep(store.dir(), &event, &draft.plan.decision).map(|()| None),
        _ => Err(error),
    });
    answer(agents::of(event.agent).reply(&event.moment, draft.plan.message));
    // Not at the start or on a prompt, where the user is waiting for the agent to begin.
    let has_time = event.moment == Moment::TurnEnd;
    let kept = written.and_then(|open| open.map_or(Ok(()), |open| open.keep_house(has_time)));
    if let Err(error) = kept {
        log::append(store.dir(), event.agent.agent().alias, &error.to_string());
    }
    Ok(())
}

/// All that can be worked out without the write lock.
#[derive(Default)]
struct Draft {
    plan: Plan,
    transcript: Progressed,
    /// The session as it was read, which saves reading it again if nobody has written since.
    loaded: Option<(Loaded, i64)>,
}

impl Draft {
    fn make(view: &View<'_>, invocation: &Invocation, event: &Event) -> Result<Self> {
        let waiting = spool::events_of(view, event)?;
        let Some(mut loaded) = Loaded::of(view, waiting.first().map_or(event, |kept| &kept.event))?
        else {
            return Ok(Self::default());
        };
        for kept in &waiting {
            loaded.fold(view, &kept.event, &kept.decision)?;
            loaded.is_new = false;
        }
        let transcript = loaded.read_transcript(view, event)?;
        let occasion = Occasion {
            invocation,
            agent: event.agent,
            moment: &event.moment,
            prompt: event.prompt.as_ref(),
            is_new: loaded.is_new,
        };
        let plan = Plan::make(view, &occasion, &loaded.record)?;
        let version = view.data_version()?;
        let loaded = waiting.is_empty().then_some((loaded, version));
        Ok(Self {
            plan,
            transcript,
            loaded,
        })
    }

    fn write(&mut self, open: &OpenStore<'_>, event: &Event) -> Result<()> {
        open.write(|writer| {
            let unchanged = writer.unchanged_version()?;
            writer.set_meta(
                &format!("hook:{}", event.agent.agent().alias),
                event.at.as_str(),
            )?;
            let loaded = match self.loaded.take() {
                Some((loaded, version)) if Some(version) == unchanged => loaded,
                _ => {
                    let Some(mut loaded) = Loaded::of(writer, event)? else {
                        return Ok(());
                    };
                    loaded.take_in(writer, event, &self.transcript)?;
                    loaded
                }
            };
            apply::apply(writer, loaded, event, &self.plan.decision)
        })
    }
}
