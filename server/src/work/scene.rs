//! Agents at work in a throw-away project, played through the hooks a minute apart.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use app::{Agent, AgentKind, Lang, Session, Status};
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use crate::hook::{self, Invocation};
use crate::store::{Change, SessionRef, View};
use crate::system::git::Place;
use crate::system::paths;
use crate::{Config, DataDir, Store};

pub struct Scene {
    root: tempfile::TempDir,
    now: Cell<DateTime<Utc>>,
    folder: RefCell<String>,
    /// The ID variables that the next hooks inherit.
    pub inherited: RefCell<Vec<(AgentKind, String)>>,
    pub variable: Cell<fn(&str) -> Option<String>>,
}

/// An agent's window. The session's ID starts with the agent's alias.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    scene: &'a Scene,
    id: &'a str,
}

impl Scene {
    pub fn new() -> Self {
        let scene = Self {
            root: tempfile::tempdir().unwrap(),
            now: Cell::new(Utc::now()),
            folder: RefCell::default(),
            inherited: RefCell::default(),
            variable: Cell::new(|_| None),
        };
        scene.enter("shop");
        scene
    }

    pub fn path(&self, name: &str) -> String {
        let root = paths::real(&paths::from_native(self.root.path()).unwrap());
        paths::resolve(&root, name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = std::path::PathBuf::from(self.path(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// As much of a repository as Relay reads.
    pub fn repository(&self, name: &str, remote: &str) {
        self.write(&format!("{name}/.git/HEAD"), "ref: refs/heads/main");
        let config = format!("[remote \"origin\"]\n\turl = {remote}");
        self.write(&format!("{name}/.git/config"), config);
    }

    pub fn worktree(&self, name: &str, repository: &str) {
        let own = format!("{repository}/.git/worktrees/{name}");
        self.write(&format!("{own}/HEAD"), format!("ref: refs/heads/{name}"));
        self.write(&format!("{own}/commondir"), "../..");
        self.write(&format!("{name}/.git"), format!("gitdir: ../{own}"));
    }

    pub fn enter(&self, name: &str) {
        std::fs::create_dir_all(self.path(name)).unwrap();
        self.folder.replace(self.path(name));
    }

    pub fn place(&self) -> Place {
        Place::of(&self.folder.borrow())
    }

    pub fn wait(&self, time: TimeDelta) {
        self.now.set(self.now.get() + time);
    }

    pub fn store(&self) -> Store {
        self.wait(TimeDelta::minutes(1));
        let dir = DataDir::new("data", &self.path("data")).unwrap();
        let store = Store::new(dir, Config::default()).at(self.now.get());
        store.for_hook(Instant::now() + Duration::from_secs(60))
    }

    pub fn read<T>(&self, read: impl FnOnce(&View<'_>) -> app::Result<T>) -> T {
        self.store().read(read).unwrap()
    }

    pub fn window<'a>(&'a self, id: &'a str) -> Window<'a> {
        Window { scene: self, id }
    }

    /// The Agent Session IDs of what waits in this project.
    pub fn waiting(&self) -> Vec<String> {
        let overview = self.read(|view| super::work_in(view, Some(&self.place())));
        ids(&overview.waiting)
    }
}

pub fn login_at_limit(scene: &Scene) -> Window<'_> {
    let claude = scene.window("claude-login");
    claude.ask("Fix the login").edit("login.js").hit_limit()
}

pub fn ids(sessions: &[Session]) -> Vec<String> {
    let ids = sessions.iter().map(|it| it.provider_session_id.clone());
    ids.collect()
}

impl Window<'_> {
    pub fn event(self, name: &str, mut payload: Value) -> Value {
        let agent = Agent::by_alias(self.id.split('-').next().unwrap()).unwrap();
        payload["hook_event_name"] = name.into();
        payload["session_id"] = self.id.into();
        payload["cwd"] = self.scene.folder.borrow().as_str().into();
        let invocation = Invocation {
            id_variables: self.scene.inherited.borrow().clone(),
            variable: self.scene.variable.get(),
            ..Invocation::new(agent.kind, Lang::En)
        };
        hook::run(&self.scene.store(), &invocation, &payload).unwrap()
    }

    /// What the model is told, without the briefing that a first event brings.
    pub fn say(self, prompt: &str) -> String {
        if self.try_session().is_none() {
            self.event("SessionStart", json!({}));
        }
        let reply = self.event("UserPromptSubmit", json!({ "prompt": prompt }));
        let context = reply["hookSpecificOutput"]["additionalContext"].as_str();
        context.unwrap_or_default().to_owned()
    }

    pub fn ask(self, prompt: &str) -> Self {
        self.say(prompt);
        self
    }

    pub fn edit(self, file: &str) -> Self {
        let tool = match self.id.starts_with("codex") {
            true => {
                json!({ "tool_name": "apply_patch", "tool_input": { "command": format!("*** Add File: {file}") } })
            }
            false => json!({ "tool_name": "Edit", "tool_input": { "file_path": file } }),
        };
        self.event("PostToolUse", tool);
        self
    }

    pub fn answer(self, text: &str) -> Self {
        self.event("Stop", json!({ "last_assistant_message": text }));
        self
    }

    pub fn hit_limit(self) -> Self {
        self.event("StopFailure", json!({ "error": "rate_limit" }));
        self
    }

    pub fn mark(self, status: Status) -> Self {
        let change = Change {
            status: Some(status),
            ..Change::default()
        };
        let target = SessionRef::from(&self.session());
        let store = self.scene.store();
        store.write(|it| it.update(&target, change)).unwrap();
        self
    }

    fn try_session(self) -> Option<Session> {
        let target = SessionRef {
            id: self.id.to_owned(),
            provider: None,
        };
        let found = |view: &View<'_>| crate::capture::current(view, view.find(&target)?);
        self.scene.store().read(found).ok()
    }

    pub fn session(self) -> Session {
        self.try_session().unwrap()
    }

    /// The Agent Session ID of the session that it continues.
    pub fn parent(self) -> Option<String> {
        let session = self.session();
        let parent = self.scene.read(|view| view.parent(&session));
        parent.map(|parent| parent.provider_session_id)
    }
}
