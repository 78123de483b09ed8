//! How an agent's hook payloads are read, and how it is answered. The defaults are the conventions
//! that most agents have taken over from one another.

use std::path::PathBuf;
use std::time::Duration;

use app::story::EntryKind;
use app::{AgentKind, Lang};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::facts::{Fact, Turn, tools};
use crate::system::paths;
use crate::text::json::{Fields, Json};

const MAX_PATCHED_FILES: usize = 200;

pub trait Hooks {
    /// What an event says, if it is of any concern. `event` is in lower case, without underscores.
    fn report(&self, event: &str, payload: &Payload<'_>) -> Option<Report> {
        usual_report(self, event, payload)
    }

    /// What a tool that has ended did. The agent's transcripts go through this too.
    fn tool_facts(&self, tool: &ToolUse<'_>) -> Vec<Fact>;

    /// Whether this agent ran a hook that was registered for `registered`.
    fn ran_hook_of(&self, _registered: &Invocation, _payload: &Fields<'_>) -> bool {
        false
    }

    fn session_id(&self, payload: &Fields<'_>) -> Option<String> {
        usual_session_id(payload)
    }

    /// The folders that the payload may mean, the likeliest first.
    fn folders(&self, payload: &Fields<'_>) -> Vec<String> {
        Vec::from_iter(payload.text(&["cwd"]))
    }

    /// Names the folder where the agent was started, since its payloads follow `cd`.
    fn launch_folder_variable(&self) -> Option<&'static str> {
        None
    }

    /// Whether it is a subagent's event. Only its edits count, and only for a session of that ID.
    fn is_subagent(&self, payload: &Fields<'_>) -> bool {
        payload.get("agent_id").is_truthy()
    }

    /// Whether a side chat's and a subagent's events look just like the session's own. Then only
    /// edits and limits count, and all else comes from the transcript.
    fn mixes_in_side_chats(&self) -> bool {
        false
    }

    /// Whether the session could be one that the agent's app runs for itself, out of the user's sight.
    fn may_be_hidden(&self, _payload: &Fields<'_>) -> bool {
        false
    }

    /// The elements that the agent wraps around text of its own in a prompt.
    fn host_tags(&self) -> &'static [&'static str] {
        &[]
    }

    /// The elements that it wraps around what the user has pasted. Their content stays.
    fn paste_tags(&self) -> &'static [&'static str] {
        &[]
    }

    /// The plan in a prompt that the agent sends when the user has approved one.
    fn accepted_plan<'a>(&self, _prompt: &'a str) -> Option<&'a str> {
        None
    }

    fn transcript_path(&self, payload: &Fields<'_>, _invocation: &Invocation) -> Option<String> {
        payload.text(&["transcript_path", "transcriptPath"])
    }

    /// How long the transcript may take to show the answer, where the turn's end does not bring it.
    fn answer_delay(&self) -> Duration {
        Duration::ZERO
    }

    /// A prompt without the other text that the agent adds to it.
    fn typed_text<'a>(&self, prompt: &'a str) -> &'a str {
        prompt
    }

    /// Whether it runs another agent's hooks beside its own, and so reports an event twice.
    fn reports_twice(&self) -> bool {
        false
    }

    /// Whether the model is shown the reply to this event.
    fn shows_reply(&self, moment: &Moment) -> bool {
        matches!(moment, Moment::Start(_) | Moment::Prompt)
    }

    /// Whether it would show even `{}` to the model and the user, so that nothing is printed instead.
    fn shows_empty_reply(&self) -> bool {
        false
    }

    /// Whether a reply becomes part of the output of a headless run.
    fn prints_replies(&self) -> bool {
        false
    }

    /// Exactly the keys that the agent knows, since some drop a reply that has any other.
    fn reply(&self, moment: &Moment, message: Option<Message>) -> Value {
        match moment {
            Moment::Start(_) => usual_reply("SessionStart", message),
            _ => usual_reply("UserPromptSubmit", message),
        }
    }
}

