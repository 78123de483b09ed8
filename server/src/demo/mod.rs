//! A believable week of work, for `relay demo`. It is played through the code that hooks use.

mod week;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use app::api::Overview;
use app::clues::{Failure, Todo};
use app::story::EntryKind;
use app::{AgentKind, Error, Lang, Result, Status};
use chrono::{DateTime, DurationRound, TimeDelta, Utc};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::facts::{Fact, Turn};
use crate::session::Source;
use crate::store::{Change, SessionRef, View};
use crate::system::paths;
use crate::{DataDir, Store, hook, work};

/// In the data folder. The projects are real folders, so that a copied `relay pass` has one to enter.
const PROJECTS: &str = "demo-projects";
const STEP: TimeDelta = TimeDelta::minutes(3);
const QUOTA_WINDOW: TimeDelta = TimeDelta::hours(5);

/// English and Korean.
type Words = (&'static str, &'static str);

enum Step {
    Asks(Words),
    Titled(Words),
    /// By the user. A title is the same along a chain.
    Named(Words),
    Edits(&'static [&'static str]),
    /// The user approves this plan.
    Agrees(Words),
    Commits(&'static str),
    /// To-dos, of which the first is under way.
    Plans(&'static [Words]),
    Fails(&'static str, &'static str),
    Answers(Words),
    Notes(Status, Words),
    Compacts,
    HitsLimit,
    Pinned,
    Ends,
    /// Sync has brought it from this machine.
    ComesFrom(&'static str),
}

struct Script {
    agent: AgentKind,
    project: &'static str,
    branch: &'static str,
    /// When its last step happened.
    minutes_ago: i64,
    steps: &'static [Step],
}

pub fn fill(store: &Store, lang: Lang) -> Result<()> {
    for (number, script) in week::WEEK.iter().enumerate() {
        let id = Uuid::new_v5(&Uuid::NAMESPACE_OID, &number.to_le_bytes()).to_string();
        let folder = store.dir().path().join(PROJECTS).join(script.project);
        check_out(&folder, script.branch).map_err(|cause| Error::file(&folder, cause))?;
        let mut actor = Actor {
            store: store.clone(),
            script,
            id,
            folder,
            lang,
        };
        let mut at =
            store.now() - TimeDelta::minutes(script.minutes_ago) - STEP * script.steps.len() as i32;
        for step in script.steps {
            at += STEP;
            actor.store = store
                .clone()
                .at(at)
                .for_hook(Instant::now() + Duration::from_secs(10));
            actor.play(step, at)?;
        }
    }
    Ok(())
}

/// Whether this is a demo's data folder.
pub fn is_in(dir: &DataDir) -> bool {
    dir.path().join(PROJECTS).is_dir()
}

/// Of the agents in the demo's week, whatever is installed here.
pub fn status(view: &View<'_>) -> Result<Overview> {
    let mut overview = work::status(view, &work::Scope::default())?;
    let (nearly_spent, used_percent) = week::NEARLY_SPENT;
    let window_end = view.now().duration_round_up(QUOTA_WINDOW).ok();
    for status in &mut overview.agents {
        status.can_start = true;
        if status.alias == nearly_spent.agent().alias {
            (status.used_percent, status.limit_resets_at) =
                (Some(used_percent), window_end.map(Into::into));
        }
    }
    Ok(overview)
}

/// Makes the folder an empty repository on that branch.
fn check_out(folder: &Path, branch: &str) -> std::io::Result<()> {
    let repository = folder.join(".git");
    for part in ["objects", "refs"] {
        std::fs::create_dir_all(repository.join(part))?;
    }
    std::fs::write(
        repository.join("HEAD"),
        format!("ref: refs/heads/{branch}\n"),
    )
}

struct Actor {
    store: Store,
    script: &'static Script,
    id: String,
    folder: PathBuf,
    lang: Lang,
}

impl Actor {
    fn play(&self, step: &Step, at: DateTime<Utc>) -> Result<()> {
        let say = |(en, ko): &Words| self.lang.pick(*en, *ko).to_owned();
        match step {
            Step::Asks(words) => self.fire("UserPromptSubmit", json!({ "prompt": say(words) })),
            Step::Titled(words) => self.works(vec![Fact::Title(say(words))]),
            Step::Edits(files) => self.works(
                files
                    .iter()
                    .map(|file| Fact::Edited((*file).to_owned()))
                    .collect(),
            ),
            Step::Agrees(plan) => self.works(vec![Fact::Said(EntryKind::Plan, say(plan))]),
            Step::Commits(line) => {
                self.works(vec![Fact::Said(EntryKind::Commit, (*line).to_owned())])
            }
            Step::Plans(items) => {
                let todo = |(index, item)| Todo {
                    text: say(item),
                    in_progress: index == 0,
                    id: None,
                };
                self.works(vec![Fact::Todos(
                    items.iter().enumerate().map(todo).collect(),
                )])
            }
            Step::Fails(command, output) => {
                let (command, output) = ((*command).to_owned(), (*output).to_owned());
                self.works(vec![Fact::CommandFailed(Failure {
                    command,
                    exit_code: Some(1),
                    output,
                })])
            }
            Step::Answers(words) => {
                self.fire("Stop", json!({ "last_assistant_message": say(words) }))
            }
            Step::Named(words) => self.update(Change {
                name: Some(say(words)),
                ..Change::default()
            }),
            Step::Notes(status, words) => self.update(Change {
                summary: Some(say(words)),
                status: Some(*status),
                ..Change::default()
            }),
            Step::Compacts => self.fire("PreCompact", json!({ "trigger": "auto" })),
            Step::HitsLimit => {
                let resets_at = Some((at + TimeDelta::hours(3)).into());
                self.works(vec![Fact::Turn(Turn::Limit { resets_at })])
            }
            Step::Pinned => self
                .store
                .write(|writer| writer.set_pinned(&self.target(), true).map(drop)),
            Step::Ends => self.fire("SessionEnd", json!({ "reason": "exit" })),
            Step::ComesFrom(machine) => self
                .store
                .write(|writer| writer.mark_as_from(&writer.find(&self.target())?.id, machine)),
        }
    }

    fn update(&self, change: Change) -> Result<()> {
        self.store
            .write(|writer| writer.update(&self.target(), change).map(drop))
    }

    fn target(&self) -> SessionRef {
        SessionRef {
            id: self.id.clone(),
            provider: None,
        }
    }

    /// Only events that the agents have in common.
    fn fire(&self, event: &'static str, mut payload: Value) -> Result<()> {
        payload["session_id"] = self.id.as_str().into();
        let invocation = hook::Invocation {
            event: Some(event),
            cwd: paths::from_native(&self.folder),
            ..hook::Invocation::new(self.script.agent, self.lang)
        };
        hook::run(&self.store, &invocation, &payload).map(drop)
    }

    /// For what each agent's tools and transcripts tell in a form of their own.
    fn works(&self, facts: Vec<Fact>) -> Result<()> {
        self.store.write(|writer| {
            let mut record = writer.whole_record(writer.find(&self.target())?)?;
            record.session.updated_at = writer.now().into();
            for fact in &facts {
                record.apply(fact.clone(), &Source::at(&record.session.updated_at));
            }
            writer.save(&mut record)
        })
    }
}
