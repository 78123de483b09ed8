//! Decides whether to link a session, what it should be told, and when it can be.

use app::{AgentKind, Result, Session, Status, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::apply::Loaded;
use super::event::{Event, Intent, Moment, Source};
use super::{Call, briefing};
use crate::store::{Owed, Record, View};

/// "Continue" looks back this far.
const RECENT: TimeDelta = TimeDelta::days(7);
/// Codex cuts the middle out of anything over 10,000 bytes.
const MAX_CONTEXT_BYTES: usize = 9500;

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub decision: Decision,
    /// For the model.
    context: String,
    /// For the user.
    notice: Option<String>,
}

/// The part of a plan that is stored. It is kept with an event that has to wait, because the agent
/// has been answered already.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Decision {
    link_to: Option<String>,
    told_until: Timestamp,
    still_owed: Vec<Owed>,
}

impl Decision {
    pub fn apply(&self, view: &View<'_>, record: &mut Record) -> Result<()> {
        record.progress.owed.clone_from(&self.still_owed);
        record.progress.told_until = self
            .told_until
            .clone()
            .max(record.progress.told_until.clone());
        if let Some(parent) = self
            .link_to
            .as_ref()
            .filter(|_| record.session.parent_session_id.is_none())
            && let Some(parent) = view.try_get(parent)?
            && !view.descends_from(&parent.id, &record.session.id)?
        {
            record.link_to(&parent);
            record.progress.linked_automatically = true;
        }
        Ok(())
    }

    fn owe(&mut self, owed: Owed) {
        self.still_owed
            .retain(|earlier| std::mem::discriminant(earlier) != std::mem::discriminant(&owed));
        self.still_owed.push(owed);
    }

    fn link(&mut self, parent: Session) {
        self.owe(Owed::Handoff(parent.id.clone()));
        self.link_to = Some(parent.id);
    }

    fn on_prompt(&mut self, view: &View<'_>, record: &Record, intent: &Intent) -> Result<()> {
        let session = &record.session;
        let is_unlinked = session.parent_session_id.is_none();
        let is_first =
            !record.progress.prompted && session.note().is_none() && !record.notebook.shows_work();
        match intent {
            Intent::GoOn(from) if is_first && is_unlinked => self.go_on(view, record, *from)?,
            Intent::Passed(relay_id) if is_unlinked => {
                if let Some(parent) = view
                    .try_get(relay_id)?
                    .filter(|parent| parent.id != session.id)
                {
                    self.link(parent);
                }
            }
            _ => {}
        }
        if let Some(successor) =
            view.latest_successor(&session.id, record.progress.told_until.as_str())?
        {
            self.told_until = successor.updated_at;
            self.owe(Owed::Successor(successor.id));
        }
        Ok(())
    }

    fn go_on(&mut self, view: &View<'_>, record: &Record, from: Option<AgentKind>) -> Result<()> {
        let Session { project, id, .. } = &record.session;
        let since = Timestamp::from(view.now() - RECENT);
        let candidates = view.candidates(
            project,
            &record.worktree,
            &since,
            from.map(|kind| kind.agent().agent),
            id,
        )?;
        let is_waiting = |session: &Session| {
            session.state.is_cut_short()
                && !session.taken_up
                && session.status != Some(Status::Done)
        };
        if candidates
            .iter()
            .filter(|session| is_waiting(session))
            .count()
            > 1
        {
            let listed = candidates
                .into_iter()
                .enumerate()
                .filter(|(index, session)| *index == 0 || is_waiting(session));
            self.owe(Owed::Choice(
                listed.map(|(_, session)| session.id).collect(),
            ));
        } else if let Some(latest) = candidates.first() {
            // Work that was declared done gives way to work that was cut short.
            let is_done = latest.status == Some(Status::Done);
            let waiting = candidates
                .iter()
                .find(|session| is_done && is_waiting(session));
            self.link(waiting.unwrap_or(latest).clone());
        }
        Ok(())
    }
}

impl Plan {
    /// Only reads, so that the agent can be answered even while another process holds the lock.
    pub fn make(
        view: &View<'_>,
        call: &Call,
        event: &Event,
        Loaded { record, is_new }: &Loaded,
    ) -> Result<Self> {
        let mut plan = Self::default();
        if !view.store().config().context {
            return Ok(plan);
        }
        let decision = &mut plan.decision;
        decision.still_owed.clone_from(&record.progress.owed);
        if *is_new {
            decision.owe(Owed::Briefing);
        }
        match &event.moment {
            Moment::Start(Source::Compacted) | Moment::Compaction { .. } => {
                // A recap repeats the session's ID and how to leave a note.
                decision.still_owed.retain(|owed| *owed != Owed::Briefing);
                decision.owe(Owed::Recap);
            }
            Moment::Start(_) => decision.owe(Owed::Briefing),
            Moment::Prompt(intent) => decision.on_prompt(view, record, intent)?,
            _ => {}
        }
        if context_event(event).is_some() {
            plan.deliver(view, call, record)?;
        }
        Ok(plan)
    }

    fn deliver(&mut self, view: &View<'_>, call: &Call, record: &Record) -> Result<()> {
        for owed in std::mem::take(&mut self.decision.still_owed) {
            let Some(message) = briefing::message(view, call, record, &owed)? else {
                continue;
            };
            if self.context.len() + message.context.len() > MAX_CONTEXT_BYTES {
                self.decision.still_owed.push(owed);
                continue;
            }
            self.context
                .push_str(if self.context.is_empty() { "" } else { "\n\n" });
            self.context.push_str(&message.context);
            self.notice = message.notice.or(self.notice.take());
        }
        Ok(())
    }

    /// Exactly the keys that the agent knows: Codex drops a reply that has any other.
    pub fn reply(self, event: &Event) -> Value {
        let Some(event_name) = context_event(event).filter(|_| !self.context.is_empty()) else {
            let asks_to_proceed =
                event.agent == AgentKind::Cursor && matches!(event.moment, Moment::Prompt(_));
            return if asks_to_proceed {
                json!({ "continue": true })
            } else {
                json!({})
            };
        };
        if event.agent == AgentKind::Cursor {
            return json!({ "additional_context": self.context });
        }
        let mut reply = json!({ "hookSpecificOutput": { "hookEventName": event_name, "additionalContext": self.context } });
        if let Some(notice) = self.notice.filter(|_| event.agent != AgentKind::Grok) {
            reply["systemMessage"] = notice.into();
        }
        reply
    }
}

/// The agent's name for this event, if it shows the event's reply to the model.
fn context_event(event: &Event) -> Option<&'static str> {
    match (event.agent, &event.moment) {
        (AgentKind::Grok, Moment::Work) => Some("PostToolUse"),
        (AgentKind::Grok, _) | (AgentKind::Gemini, Moment::Start(Source::Cleared)) => None,
        (_, Moment::Start(_)) => Some("SessionStart"),
        (AgentKind::Gemini, Moment::Prompt(_)) => Some("BeforeAgent"),
        (AgentKind::Claude | AgentKind::Codex, Moment::Prompt(_)) => Some("UserPromptSubmit"),
        _ => None,
    }
}