/// How the hook was called, apart from its payload.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// The alias on the command line. The payload may show that another agent ran the hook.
    pub agent: AgentKind,
    /// The event, where a flag such as `--end` names it.
    pub event: Option<&'static str>,
    /// The event, where an argument names it because the payload does not.
    pub named_event: Option<String>,
    /// The process's directory, normalised.
    pub cwd: Option<String>,
    /// Where the agent was started, if it says.
    pub launch_folder: Option<String>,
    /// The agents' ID variables that are set.
    pub id_variables: Vec<(AgentKind, String)>,
    pub home: Option<PathBuf>,
    /// Reads the hook's environment.
    pub variable: fn(&str) -> Option<String>,

    /// Whether the commands suggested to the agent have to name the store.
    pub names_store: bool,
    pub lang: Lang,
}

impl Invocation {
    pub fn new(agent: AgentKind, lang: Lang) -> Self {
        Self {
            agent,
            event: None,
            named_event: None,
            cwd: None,
            launch_folder: None,
            id_variables: Vec::new(),
            home: None,
            variable: |_| None,

            names_store: false,
            lang,
        }
    }
}

pub struct Payload<'a> {
    pub fields: Fields<'a>,
    /// What relative paths start from.
    pub cwd: &'a str,
}

impl<'a> std::ops::Deref for Payload<'a> {
    type Target = Fields<'a>;

    fn deref(&self) -> &Fields<'a> {
        &self.fields
    }
}

/// Part of the spool's format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Moment {
    Start(StartedBy),
    Prompt,
    /// A tool ran, or the host started a turn by itself.
    Work,
    TurnEnd,
    Compaction {
        trigger: Option<String>,
    },
    ModelSwitch,
    /// News that says nothing of how the turn stands, such as a subagent's edit.
    Aside,
    End {
        reason: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StartedBy {
    New,
    Cleared,
    Resumed,
    Compacted,
}

/// One event as the agent gave it, not yet masked.
pub struct Report {
    pub moment: Moment,
    pub facts: Vec<Fact>,
    /// The whole prompt, with whatever the host has added.
    pub prompt: Option<String>,
}

impl Report {
    pub fn bare(moment: Moment) -> Self {
        Self::new(moment, Vec::new())
    }

    pub fn compaction(trigger: Option<String>, recap: Option<String>) -> Self {
        let recap = recap.map(|text| Fact::Said(EntryKind::Recap, text));
        Self::new(Moment::Compaction { trigger }, Vec::from_iter(recap))
    }

    pub fn new(moment: Moment, facts: Vec<Fact>) -> Self {
        Self {
            moment,
            facts,
            prompt: None,
        }
    }

    pub fn prompt(whole: Option<String>) -> Self {
        Self {
            prompt: Some(whole.unwrap_or_default()),
            ..Self::new(Moment::Prompt, vec![Fact::Turn(Turn::Open)])
        }
    }

    pub fn work(mut facts: Vec<Fact>) -> Self {
        facts.push(Fact::Turn(Turn::Open));
        Self::new(Moment::Work, facts)
    }

    pub fn answer(answer: Option<String>) -> Self {
        let facts = answer.map(Fact::Answer).into_iter();
        Self::new(
            Moment::TurnEnd,
            facts.chain([Fact::Turn(Turn::Finished)]).collect(),
        )
    }

    pub fn cut_short(turn: Turn) -> Self {
        Self::new(Moment::TurnEnd, vec![Fact::Turn(turn)])
    }
}

/// A tool that has ended, from a hook or a transcript.
#[derive(Clone, Copy, Default)]
pub struct ToolUse<'a> {
    pub name: &'a str,
    pub input: Json<'a>,
    pub result: Json<'a>,
    /// What some agents send in place of a result when the tool failed.
    pub error: Option<&'a str>,
    /// What relative paths start from; empty for the session's folder.
    pub cwd: &'a str,
}

