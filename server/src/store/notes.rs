//! The writes that an agent or a user asks for: `record`, `update`, `continue` and `pin`.
//! Callers check values with [`crate::text::input`] first.

use app::session::{AUTOMATIC_SUMMARY, Git};
use app::{Error, ErrorCode, Result, Session, Shell, Status, Timestamp, lines, text};
use serde_json::json;

use super::{SessionRef, Writer};
use crate::facts::Turn;
use crate::session::{Part, Record};
use crate::text::{private, secrets};

#[derive(Clone, Debug, Default)]
pub struct NewSession {
    pub provider: String,
    pub agent: String,
    pub session_id: String,
    pub summary: String,
    pub name: Option<String>,
    pub model: Option<String>,
    pub status: Option<Status>,
    pub git: Option<Git>,
}

/// Only what is given changes.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub summary: Option<String>,
    pub name: Option<String>,
    pub model: Option<String>,
    pub status: Option<Status>,
    pub git: Option<Git>,
    /// Whether the session's own agent makes it. Another's note does not show that it works again.
    pub is_own: bool,
}

fn masked(text: &str) -> String {
    secrets::mask(&private::strip(text, false)).into_owned()
}

impl Writer<'_> {
    /// `folder` is normalised. Repeating the very same call is a retry, and succeeds.
    pub fn record_session(&self, new: NewSession, folder: &str) -> Result<Session> {
        let Some(mut record) = self.stored_record(&new.provider, &new.session_id)? else {
            return self.create(new, folder, None);
        };
        let stored = &record.session;
        let first_note =
            "SELECT summary FROM session_updates WHERE session_id = ? AND sequence = 1";
        let is_retry = stored.agent == new.agent
            && stored.session_name == new.name.as_deref().map(masked)
            && stored.model == new.model
            && stored.working_directory == folder
            && stored.parent_session_id.is_none()
            && self.column::<String>(first_note, [&stored.id])? == [masked(&new.summary)];
        if !is_retry {
            return Err(already_exists(stored));
        }
        self.reopen(&mut record)
    }

    pub fn update(&self, target: &SessionRef, change: Change) -> Result<Session> {
        let mut record = self.record(self.find(target)?)?;
        self.change(&mut record, change)
    }

    /// Makes `child` continue `parent`, and returns both. Without a `folder`, a new child takes its
    /// parent's, even one that is gone.
    pub fn continue_session(
        &self,
        parent: &SessionRef,
        mut child: NewSession,
        folder: Option<&str>,
    ) -> Result<(Session, Session)> {
        let parent = self.find(parent)?;
        let Some(mut record) = self.stored_record(&child.provider, &child.session_id)? else {
            child.name = child.name.or_else(|| parent.session_name.clone());
            let session = self.create(
                child,
                folder.unwrap_or(&parent.working_directory),
                Some(&parent),
            )?;
            return Ok((session, self.get(&parent.id)?));
        };
        let chosen_parent = record
            .session
            .parent_session_id
            .clone()
            .filter(|_| !record.progress.linked_automatically);
        if let Some(other) = chosen_parent
            .as_ref()
            .filter(|chosen| **chosen != parent.id)
        {
            let id = &child.session_id;
            let message = text!(
                "{id} already continues another session",
                "{id}은(는) 이미 다른 세션을 이어받았습니다"
            );
            return Err(parent_conflict(message, &record.session)
                .with_details(json!({ "parentSessionId": other })));
        }
        if record.session.agent != child.agent {
            return Err(already_exists(&record.session)
                .with_details(json!({ "agent": record.session.agent })));
        }
        let session = if chosen_parent.is_some() {
            self.reopen(&mut record)?
        } else {
            if self.descends_from(&parent.id, &record.session.id)? {
                let message = text!(
                    "A session cannot continue itself or one of its descendants",
                    "세션은 자기 자신이나 자신의 후속 세션을 이어받을 수 없습니다"
                );
                return Err(parent_conflict(message, &record.session));
            }
            if record
                .session
                .parent_session_id
                .as_ref()
                .is_some_and(|mistaken| *mistaken != parent.id)
            {
                self.load_story(&mut record)?;
                record.work.chosen =
                    Some(crate::session::story::Chosen::by(None, self.now().into()));
            }
            record.link_to(&parent);
            record.progress.linked_automatically = false;
            record
                .progress
                .pending
                .retain(|it| !matches!(it, crate::session::progress::PendingMessage::Handoff(id) if *id != parent.id));
            let NewSession {
                summary,
                name,
                model,
                status,
                git,
                ..
            } = child;
            self.change(
                &mut record,
                Change {
                    summary: Some(summary),
                    name,
                    model,
                    status,
                    git,
                    is_own: true,
                },
            )?
        };
        Ok((session, self.get(&parent.id)?))
    }

    /// A pin leaves `updatedAt` and the history alone.
    pub fn set_pinned(&self, target: &SessionRef, pinned: bool) -> Result<Session> {
        let mut record = self.record(self.find(target)?)?;
        record.session.pinned = pinned;
        self.save_and_get(&mut record, &[Part::Pin])
    }

    fn create(&self, new: NewSession, folder: &str, parent: Option<&Session>) -> Result<Session> {
        self.refuse_ignored(folder)?;
        let mut record = Record::new(
            &new.provider,
            &new.agent,
            &new.session_id,
            folder,
            self.now().into(),
        );
        if let Some(parent) = parent.filter(|parent| {
            parent.working_directory == folder && !std::path::Path::new(folder).is_dir()
        }) {
            record.worktree = self.record(parent.clone())?.worktree;
            record.session.project.clone_from(&parent.project);
        }
        let session = &mut record.session;
        session.summary = masked(&new.summary);
        session.session_name = new.name.as_deref().map(masked);
        (session.model, session.status, session.git) = (new.model, new.status, new.git);
        if let Some(parent) = parent {
            record.link_to(parent);
        }
        self.save(&mut record)?;
        self.adopt_older_rows(&record.worktree)?;
        self.get(&record.session.id)
    }

    fn change(&self, record: &mut Record, change: Change) -> Result<Session> {
        self.refuse_ignored(&record.session.working_directory)?;
        let now = Timestamp::from(self.now());
        let given = [
            (Part::Name, change.name.is_some()),
            (Part::Model, change.model.is_some()),
            (Part::Status, change.status.is_some()),
            (Part::Note, change.summary.is_some()),
            (Part::End, change.summary.is_some()),
        ];
        let given: Vec<Part> = given
            .into_iter()
            .filter_map(|(part, is_given)| is_given.then_some(part))
            .collect();
        let has_note = change
            .summary
            .as_ref()
            .is_some_and(|it| it != AUTOMATIC_SUMMARY);
        let was_cut_short =
            record.session.state.is_cut_short() || (record.is_in_mid_turn() && record.has_died());
        // The new time and a cleared end would make a turn that died look as if it ran.
        if was_cut_short && record.work.turn == Some(Turn::Open) {
            record.work.turn = Some(Turn::Interrupted);
        }
        if change.status.is_some() {
            let window = &mut record.progress.window;
            (window.resumes_on_edit, window.was_done) = (false, false);
        }
        // Nor may the new time make work wait again that another session has taken up.
        if record.session.taken_up
            && !change.is_own
            && change.status != Some(Status::Handoff)
            && let Some(taker) = self.takers(&record.session.id)?.first()
        {
            self.add_takeover(&record.session.id, &taker.id, &now)?;
            self.mark_unsent(&taker.id)?;
        }
        let session = &mut record.session;
        session.session_name = change
            .name
            .as_deref()
            .map(masked)
            .or(session.session_name.take());
        session.model = change.model.or(session.model.take());
        session.status = change.status.or(session.status);
        session.git = change.git.or(session.git.take());
        if let Some(summary) = change.summary {
            session.summary = masked(&summary);
            if change.is_own || !was_cut_short {
                (session.ended_at, session.end_reason) = (None, None);
            }
            self.append_history(&session.id, &session.summary, change.status, &now)?;
            // A session that writes a note is working again, whatever had stopped it.
            if was_cut_short && change.is_own {
                record.resume(&now);
            }
        }
        record.session.updated_at = now;
        let session = self.save_and_get(record, &given)?;
        if has_note && session.note().is_none() {
            return Err(Error::invalid(text!(
                "Each sentence of this note has words that `relay forget` removed, so nothing was changed",
                "이 메모는 모든 문장에 `relay forget`으로 지운 단어가 들어 있어 아무것도 바꾸지 않았습니다"
            )));
        }
        Ok(session)
    }

    fn reopen(&self, record: &mut Record) -> Result<Session> {
        (record.session.ended_at, record.session.end_reason) = (None, None);
        self.save_and_get(record, &[])
    }

    fn save_and_get(&self, record: &mut Record, restated: &[Part]) -> Result<Session> {
        self.save_restating(record, restated)?;
        self.get(&record.session.id)
    }
}

