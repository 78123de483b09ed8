//! A forgiving payload, reduced to a strict event that is safe to store.

use std::path::Path;

use app::{AgentKind, Error, Result, Timestamp, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Call, adapters};
use crate::capture::{Fact, Turn, prompt};
use crate::{Config, input, paths, secrets};

const MAX_END_REASON_UNITS: usize = 200;

/// Also the format of the spool, so a later Relay must still read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Event {
    pub agent: AgentKind,
    pub session_id: String,
    /// The session's folder, if this turns out to be its first event.
    pub folder: String,
    pub at: Timestamp,
    pub transcript_path: Option<String>,
    pub moment: Moment,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Moment {
    Start(Source),
    Prompt(Intent),
    /// A tool ran, or the host started a turn by itself.
    Work,
    TurnEnd,
    Compaction {
        trigger: Option<String>,
    },
    ModelSwitch,
    End {
        reason: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Source {
    New,
    Cleared,
    Resumed,
    Compacted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Intent {
    /// Perhaps naming the agent to go on from.
    GoOn(Option<AgentKind>),
    /// The prompt of `relay pass`, with its Relay ID.
    Passed(String),
    Other,
}

/// The first of these keys that holds text. Grok sends both spellings of a key, or only its own.
pub(super) fn text<'a>(payload: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter()
        .find_map(|key| payload[key].as_str().filter(|text| !text.trim().is_empty()))
}

impl Event {
    /// None for a payload that is of no concern to Relay.
    pub fn of(
        call: &Call,
        payload: &Value,
        config: &Config,
        at: Timestamp,
    ) -> Result<Option<Self>> {
        if is_subagent(payload) {
            return Ok(None);
        }
        let agent = real_agent(call, payload);
        let cwd = cwd(call, payload)?;
        let name = call
            .event
            .or(text(payload, &["hook_event_name", "hookEventName"]))
            .unwrap_or("SessionStart");
        let Some((moment, mut facts)) = classify(name, agent, payload, &cwd) else {
            return Ok(None);
        };
        let folder = text(payload, &["workspace_cwd"])
            .and_then(existing_folder)
            .unwrap_or(cwd);
        if config.ignores(&folder)
            || call
                .launch_folder
                .as_ref()
                .is_some_and(|folder| config.ignores(folder))
        {
            return Ok(None);
        }
        facts.extend(text(payload, &["session_title"]).map(|title| Fact::Title(title.to_owned())));
        facts.extend(text(payload, &["model"]).map(|model| Fact::Model(model.to_owned())));
        facts.retain(|fact| config.capture || matches!(fact, Fact::Turn(_)));
        let transcript_path =
            text(payload, &["transcript_path", "transcriptPath"]).filter(|path| {
                config.capture && path.len() <= input::MAX_PATH && Path::new(path).is_absolute()
            });
        Ok(Some(Self {
            agent,
            session_id: session_id(call, agent, payload)?,
            folder,
            at,
            transcript_path: transcript_path.map(str::to_owned),
            moment,
            facts: facts.into_iter().map(Fact::sanitized).collect(),
        }))
    }
}

fn is_subagent(payload: &Value) -> bool {
    let is_truthy =
        |value: &Value| !(value.is_null() || *value == false || *value == "" || *value == 0);
    ["agent_id", "subagentType", "subagent_type"]
        .iter()
        .any(|key| is_truthy(&payload[key]))
}

/// Grok and Cursor also run the hooks in Claude Code's settings.
fn real_agent(call: &Call, payload: &Value) -> AgentKind {
    match call.agent {
        AgentKind::Claude if !payload["cursor_version"].is_null() => AgentKind::Cursor,
        AgentKind::Claude if call.run_by_grok || !payload["hookEventName"].is_null() => {
            AgentKind::Grok
        }
        named => named,
    }
}

/// Only the agent's own variable counts: the others may be inherited from an agent that started it.
fn session_id(call: &Call, agent: AgentKind, payload: &Value) -> Result<String> {
    let variable = || {
        call.id_variables
            .iter()
            .find(|(owner, _)| *owner == agent)
            .map(|(_, id)| id.as_str())
    };
    let conversation = text(payload, &["conversation_id"]).filter(|_| agent == AgentKind::Cursor);
    let id = conversation
        .or(text(payload, &["session_id", "sessionId", "thread_id"]))
        .or_else(variable);
    let id = id.ok_or_else(|| {
        Error::invalid(text!(
            "The payload has no session ID",
            "페이로드에 세션 ID가 없습니다"
        ))
    })?;
    input::session_id("session_id", id)
}

fn cwd(call: &Call, payload: &Value) -> Result<String> {
    // Cursor's user hooks run in its own settings folder, and it writes a drive as `/c:/`.
    let root = payload["workspace_roots"][0]
        .as_str()
        .and_then(|root| existing_folder(root).or_else(|| existing_folder(root.get(1..)?)));
    let given = text(payload, &["cwd"])
        .and_then(|cwd| existing_folder(&paths::resolve(call.cwd.as_deref().unwrap_or(""), cwd)));
    root.or(given).or(call.cwd.clone()).ok_or_else(|| {
        Error::invalid(text!(
            "The session's folder is unknown",
            "세션의 폴더를 알 수 없습니다"
        ))
    })
}

fn existing_folder(path: &str) -> Option<String> {
    paths::normalize(path).filter(|path| Path::new(path).is_dir())
}

fn classify(
    name: &str,
    agent: AgentKind,
    payload: &Value,
    cwd: &str,
) -> Option<(Moment, Vec<Fact>)> {
    let interrupted = || vec![Fact::Turn(Turn::Interrupted)];
    Some(match name.replace('_', "").to_ascii_lowercase().as_str() {
        "sessionstart" => (Moment::Start(source(payload)), Vec::new()),
        "userpromptsubmit" | "beforeagent" | "beforesubmitprompt" => {
            from_prompt(text(payload, &["prompt"]).unwrap_or(""))
        }
        // Grok and Cursor may run this entry of Claude Code's, and a reply to it would be lost.
        "posttoolusefailure" if agent != AgentKind::Claude => return None,
        "posttooluse" | "posttoolusefailure" | "aftertool" | "afterfileedit" => {
            let mut facts = adapters::tool_facts(agent, payload, cwd);
            facts.push(Fact::Turn(Turn::Open));
            (Moment::Work, facts)
        }
        "stop" | "afteragent" | "afteragentresponse" => {
            (Moment::TurnEnd, adapters::answer_facts(agent, payload)?)
        }
        // Its `last_assistant_message` is the error's text, not an answer.
        "stopfailure" if payload["error"] == "rate_limit" => (
            Moment::TurnEnd,
            vec![Fact::Turn(Turn::Limit { resets_at: None })],
        ),
        "stopfailure" | "stopcancelled" | "interrupt" => (Moment::TurnEnd, interrupted()),
        // Gemini CLI sends this before every model request, whether it compresses or not.
        "precompress" if payload["trigger"] == "auto" => return None,
        "precompact" | "precompress" => (
            Moment::Compaction {
                trigger: label(payload, &["trigger", "source"]),
            },
            Vec::new(),
        ),
        "modelswitch" => (Moment::ModelSwitch, Vec::new()),
        "sessionend" => (
            Moment::End {
                reason: label(payload, &["reason", "end_reason", "endReason"]),
            },
            Vec::new(),
        ),
        _ => return None,
    })
}

fn source(payload: &Value) -> Source {
    match text(payload, &["source"]) {
        Some("resume" | "load" | "fork") => Source::Resumed,
        Some("compact") => Source::Compacted,
        Some("clear") => Source::Cleared,
        _ => Source::New,
    }
}

fn from_prompt(whole: &str) -> (Moment, Vec<Fact>) {
    let words = prompt::own_words(whole);
    let moment = match (&words, prompt::passed_session(whole)) {
        (None, Some(relay_id)) => Moment::Prompt(Intent::Passed(relay_id.to_owned())),
        (None, None) if whole.trim_end().ends_with('>') => Moment::Work,
        (Some(words), _) if prompt::only_says_go_on(words) => Moment::Prompt(Intent::GoOn(
            prompt::named_agent(words).map(|agent| agent.kind),
        )),
        _ => Moment::Prompt(Intent::Other),
    };
    (
        moment,
        words
            .map(Fact::Request)
            .into_iter()
            .chain([Fact::Turn(Turn::Open)])
            .collect(),
    )
}

/// A short word from the host, cut as the TypeScript Relay cuts an end reason.
fn label(payload: &Value, keys: &[&str]) -> Option<String> {
    let given = keys.iter().find_map(|key| payload[key].as_str())?;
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