impl ToolUse<'_> {
    pub fn edited(&self, path: &str) -> Fact {
        Fact::Edited(match self.cwd {
            "" => path.to_owned(),
            cwd => paths::resolve(cwd, path),
        })
    }

    /// The file that the first of these keys of the input names.
    pub fn edited_file(&self, keys: &[&str]) -> Vec<Fact> {
        Vec::from_iter(
            self.input
                .fields()
                .text(keys)
                .map(|path| self.edited(&path)),
        )
    }

    pub fn patched(&self, patch: &str) -> Vec<Fact> {
        let paths = tools::patched_files(patch).take(MAX_PATCHED_FILES);
        paths.map(|path| self.edited(path)).collect()
    }

    /// The outcome of the input's `command`.
    pub fn ran(&self, exit_code: i64, output: impl FnOnce() -> String) -> Vec<Fact> {
        let command = self.input.get("command").text();
        Vec::from_iter(command.and_then(|command| Fact::of_command(command, exit_code, output)))
    }
}

/// What Relay has to say in reply to an event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    /// For the model. It may be empty.
    pub context: String,
    /// For the user.
    pub notice: Option<String>,
}

pub fn usual_session_id(payload: &Fields<'_>) -> Option<String> {
    payload.text(&["session_id", "sessionId", "thread_id"])
}

pub fn usual_report(
    agent: &(impl Hooks + ?Sized),
    event: &str,
    payload: &Payload<'_>,
) -> Option<Report> {
    Some(match event {
        "sessionstart" => Report::bare(Moment::Start(match payload.get("source").word() {
            "resume" | "load" | "fork" => StartedBy::Resumed,
            "compact" => StartedBy::Compacted,
            "clear" => StartedBy::Cleared,
            _ => StartedBy::New,
        })),
        "userpromptsubmit" => Report::prompt(payload.text(&["prompt"])),
        "posttooluse" => tool_report(agent, payload),
        "stop" => Report::answer(payload.text(&["last_assistant_message", "lastAssistantMessage"])),
        // Its `last_assistant_message` is the error's text, not an answer.
        "stopfailure" if payload.get("error").word() == "rate_limit" => {
            Report::cut_short(Turn::Limit { resets_at: None })
        }
        "stopfailure" | "stopcancelled" | "interrupt" => Report::cut_short(Turn::Interrupted),
        "precompact" => Report::compaction(payload.first(&["trigger", "source"]).text(), None),
        "modelswitch" => Report::bare(Moment::ModelSwitch),
        "sessionend" => Report::bare(Moment::End {
            reason: payload.first(&["reason", "end_reason", "endReason"]).text(),
        }),
        _ => return None,
    })
}

pub fn tool_report(agent: &(impl Hooks + ?Sized), payload: &Payload<'_>) -> Report {
    let error = payload.text(&["error"]);
    Report::work(agent.tool_facts(&ToolUse {
        name: payload.first(&["toolName", "tool_name"]).word(),
        input: payload.first(&["toolInput", "tool_input"]),
        result: payload.first(&["toolResult", "tool_response"]),
        error: error.as_deref(),
        cwd: payload.cwd,
    }))
}

/// `event` is the agent's own name for it.
pub fn usual_reply(event: &str, message: Option<Message>) -> Value {
    let mut reply = json!({});
    let Message { context, notice } = message.unwrap_or_default();
    if !context.is_empty() {
        reply["hookSpecificOutput"] =
            json!({ "hookEventName": event, "additionalContext": context });
    }
    if let Some(notice) = notice {
        reply["systemMessage"] = notice.into();
    }
    reply
}

/// The tags that Relay or any agent wraps around text that is not the user's.
pub fn all_host_tags() -> impl Iterator<Item = &'static str> {
    let hosts = app::AGENTS
        .iter()
        .flat_map(|agent| super::of(agent.kind).host_tags());
    ["relay-handoff", "relay-context"]
        .iter()
        .chain(hosts)
        .copied()
}
