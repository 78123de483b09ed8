//! The tools: what a model is told about each, and what each does. None deletes anything or reaches
//! outside the machine, and Codex asks before any tool that does not say so.

use app::api::versioned_json;
use app::{Result, Session};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use serde_json::{Value, json};
use server::capture::spool;
use server::handoff::quoting;
use server::store::{Change, Filter, NewSession};
use server::system::git::Place;
use server::text::input::{self, optional};
use server::{Store, work};

use super::arguments::{Continue, Handoff, Note, Recall, Search};
use super::caller::{Caller, Own};
use crate::actions;
use crate::commands::update::announce_status;
use crate::language::lang;

const DEFAULT_RESULTS: u64 = 10;

/// Made for one call.
pub struct Tools {
    pub store: Store,
    pub caller: Caller,
}

impl Tools {
    /// Find earlier sessions by words in their notes, requests or files, newest first. Without words it lists this project's.
    #[tool(annotations(
        read_only_hint = true,
        idempotent_hint = true,
        destructive_hint = false,
        open_world_hint = false
    ))]
    pub fn search(&self, Parameters(given): Parameters<Search>) -> Result<String> {
        let query = given.query.filter(|words| !words.trim().is_empty());
        let mut filter = Filter {
            words: optional("query", query.as_deref(), input::query)?,
            ..Filter::default()
        };
        if filter.words.is_none() {
            let place = Place::of(&self.folder(given.session_id.as_deref())?);
            (filter.project, filter.worktree_first) = (Some(place.project), Some(place.worktree));
        }
        let limit = given.limit.unwrap_or(DEFAULT_RESULTS).to_string();
        let paging = input::paging("", Some(&limit), None)?;
        let list = self.store.read(|view| work::list(view, &filter, paging))?;
        let items: Vec<Value> = list.items.iter().map(result).collect();
        Ok(versioned_json(
            &json!({ "items": items, "page": list.page }),
        ))
    }

    /// Read a session's task and how far it got. It links nothing.
    #[tool(annotations(
        read_only_hint = true,
        idempotent_hint = true,
        destructive_hint = false,
        open_world_hint = false
    ))]
    pub fn handoff(&self, Parameters(given): Parameters<Handoff>) -> Result<String> {
        let own_id = given.session_id.as_deref();
        let session = match &given.id {
            Some(id) => self.find(id, given.provider.as_deref(), own_id)?,
            None => {
                let except = self.caller.id(own_id);
                actions::default_work(&self.store, &self.folder(own_id)?, except.as_slice())?
            }
        };
        Ok(actions::handoff(&self.store, &session, self.caller.id(own_id).as_slice())?.markdown)
    }

    /// Add a progress note to your own session, for whoever takes over.
    #[tool(annotations(
        read_only_hint = false,
        idempotent_hint = false,
        destructive_hint = false,
        open_world_hint = false
    ))]
    pub fn note(&self, Parameters(given): Parameters<Note>) -> Result<String> {
        let status = optional("status", given.status.as_deref(), input::status)?;
        let own = self
            .caller
            .session(&self.store, given.session_id.as_deref())?;
        let (mut new, folder) = self.described(&own, &given.summary)?;
        (new.status, new.git) = (status, actions::git_status(&self.store, &folder));
        let session = spool::write(&self.store, |writer| match &own {
            Own::Unrecorded(..) => writer.record_session(new, &folder),
            Own::Recorded(session) => {
                let change = Change {
                    summary: Some(new.summary),
                    status,
                    git: new.git,
                    is_own: true,
                    ..Change::default()
                };
                writer.update(&session.as_ref().into(), change)
            }
        })?;
        announce_status(&self.store, status);
        Ok(versioned_json(&json!({ "session": result(&session) })))
    }

    /// Link your session to the one whose work the user asked you to take over, and get its handoff.
    #[tool(
        name = "continue",
        annotations(
            read_only_hint = false,
            idempotent_hint = true,
            destructive_hint = false,
            open_world_hint = false
        )
    )]
    pub fn take_over(&self, Parameters(given): Parameters<Continue>) -> Result<String> {
        let own_id = given.session_id.as_deref();
        let parent = self.find(&given.id, given.provider.as_deref(), own_id)?;
        let own = self.caller.session(&self.store, own_id)?;
        let (child, folder) = self.described(&own, &given.summary)?;
        // Read first: once linked, the parent counts as taken up.
        let handoff =
            actions::handoff(&self.store, &parent, self.caller.id(own_id).as_slice())?.markdown;
        actions::link(&self.store, &(&parent).into(), child, Some(&folder))?;
        Ok(format!(
            "Linked. Tell the user which session you are continuing.\n{handoff}"
        ))
    }

    /// Find what the user and the agent said in a session that its handoff left out.
    #[tool(annotations(
        read_only_hint = true,
        idempotent_hint = true,
        destructive_hint = false,
        open_world_hint = false
    ))]
    pub fn recall(&self, Parameters(given): Parameters<Recall>) -> Result<String> {
        let own_id = given.session_id.as_deref();
        let named = |id| actions::session_ref("id", id, "provider", given.provider.as_deref());
        let session = given.id.as_deref().map(named).transpose()?;
        let (folder, caller) = (self.folder(own_id)?, self.caller.id(own_id));
        let found = actions::recall(
            &self.store,
            &folder,
            &given.query,
            session.as_ref(),
            caller.as_slice(),
        );
        Ok(found?.markdown)
    }

    fn folder(&self, own_id: Option<&str>) -> Result<String> {
        self.caller.folder(&self.store, own_id)
    }

    fn find(&self, id: &str, provider: Option<&str>, own_id: Option<&str>) -> Result<Session> {
        let target = actions::session_ref("id", id, "provider", provider)?;
        actions::find_work(&self.store, &target, self.folder(own_id).ok().as_deref())
    }

    /// The caller's session with its note, and its folder.
    fn described(&self, own: &Own, summary: &str) -> Result<(NewSession, String)> {
        let (provider, agent, id, folder) = match own {
            Own::Recorded(own) => (
                own.provider.as_str(),
                own.agent.as_str(),
                &own.provider_session_id,
                own.working_directory.clone(),
            ),
            Own::Unrecorded(agent, id) => (agent.provider, agent.agent, id, self.folder(None)?),
        };
        let session = NewSession {
            provider: provider.to_owned(),
            agent: agent.to_owned(),
            session_id: id.clone(),
            summary: input::summary("summary", summary)?,
            ..NewSession::default()
        };
        Ok((session, folder))
    }
}

/// Short, since it goes into a model's context, and with no tag that its host would believe.
fn result(session: &Session) -> Value {
    json!({
        "id": quoting::inert(&session.provider_session_id),
        "provider": session.provider,
        "agent": session.agent,
        "name": quoting::inline(session.display_name(), 100),
        "summary": quoting::inline(session.headline(lang()), 300),
        "project": quoting::inert(&session.project),
        "state": session.state,
        "status": session.status,
        "waiting": session.waiting,
        "updatedAt": session.updated_at,
    })
}
