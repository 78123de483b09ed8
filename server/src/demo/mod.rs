//! A believable week of work, for `relay demo`. It is played through the code that hooks use.

mod week;

use std::time::{Duration, Instant};

use app::clues::Failure;
use app::session::Git;
use app::{AgentKind, Lang, Result, Status};
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::capture::{Fact, Turn};
use crate::store::{Change, Record, SessionRef};
use crate::{Store, hook};

const WORK_FOLDER: &str = if cfg!(windows) { "C:/work" } else { "/code" };
const STEP: TimeDelta = TimeDelta::minutes(3);

/// English and Korean.
type Words = (&'static str, &'static str);

enum Step {
    Asks(Words),
    Titled(Words),
    Edits(&'static [&'static str]),
    /// The first is under way.
    Plans(&'static [Words]),
    Fails(&'static str, &'static str),
    Answers(Words),
    Notes(Status, Words),
    Compacts,
    HitsLimit,
    Pinned,
    Ends,
}

struct Story {
    agent: AgentKind,
    project: &'static str,
    branch: &'static str,
    /// When its last step happened.
    minutes_ago: i64,
    steps: &'static [Step],
}

pub fn fill(store: &Store, lang: Lang) -> Result<()> {
    for (number, story) in week::WEEK.iter().enumerate() {
        let id = Uuid::new_v5(&Uuid::NAMESPACE_OID, &number.to_le_bytes()).to_string();
        let mut at =
            store.now() - TimeDelta::minutes(story.minutes_ago) - STEP * story.steps.len() as i32;
        for step in story.steps {
            at += STEP;
            let store = store
                .clone()
                .at(at)
                .for_hook(Instant::now() + Duration::from_secs(3));
            Actor {
                store,
                story,
                id: &id,
                lang,
            }
            .play(step, at)?;
        }
    }
    Ok(())
}

struct Actor<'a> {
    store: Store,
    story: &'a Story,
    id: &'a str,
    lang: Lang,
}

impl Actor<'_> {
    fn play(&self, step: &Step, at: DateTime<Utc>) -> Result<()> {
        let say = |(en, ko): &Words| self.lang.pick(*en, *ko);
        let target = SessionRef {
            id: self.id.to_owned(),
            provider: None,
        };
        match step {
            Step::Asks(words) => {
                self.fire("UserPromptSubmit", json!({ "prompt": say(words) }))?;
                let (branch, commit) = (Some(self.story.branch.to_owned()), Some(self.id[24..31].to_owned()));
                self.amend(|record| record.session.git = Some(Git { branch, commit, dirty: None, at: at.into() }))
            }
            Step::Titled(words) => self.fire("PostToolUse", json!({ "session_title": say(words) })),
            Step::Edits(files) => files.iter().try_for_each(|file| self.fire("PostToolUse", self.edit(file))),
            Step::Plans(items) => {
                let todos = items.iter().enumerate().map(|(index, item)| json!({ "content": say(item), "status": if index == 0 { "in_progress" } else { "pending" } }));
                let tool = self.by_agent(["TodoWrite", "update_plan", "todo_write", "write_todos"]);
                self.fire("PostToolUse", json!({ "tool_name": tool, "tool_input": { "todos": Vec::from_iter(todos) } }))
            }
            Step::Fails(command, output) => {
                let failure = Failure { command: (*command).to_owned(), exit_code: Some(1), output: (*output).to_owned() };
                self.amend(|record| record.apply(Fact::CommandFailed(failure).sanitized()))
            }
            Step::Answers(words) => self.fire("Stop", json!({ "last_assistant_message": say(words) })),
            Step::Notes(status, words) => {
                let change = Change { summary: Some(say(words).to_owned()), status: Some(*status), ..Change::default() };
                self.store.write(|writer| writer.update(&target, change).map(drop))
            }
            Step::Compacts => self.fire("PreCompact", json!({ "trigger": "auto" })),
            Step::HitsLimit => {
                self.fire("StopFailure", json!({ "error": "rate_limit" }))?;
                self.amend(|record| record.apply(Fact::Turn(Turn::Limit { resets_at: Some((at + TimeDelta::hours(3)).into()) })))
            }
            Step::Pinned => self.store.write(|writer| writer.set_pinned(&target, true).map(drop)),
            Step::Ends => self.fire("SessionEnd", json!({ "reason": self.by_agent(["prompt_input_exit", "other", "shutdown", "exit"]) })),
        }
    }

    /// For Claude Code, Codex, Grok and Gemini CLI.
    fn by_agent(&self, choices: [&'static str; 4]) -> &'static str {
        choices[self.story.agent as usize]
    }

    fn edit(&self, file: &str) -> Value {
        json!({
            "tool_name": self.by_agent(["Edit", "apply_patch", "write", "write_file"]),
            "tool_input": { "file_path": file, "command": format!("*** Update File: {file}") },
            "tool_response": { "EditsApplied": 1 },
        })
    }

    fn fire(&self, event: &'static str, mut payload: Value) -> Result<()> {
        payload["session_id"] = self.id.into();
        payload["model"] = self
            .by_agent(["claude-opus", "gpt-codex", "grok-code", "gemini-pro"])
            .into();
        let cwd = Some(format!("{WORK_FOLDER}/{}", self.story.project));
        let call = hook::Call {
            event: Some(event),
            cwd,
            ..hook::Call::new(self.story.agent, self.lang)
        };
        hook::run(&self.store, &call, &payload).map(drop)
    }

    /// For what a hook would read from a transcript or from `.git`.
    fn amend(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        self.store.write(|writer| {
            let mut record = writer.record(writer.find(&SessionRef {
                id: self.id.to_owned(),
                provider: None,
            })?)?;
            change(&mut record);
            writer.save(&mut record)
        })
    }
}