impl super::View<'_> {
    pub fn refuse_ignored(&self, folder: &str) -> Result<()> {
        if !self.store.config().ignores(folder) {
            return Ok(());
        }
        let config = self.store.dir().config();
        let config = config.display();
        Err(Error::invalid(text!(
            "Sessions in {folder} are never recorded",
            "{folder}의 세션은 기록하지 않습니다"
        ))
        .with_hint(text!(
            "That folder is listed under \"ignore\" in {config}.",
            "이 폴더는 {config}의 \"ignore\" 목록에 있습니다."
        )))
    }
}

fn already_exists(stored: &Session) -> Error {
    let (id, agent) = (&stored.provider_session_id, &stored.agent);
    let message = text!(
        "{id} is already recorded, for the agent {agent}",
        "{id}은(는) 이미 {agent} 에이전트의 세션으로 기록되어 있습니다"
    );
    let (id, provider) = (Shell::NATIVE.quote(id), &stored.provider);
    Error::new(ErrorCode::SessionExists, message).try_command(format!(
        "relay update --session-id {id} --provider {provider} --summary '…'"
    ))
}

fn parent_conflict(message: app::Text, child: &Session) -> Error {
    Error::new(ErrorCode::ParentConflict, message).try_command(lines::command_on(
        "chain",
        child,
        "",
        Shell::NATIVE,
    ))
}
