//! Decides whether to link a session, what it should be told, and when it can be.

mod briefing;

use app::{AgentKind, Result, Session, Status, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::agents;
use crate::agents::hooks::{Invocation, Message, Moment, StartedBy};
use crate::capture::prompt::{self, Prompt};
use crate::store::{Owed, Record, View, Writer};

/// "Continue" looks back this far.
const RECENT: TimeDelta = TimeDelta::days(7);
/// Codex cuts the middle out of anything over 10,000 bytes.
const MAX_CONTEXT_BYTES: usize = 9500;

/// A hook's event, as far as it bears on what the session is told.
pub(crate) struct Occasion<'a> {
    pub invocation: &'a Invocation,
    /// The agent that really ran the hook.
    pub agent: AgentKind,
    pub moment: &'a Moment,
    pub prompt: Option<&'a Prompt>,
    /// Whether this is the first that Relay hears of the session.
    pub is_new: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub decision: Decision,
    pub message: Option<Message>,
}

/// The part of a plan that is stored. It is kept with an event that has to wait, because the agent
/// has been answered already.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Decision {
    link_to: Option<String>,
    told_until: Timestamp,
    still_owed: Vec<Owed>,
}

impl Decision {
    /// Changes the session in memory.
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

    /// Writes what lies outside the session's own record, once that is stored.
    pub fn save(&self, _: &Writer<'_>, _: &Record) -> Result<()> {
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

    fn on_prompt(&mut self, view: &View<'_>, record: &Record, prompt: &Prompt) -> Result<()> {
        let session = &record.session;
        let is_unlinked = session.parent_session_id.is_none();
        let is_first =
            !record.progress.prompted && session.note().is_none() && !record.notebook.shows_work();
        match (&prompt.words, &prompt.passed_session) {
            (Some(words), _) if is_first && is_unlinked && prompt::only_says_go_on(words) => {
                self.go_on(
                    view,
                    record,
                    prompt::named_agent(words).map(|agent| agent.kind),
                )?;
            }
            (_, Some(relay_id)) if is_unlinked => {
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
    pub fn make(view: &View<'_>, occasion: &Occasion<'_>, record: &Record) -> Result<Self> {
        let mut plan = Self::default();
        if !view.store().config().context {
            return Ok(plan);
        }
        let decision = &mut plan.decision;
        decision.still_owed.clone_from(&record.progress.owed);
        if occasion.is_new {
            decision.owe(Owed::Briefing);
        }
        match occasion.moment {
            Moment::Start(StartedBy::Compacted) | Moment::Compaction { .. } => {
                // A recap repeats the session's ID and how to leave a note.
                decision.still_owed.retain(|owed| *owed != Owed::Briefing);
                decision.owe(Owed::Recap);
            }
            Moment::Start(_) => decision.owe(Owed::Briefing),
            Moment::Prompt => {
                decision.on_prompt(view, record, occasion.prompt.unwrap_or(&Prompt::default()))?
            }
            _ => {}
        }
        if agents::of(occasion.agent).shows_reply(occasion.moment) {
            plan.deliver(view, occasion.invocation, record)?;
        }
        Ok(plan)
    }

    fn deliver(&mut self, view: &View<'_>, call: &Invocation, record: &Record) -> Result<()> {
        for owed in std::mem::take(&mut self.decision.still_owed) {
            let Some(message) = briefing::message(view, call, record, &owed)? else {
                continue;
            };
            let whole = self.message.get_or_insert_default();
            if whole.context.len() + message.context.len() > MAX_CONTEXT_BYTES {
                self.decision.still_owed.push(owed);
                continue;
            }
            whole
                .context
                .push_str(if whole.context.is_empty() { "" } else { "\n\n" });
            whole.context.push_str(&message.context);
            whole.notice = message.notice.or(whole.notice.take());
        }
        Ok(())
    }
}
