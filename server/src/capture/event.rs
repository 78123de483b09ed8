//! A forgiving payload, reduced to a strict event that is safe to store.

use std::path::Path;

use app::story::EntryKind;
use app::{AgentKind, Error, Result, Timestamp, text};
use serde::{Deserialize, Serialize};

use crate::Config;
use crate::agents::hooks::{Invocation, Moment, Payload, Report};
use crate::agents::host_text::Prompt;
use crate::agents::{self, Adapter};
use crate::capture::transcript::Transcript;
use crate::facts::{Fact, Masked, Turn};
use crate::system::paths;
use crate::text::json::{Fields, Json};
use crate::text::{input, secrets};

const MAX_END_REASON_UNITS: usize = 200;

/// Also the format of the spool, so a later Relay must still read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Event {
    pub agent: AgentKind,
    pub session_id: String,
    /// The session's folder, if this turns out to be its first event.
    pub folder: String,
    pub at: Timestamp,
    pub transcript_path: Option<String>,
    /// How long the transcript was.
    #[serde(default)]
    pub transcript_end: Option<u64>,
    pub moment: Moment,
    pub facts: Vec<Masked>,
    /// See [`crate::agents::hooks::Hooks::may_be_hidden`].
    #[serde(default)]
    pub may_be_hidden: bool,
    #[serde(default)]
    pub profile: app::session::Profile,
    /// Whether the session's last hook was in an ignored folder.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_ignored: bool,
    #[serde(skip)]
    pub is_ignored: bool,
    /// Not masked, and so never stored.
    #[serde(skip)]
    pub prompt: Option<Prompt>,
}

impl Event {
    /// None for a payload that is of no concern to Relay.
    pub fn of(
        invocation: &Invocation,
        payload: Json<'_>,
        config: &Config,
        at: Timestamp,
    ) -> Result<Option<Self>> {
        let fields = payload.fields();
        let agent = real_agent(invocation, &fields);
        let adapter = agents::of(agent);
        let is_subagents = adapter.is_subagent(&fields);
        let cwd = cwd(adapter, invocation, &fields)?;
        let payload = Payload { fields, cwd: &cwd };
        let Some(Report {
            mut moment,
            mut facts,
            prompt,
        }) = adapter.report(&name(invocation, &payload), &payload)
        else {
            return Ok(None);
        };
        let folder = payload
            .text(&["workspace_cwd"])
            .and_then(|folder| existing_folder(&folder));
        let folder = folder.unwrap_or_else(|| cwd.clone());
        let is_ignored =
            config.ignores(&folder) || invocation.launch_folder.iter().any(|it| config.ignores(it));
        let plan = prompt
            .as_deref()
            .and_then(|whole| adapter.accepted_plan(whole))
            .map(str::to_owned);
        let prompt = prompt.map(|whole| match adapter.typed_text(&whole) {
            "" if !whole.is_empty() => Prompt {
                is_hosts: true,
                ..Prompt::default()
            },
            typed => Prompt::new(typed),
        });
        let request = prompt
            .as_ref()
            .and_then(|prompt| prompt.words.clone().map(Fact::Request));
        facts.splice(
            ..0,
            plan.map(|plan| Fact::Said(EntryKind::Plan, plan))
                .or(request),
        );
        match &mut moment {
            Moment::Prompt if prompt.as_ref().is_some_and(|prompt| prompt.is_hosts) => {
                moment = Moment::Work
            }
            Moment::Compaction { trigger: given } | Moment::End { reason: given } => {
                *given = given.as_deref().and_then(label);
            }
            _ => {}
        }
        facts.extend(payload.text(&["session_title"]).map(Fact::Title));
        facts.extend(payload.text(&["model"]).map(Fact::Model));
        facts.retain(|fact| config.capture || matches!(fact, Fact::Turn(_) | Fact::Throttled));
        if adapter.mixes_in_side_chats() && config.capture {
            facts.retain(|fact| matches!(fact, Fact::Edited(_) | Fact::Turn(Turn::Limit { .. })));
        }
        if is_subagents {
            facts.retain(|fact| matches!(fact, Fact::Edited(_)));
            if facts.is_empty() {
                return Ok(None);
            }
            moment = Moment::Aside;
        }
        let session_id = session_id(invocation, agent, &payload)?;
        let transcript_path = adapter
            .transcript_path(&payload, invocation)
            .filter(|path| {
                !is_subagents && path.len() <= input::MAX_PATH && Path::new(path).is_absolute()
            });
        let transcript = transcript_path
            .as_ref()
            .and_then(|path| Transcript::open(agent, Path::new(path), &session_id));
        Ok(Some(Self {
            agent,
            session_id,
            folder,
            at,
            transcript_path,
            transcript_end: transcript.and_then(|transcript| transcript.end()),
            moment,
            facts: facts.into_iter().map(Masked::from).collect(),
            prompt,
            is_ignored,
            follows_ignored: false,
            may_be_hidden: adapter.may_be_hidden(&payload),
            profile: agents::profile::of(agent, invocation.variable),
        }))
    }
}

