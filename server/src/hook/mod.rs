//! What `relay hook` does with an agent's event: read the payload, decide what to tell the agent,
//! and store what happened.

mod adapters;
mod apply;
mod briefing;
mod delivery;
mod event;
pub mod log;
pub mod payload;
pub(crate) mod spool;

use app::{AgentKind, ErrorCode, Lang, Result};
use serde_json::Value;

use self::apply::Loaded;
use self::delivery::Plan;
use self::event::{Event, Moment};
use crate::Store;
use crate::store::View;

const INDEXED_PER_TURN: u32 = 2;

/// How the hook was called, apart from its payload.
#[derive(Clone, Debug)]
pub struct Call {
    /// The alias on the command line. The payload may show that another agent ran the hook.
    pub agent: AgentKind,
    /// The event, where a flag such as `--end` names it.
    pub event: Option<&'static str>,
    /// The process's directory, normalised.
    pub cwd: Option<String>,
    /// Where the agent was started, if it says; its payloads follow `cd`.
    pub launch_folder: Option<String>,
    /// The agents' ID variables that are set.
    pub id_variables: Vec<(AgentKind, String)>,
    pub run_by_grok: bool,
    /// Whether the commands suggested to the agent have to name the store.
    pub names_store: bool,
    pub lang: Lang,
}

impl Call {
    pub fn new(agent: AgentKind, lang: Lang) -> Self {
        Self {
            agent,
            event: None,
            cwd: None,
            launch_folder: None,
            id_variables: Vec::new(),
            run_by_grok: false,
            names_store: false,
            lang,
        }
    }
}

/// Handles one payload and returns the JSON object to print. A failure to write is logged, and the
/// agent still gets its answer.
pub fn run(store: &Store, call: &Call, payload: &Value) -> Result<Value> {
    let config = store.config();
    let Some(event) = Event::of(call, payload, config, store.now().into())? else {
        return Ok(serde_json::json!({}));
    };
    let prepare = |view: &View<'_>| -> Result<Option<(Loaded, Plan)>> {
        let plan =
            |loaded: Loaded| Plan::make(view, call, &event, &loaded).map(|plan| (loaded, plan));
        Loaded::of(view, &event)?.map(plan).transpose()
    };
    let written = store.write(|writer| {
        writer.set_meta(
            &format!("hook:{}", event.agent.agent().alias),
            event.at.as_str(),
        )?;
        let Some((loaded, plan)) = prepare(writer)? else {
            return Ok(Plan::default());
        };
        apply::apply(writer, loaded, &event, &plan.decision)?;
        // Not at the start or on a prompt, where the user is waiting for the agent to begin.
        if event.moment == Moment::TurnEnd {
            writer.index(INDEXED_PER_TURN)?;
        }
        Ok(plan)
    });
    let plan = written.unwrap_or_else(|error| {
        let plan = store
            .read(prepare)
            .ok()
            .flatten()
            .map(|(_, plan)| plan)
            .unwrap_or_default();
        let kept = match error.code {
            ErrorCode::DbBusy => spool::keep(store.dir(), &event, &plan.decision),
            _ => Err(error),
        };
        if let Err(error) = kept {
            log::append(store.dir(), event.agent.agent().alias, &error.to_string());
        }
        plan
    });
    Ok(plan.reply(&event))
}
