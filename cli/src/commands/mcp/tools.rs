//! The four tools: what a model is told about each, and what each does.

use app::api::{Paging, versioned_json};
use app::{Result, Session, Status};
use serde::Deserialize;
use serde_json::{Value, json};
use server::git::Place;
use server::handoff::quoting;
use server::input::{self, optional};
use server::store::{Change, Filter, NewSession};

use super::caller::{Caller, Own};
use crate::actions;
use crate::commands::flags;
use crate::context::Context;
use crate::language::lang;

const DEFAULT_RESULTS: u32 = 10;

pub struct Description {
    pub name: &'static str,
    pub purpose: &'static str,
    pub schema: Value,
    pub only_reads: bool,
    pub is_idempotent: bool,
}

pub fn descriptions() -> [Description; 4] {
    let text = |description: &str| json!({ "type": "string", "description": description });
    let schema = |properties: Value, required: &[&str]| json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
    let own_id = text(
        "Your own session ID, from the <relay-context> block. Leave it out if you were given none.",
    );
    let provider = text("Only needed if that ID exists under several providers.");
    let summary =
        text("Goal, state, files, checks and next step, in a few lines and without secrets.");
    let status = json!({ "type": "string", "enum": Status::ALL });
    [
        Description {
            name: "search",
            purpose: "Find earlier sessions by words in their notes, requests or files, newest first. Without words it lists this project's.",
            schema: schema(
                json!({ "query": text("Words that must all occur."), "limit": { "type": "integer", "minimum": 1, "maximum": Paging::MAX_LIMIT } }),
                &[],
            ),
            only_reads: true,
            is_idempotent: true,
        },
        Description {
            name: "handoff",
            purpose: "Read a session's task and how far it got. It links nothing.",
            schema: schema(
                json!({ "id": text("The session to read. By default, this project's latest other session with real work."), "provider": provider, "session_id": own_id }),
                &[],
            ),
            only_reads: true,
            is_idempotent: true,
        },
        Description {
            name: "note",
            purpose: "Add a progress note to your own session, for whoever takes over.",
            schema: schema(
                json!({ "summary": summary, "status": status, "session_id": own_id }),
                &["summary"],
            ),
            only_reads: false,
            is_idempotent: false,
        },
        Description {
            name: "continue",
            purpose: "Link your session to the one whose work the user asked you to take over, and get its handoff.",
            schema: schema(
                json!({ "id": text("The session to take over."), "provider": provider, "summary": summary, "session_id": own_id }),
                &["id", "summary"],
            ),
            only_reads: false,
            is_idempotent: true,
        },
    ]
}

#[derive(Deserialize)]
#[serde(
    tag = "name",
    content = "arguments",
    rename_all = "lowercase",
    deny_unknown_fields
)]
pub enum Call {
    Search {
        query: Option<String>,
        limit: Option<u64>,
    },
    Handoff {
        id: Option<String>,
        provider: Option<String>,
        session_id: Option<String>,
    },
    Note {
        summary: String,
        status: Option<String>,
        session_id: Option<String>,
    },
    Continue {
        id: String,
        provider: Option<String>,
        summary: String,
        session_id: Option<String>,
    },
}

impl Call {
    pub fn run(self, context: &Context, caller: &Caller) -> Result<String> {
        let store = context.store()?;
        let find = |id: &str, provider: Option<String>| {
            let target = flags::session_ref("id", id, "provider", provider.as_deref())?;
            store.read(|view| view.find_by_either_id(&target))
        };
        let handoff_of = |session: &Session| Ok(actions::handoff(&store, session)?.markdown);
        match self {
            Self::Search { query, limit } => {
                let words = optional(
                    "query",
                    query.as_deref().filter(|words| !words.trim().is_empty()),
                    input::query,
                )?;
                let place = words
                    .is_none()
                    .then(|| context.cwd())
                    .transpose()?
                    .map(|folder| Place::of(&folder));
                let (project, worktree_first) =
                    place.map(|place| (place.project, place.worktree)).unzip();
                let limit = limit.unwrap_or(DEFAULT_RESULTS.into()).to_string();
                let paging = input::paging("", Some(&limit), None)?;
                let list = store.read(|view| {
                    view.list(
                        &Filter {
                            words,
                            project,
                            worktree_first,
                            ..Filter::default()
                        },
                        paging,
                    )
                })?;
                Ok(versioned_json(
                    &json!({ "items": list.items.iter().map(result).collect::<Vec<_>>(), "page": list.page }),
                ))
            }
            Self::Handoff {
                id: Some(id),
                provider,
                ..
            } => handoff_of(&find(&id, provider)?),
            Self::Handoff { session_id, .. } => {
                let own = session_id.or(caller.host_id.clone());
                handoff_of(
                    &store.read(|view| {
                        view.latest_work(&context.cwd()?, own.as_deref().as_slice())
                    })?,
                )
            }
            Self::Note {
                summary,
                status,
                session_id,
            } => {
                let status = optional("status", status.as_deref(), input::status)?;
                let own = caller.session(&store, session_id.as_deref())?;
                let (mut new, folder) = described(context, &own, &summary)?;
                (new.status, new.git) = (status, flags::git_status(&store, &folder));
                let session = store.write(|writer| match &own {
                    Own::Unrecorded(..) => writer.record_session(new, &folder),
                    Own::Recorded(session) => {
                        let change = Change {
                            summary: Some(new.summary),
                            status,
                            git: new.git,
                            ..Change::default()
                        };
                        writer.update(&session.as_ref().into(), change)
                    }
                })?;
                Ok(versioned_json(&json!({ "session": result(&session) })))
            }
            Self::Continue {
                id,
                provider,
                summary,
                session_id,
            } => {
                let parent = find(&id, provider)?;
                let (child, folder) = described(
                    context,
                    &caller.session(&store, session_id.as_deref())?,
                    &summary,
                )?;
                // Read first: once linked, the parent counts as taken up.
                let handoff = handoff_of(&parent)?;
                actions::link(&store, &(&parent).into(), child, Some(&folder))?;
                Ok(format!(
                    "Linked. Tell the user which session you are continuing.\n{handoff}"
                ))
            }
        }
    }
}

/// The caller's session with its note, and its folder.
fn described(context: &Context, own: &Own, summary: &str) -> Result<(NewSession, String)> {
    let (provider, agent, id, folder) = match own {
        Own::Recorded(own) => (
            own.provider.as_str(),
            own.agent.as_str(),
            &own.provider_session_id,
            own.working_directory.clone(),
        ),
        Own::Unrecorded(agent, id) => (agent.provider, agent.agent, id, context.cwd()?),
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
        "updatedAt": session.updated_at,
    })
}