/// In lower case, without underscores.
fn name(invocation: &Invocation, payload: &Fields<'_>) -> String {
    let named = invocation
        .event
        .map(str::to_owned)
        .or_else(|| invocation.named_event.clone());
    let name = named.or_else(|| payload.text(&["hook_event_name", "hookEventName"]));
    name.as_deref()
        .unwrap_or("SessionStart")
        .replace('_', "")
        .to_ascii_lowercase()
}

/// Some agents also run the hooks in another's settings.
pub(crate) fn real_agent(invocation: &Invocation, payload: &Fields<'_>) -> AgentKind {
    let mut kinds = app::Agent::all().rev().map(|agent| agent.kind);
    let guest = kinds.find(|kind| agents::of(*kind).ran_hook_of(invocation, payload));
    guest.unwrap_or(invocation.agent)
}

/// Only the agent's own variable counts: the others may be inherited from an agent that started it.
fn session_id(invocation: &Invocation, agent: AgentKind, payload: &Fields<'_>) -> Result<String> {
    let variable = || {
        let own = invocation
            .id_variables
            .iter()
            .find(|(owner, _)| *owner == agent);
        own.map(|(_, id)| id.clone())
    };
    let id = agents::of(agent)
        .session_id(payload)
        .or_else(variable)
        .ok_or_else(|| {
            Error::invalid(text!(
                "The payload has no session ID",
                "페이로드에 세션 ID가 없습니다"
            ))
        })?;
    input::session_id("session_id", &id)
}

fn cwd(adapter: &dyn Adapter, invocation: &Invocation, payload: &Fields<'_>) -> Result<String> {
    let base = invocation.cwd.as_deref().unwrap_or("");
    let given = adapter
        .folders(payload)
        .iter()
        .find_map(|folder| existing_folder(&paths::resolve(base, folder)));
    given.or(invocation.cwd.clone()).ok_or_else(|| {
        Error::invalid(text!(
            "The session's folder is unknown",
            "세션의 폴더를 알 수 없습니다"
        ))
    })
}

fn existing_folder(path: &str) -> Option<String> {
    paths::normalize(path).filter(|path| Path::new(path).is_dir())
}

/// A short word from the host, cut as the TypeScript Relay cuts an end reason.
fn label(given: &str) -> Option<String> {
    let given = secrets::mask(&given[..given.floor_char_boundary(input::MAX_PATH)]);
    let parts: Vec<&str> = given
        .split(|character: char| character.is_ascii_control())
        .filter(|part| !part.is_empty())
        .collect();
    let mut units = 0;
    let fits = |character: &char| {
        units += character.len_utf16();
        units <= MAX_END_REASON_UNITS
    };
    Some(
        parts
            .join(" ")
            .trim()
            .chars()
            .take_while(fits)
            .collect::<String>(),
    )
    .filter(|label| !label.is_empty())
}
