//! The part of a plan that is stored. It is kept with an event that has to wait, because the agent
//! has been answered already, so it is part of the spool's format.

use app::api::Limit;
use app::{Result, Session, Status, Timestamp};
use serde::{Deserialize, Serialize};

use crate::facts::{Fact, Turn};
use crate::session::progress::{PendingMessage, Takeover, WindowState};
use crate::session::{Record, Source};
use crate::store::{View, Writer};

/// Sessions are named by Relay ID.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Decision {
    pub(crate) link_to: Option<String>,
    /// The parent that a hook had linked by mistake.
    pub(crate) unlinks: Option<String>,
    pub(crate) chosen: Option<crate::session::story::Chosen>,
    pub(crate) told_until: Timestamp,
    #[serde(alias = "stillOwed")]
    pub(crate) pending: Vec<PendingMessage>,
    /// What was pending when the plan was made. Version 1 of the spool does not say.
    #[serde(alias = "owedBefore")]
    pending_before: Option<Vec<PendingMessage>>,
    /// None leaves it as it is.
    #[serde(alias = "outlook")]
    pub(crate) window: Option<WindowState>,
    pub(crate) takeovers: Vec<Takeover>,
    /// Whether it is at work again, so that `handoff` or `done` is no longer true.
    pub(crate) resumes: bool,
    /// Whether it is `done` and has been asked for more. At a limit there may be no later hook.
    pub(crate) reopens: bool,
    /// The session in whose shell it was started.
    pub(crate) starter: Option<String>,
    /// Its own, or those of the work that it takes. A later turn leaves no other trace of them.
    pub(crate) limits: Vec<Limit>,
    /// The session whose `pass` message it has been given.
    pub(crate) delivered_pass: Option<String>,
    /// What a `rule:` prompt adds to the project.
    pub(crate) rule: Option<crate::store::ProjectItem>,
    /// A `rule:` prompt for which the project had no room. It holds for the task at least.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) task_rule: Option<crate::facts::Masked>,
}

impl Decision {
    pub(crate) fn new(record: &Record) -> Self {
        Self {
            pending: record.progress.pending.clone(),
            pending_before: Some(record.progress.pending.clone()),
            ..Self::default()
        }
    }

    /// Replaces a message of the same purpose.
    pub(crate) fn queue(&mut self, message: PendingMessage) {
        self.pending.retain(|earlier| !message.replaces(earlier));
        self.pending.push(message);
    }

    pub(crate) fn window(&mut self, record: &Record) -> &mut WindowState {
        self.window
            .get_or_insert_with(|| record.progress.window.clone())
    }

    /// Makes only the changes that this plan made, because some agents run a session's hooks side by
    /// side, and another may have queued or delivered something since.
    pub(crate) fn settle(&self, stored: &mut Vec<PendingMessage>) {
        let before = self
            .pending_before
            .clone()
            .unwrap_or_else(|| stored.clone());
        stored.retain(|it| self.pending.contains(it) || !before.contains(it));
        for added in self.pending.iter().filter(|it| !before.contains(it)) {
            stored.retain(|earlier| !added.replaces(earlier));
            stored.push(added.clone());
        }
    }

    /// Changes the session in memory.
    pub fn apply(&self, view: &View<'_>, record: &mut Record) -> Result<()> {
        let progress = &mut record.progress;
        self.settle(&mut progress.pending);
        if self.told_until != Timestamp::default() {
            progress.told_until = self.told_until.clone();
        }
        if let Some(window) = &self.window {
            progress.window = window.clone();
        }
        self.change_status(record);
        if self.chosen.is_some() {
            view.load_story(record)?;
            record.work.chosen.clone_from(&self.chosen);
        }
        if record
            .session
            .parent_session_id
            .take_if(|it| Some(&*it) == self.unlinks.as_ref())
            .is_some()
        {
            (record.work.todos, record.work.kept_todos) = Default::default();
        }
        if let Some(parent) = &self.link_to
            && record.session.parent_session_id.is_none()
            && let Some(parent) = view.try_get(parent)?
            && !view.descends_from(&parent.id, &record.session.id)?
        {
            record.link_to(&parent);
            record.progress.linked_automatically = true;
        }
        Ok(())
    }

    fn change_status(&self, record: &mut Record) {
        let (session, was_done) = (&mut record.session, &mut record.progress.window.was_done);
        if self.resumes || self.reopens {
            *was_done = !self.resumes;
            if is_set_aside(session) {
                session.status = Some(Status::Working);
            }
        } else if record.work.turn == Some(Turn::Finished)
            && std::mem::take(was_done)
            && session.status == Some(Status::Working)
        {
            session.status = Some(Status::Done);
        }
    }

    /// Writes what lies outside the session's own record, once that is stored.
    pub fn save(&self, writer: &Writer<'_>, record: &Record) -> Result<()> {
        let session = &record.session;
        if let Some(mistaken) = &self.unlinks {
            writer.remove_takeover(mistaken, &session.id)?;
        }
        for takeover in &self.takeovers {
            writer.add_takeover(&takeover.from, &session.id, &takeover.at)?;
        }
        // Work that it has taken over is its own, whoever started it.
        if !self.takeovers.is_empty() {
            writer.set_starter(session, None)?;
        } else if self.starter.is_some() {
            writer.set_starter(session, self.starter.as_deref())?;
        }
        for limit in &self.limits {
            writer.add_past_limit(limit)?;
        }
        if let Some(rule) = &self.rule {
            writer.save_rule(rule.clone())?;
        }
        let delivered = self.delivered_pass.as_ref();
        delivered.map_or(Ok(()), |passed| move_message(writer, passed, record))
    }
}

/// Once it has been delivered, the message of a `pass` is a request like any other.
fn move_message(writer: &Writer<'_>, passed: &str, taker: &Record) -> Result<()> {
    let message = writer.pass_message(passed)?;
    if let Some(message) = message.filter(|_| writer.store().config().capture) {
        let mut taker = taker.clone();
        writer.load_story(&mut taker)?;
        taker.apply(
            Fact::Request(message),
            &Source::at(&taker.session.updated_at),
        );
        writer.save(&mut taker)?;
    }
    writer.set_pass_message(passed, None)
}

pub(crate) fn is_set_aside(session: &Session) -> bool {
    matches!(session.status, Some(Status::Handoff | Status::Done))
}
