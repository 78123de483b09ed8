//! Decides whether to link a session, what it should be told, and when it can be.

mod cleared;
mod messages;
mod observation;
mod picking;
mod prompt;
mod rules;
mod stage;
#[cfg(test)]
mod tests;

use app::{AgentKind, Result};

use self::messages::Author;
use crate::agents;
use crate::agents::hooks::{Invocation, Message, Moment, StartedBy};
use crate::agents::host_text::Prompt;
use crate::capture::decision::Decision;
use crate::session::Record;
use crate::session::progress::PendingMessage;
use crate::store::View;

/// Codex cuts the middle out of anything over 10,000 bytes.
const MAX_CONTEXT_BYTES: usize = 9500;
/// The longest message of `relay pass`, which has to fit beside a handoff.
pub const MAX_INSTRUCTION_BYTES: usize = 2000;

/// A hook's event, as far as it bears on what the session is told.
pub(crate) struct Occasion<'a> {
    pub invocation: &'a Invocation,
    /// The agent that really ran the hook.
    pub agent: AgentKind,
    pub moment: &'a Moment,
    pub prompt: Option<&'a Prompt>,
    /// Whether other machines may know of newer work than the store does.
    pub is_behind: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub decision: Decision,
    pub message: Option<Message>,
    /// Whether it would be another once the store is no longer behind.
    pub awaits_fetch: bool,
}

/// What a plan is made from. `record` is the session as it was before the event.
#[derive(Clone, Copy)]
struct Planner<'a> {
    view: &'a View<'a>,
    occasion: &'a Occasion<'a>,
    record: &'a Record,
}

impl Plan {
    /// Only reads, so that the agent can be answered even while another process holds the lock.
    /// `edits` says whether the event reports an edited file.
    pub fn of(
        view: &View<'_>,
        occasion: &Occasion<'_>,
        record: &Record,
        edits: bool,
    ) -> Result<Self> {
        let planner = Planner {
            view,
            occasion,
            record,
        };
        let mut decision = Decision::new(record);
        planner.observe(&mut decision, edits)?;
        if let Some(rule) = occasion.prompt.and_then(|prompt| prompt.rule.as_deref()) {
            planner.add_rule(rule, &mut decision)?;
        }
        if !view.store().config().context {
            return Ok(Self {
                decision,
                ..Self::default()
            });
        }
        if record.is_new {
            decision.queue(PendingMessage::Briefing);
        }
        if matches!(
            occasion.moment,
            Moment::Start(_) | Moment::Compaction { .. }
        ) {
            decision.window(record).rules_told = None;
        }
        match (occasion.moment, occasion.prompt) {
            (Moment::Start(StartedBy::Compacted) | Moment::Compaction { .. }, _) => {
                // A recap repeats the session's ID and how to leave a note.
                decision
                    .pending
                    .retain(|it| *it != PendingMessage::Briefing);
                decision.queue(PendingMessage::Recap);
            }
            (Moment::Start(_), _) => decision.queue(PendingMessage::Briefing),
            (Moment::Prompt, Some(prompt)) => planner.answer(prompt, &mut decision)?,
            _ => {}
        }
        let awaits_fetch =
            occasion.is_behind && decision.pending.contains(&PendingMessage::Fetching);
        let mut message = None;
        if agents::of(occasion.agent).shows_reply(occasion.moment) {
            planner.watch_quota(&mut decision);
            // A first prompt may be a script's only one, whose output a briefing would spoil.
            let holds_briefing = agents::of(occasion.agent).prints_replies()
                && !record.progress.prompted
                && decision.pending == [PendingMessage::Briefing];
            decision.pending.retain(|_| !holds_briefing);
            message = planner.deliver(&mut decision)?;
            if holds_briefing {
                decision.queue(PendingMessage::Briefing);
            }
        }
        Ok(Self {
            decision,
            message,
            awaits_fetch,
        })
    }
}

impl Planner<'_> {
    /// What does not fit stays pending for the next reply.
    fn deliver(self, decision: &mut Decision) -> Result<Option<Message>> {
        let mut pending = std::mem::take(&mut decision.pending);
        pending.sort_by_key(PendingMessage::can_wait);
        let (mut contexts, mut notices) = (Vec::new(), Vec::new());
        let mut room = MAX_CONTEXT_BYTES;
        for next in pending {
            let Some(message) = Author::new(self).write(&next)? else {
                continue;
            };
            if message.context.len() > room && !contexts.is_empty() {
                decision.pending.push(next);
                continue;
            }
            if let PendingMessage::Passed(relay_id) = next {
                decision.delivered_pass = Some(relay_id);
            }
            room = room.saturating_sub(message.context.len() + 2);
            contexts.push(message.context);
            notices.extend(message.notice);
        }
        let untold = decision.window.clone();
        match self.tell_rules(decision)? {
            Some(rules) if rules.context.len() > room => decision.window = untold,
            Some(rules) => {
                contexts.push(rules.context);
                notices.extend(rules.notice);
            }
            None => {}
        }
        Ok((!contexts.is_empty()).then(|| Message {
            context: contexts.join("\n\n"),
            notice: (!notices.is_empty()).then(|| notices.join("\n")),
        }))
    }
}
