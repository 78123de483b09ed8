//! A throw-away home for the binary, so that no test can touch a developer's own settings.

mod conversation;
mod turns;

pub use self::conversation::Conversation;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

pub const RELAY: &str = env!("CARGO_BIN_EXE_relay");

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fixtures")
        .join(path)
}

pub fn fixture_json(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(fixture(path)).unwrap()).unwrap()
}

/// A path as Relay's JSON shows it.
pub fn normalized(path: &Path) -> String {
    server::system::paths::from_native(path).unwrap()
}

pub fn write_file(path: &Path, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

pub fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

pub struct Sandbox {
    _guard: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    /// `~/.relay`, which does not exist at first.
    pub data: PathBuf,
    /// The folder that commands run in.
    pub project: PathBuf,
    pub binary: PathBuf,
    /// The value of `PATH`.
    pub path: std::ffi::OsString,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn with_stdin(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The binary may rightly stop reading early.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(
            (
                self.status,
                self.stderr.as_str(),
                self.stdout.lines().count()
            ),
            (0, "", 1),
            "{self:?}"
        );
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The `error` object of a failure with this exit status and code.
    #[track_caller]
    pub fn error(&self, status: i32, code: &str) -> Value {
        assert_eq!(
            (self.status, self.stdout.as_str()),
            (status, ""),
            "{self:?}"
        );
        let body: Value = serde_json::from_str(&self.stderr).unwrap();
        assert_eq!(body["error"]["code"], code, "{self:?}");
        body["error"].clone()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let parent =
            std::env::var_os("RELAY_TEST_FOLDER").map_or_else(std::env::temp_dir, PathBuf::from);
        let guard = tempfile::tempdir_in(parent).unwrap();
        let root = dunce::canonicalize(guard.path()).unwrap();
        let (home, project) = (root.join("home"), root.join("shop"));
        std::fs::create_dir(&home).unwrap();
        std::fs::create_dir(&project).unwrap();
        Self {
            _guard: guard,
            data: home.join(".relay"),
            root,
            home,
            project,
            binary: RELAY.into(),
            path: std::env::var_os("PATH").unwrap(),
        }
    }

    /// With a copy of a store from `fixtures/`, whose old sessions never expire.
    pub fn with_store(path: &str) -> Self {
        let sandbox = Self::new();
        sandbox.configure(json!({ "retentionDays": 0 }));
        write_file(
            &sandbox.data.join("relay.db"),
            std::fs::read(fixture(path)).unwrap(),
        );
        sandbox
    }

    pub fn configure(&self, config: Value) {
        write_file(&self.data.join("config.json"), config.to_string());
    }

    /// Any program, with an environment that holds nothing of the developer's but `PATH`.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .current_dir(&self.project)
            .stdin(Stdio::null());
        for name in ["PATHEXT", "SystemRoot", "ComSpec", "TEMP"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command
            .env("PATH", &self.path)
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home)
            .env("LANG", "C.UTF-8")
            .env("TZ", "UTC");
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs with `--json`.
    pub fn run_json(&self, args: &[&str]) -> Run {
        Run::of(self.command(&["--json"]).args(args))
    }

    /// The body of a command that must succeed.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run_json(args).json()
    }

    /// Records a Codex session by hand, and returns it.
    #[track_caller]
    pub fn record(&self, id: &str, summary: &str) -> Value {
        self.json(&[
            "record",
            "--provider",
            "openai",
            "--agent",
            "codex",
            "--session-id",
            id,
            "--summary",
            summary,
        ])["session"]
            .take()
    }

    /// Sends one event of session `id` in the project's folder, and returns the reply.
    #[track_caller]
    pub fn hook(&self, alias: &str, id: &str, event: &str, fields: Value) -> Value {
        let mut payload =
            json!({ "session_id": id, "cwd": self.project, "hook_event_name": event });
        payload
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        Run::with_stdin(&mut self.command(&["hook", alias]), payload.to_string()).json()
    }

    #[track_caller]
    pub fn prompt(&self, alias: &str, id: &str, prompt: &str) -> Value {
        let event = if alias == "gemini" {
            "BeforeAgent"
        } else {
            "UserPromptSubmit"
        };
        self.hook(alias, id, event, json!({ "prompt": prompt }))
    }

    #[track_caller]
    pub fn session(&self, id: &str) -> Value {
        self.json(&["show", id])["session"].take()
    }

    /// The Agent Session IDs that a listing command gives.
    #[track_caller]
    pub fn ids(&self, args: &[&str]) -> Vec<String> {
        let id = |session: &Value| session["providerSessionId"].as_str().unwrap().to_owned();
        self.json(args)["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(id)
            .collect()
    }

    /// Adds sessions `old-1`, `old-2`… of 2020, as the TypeScript Relay writes them.
    pub fn add_old_rows(&self, count: u32) {
        let sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
            INSERT INTO sessions (id, provider, agent, provider_session_id, working_directory, summary, created_at, updated_at)
            SELECT printf('ses_%05d', i), 'xai', 'grok', 'old-' || i, '/old', 'Theirs', at, at FROM n, (SELECT '2020-01-01T00:00:00.000Z' at);
            ";
        let database = self.database();
        database.execute(sql, [count]).unwrap();
        let history = "INSERT INTO session_updates (id, session_id, sequence, summary, created_at)
            SELECT 'upd' || id, id, 1, summary, created_at FROM sessions WHERE working_directory = '/old'";
        database.execute(history, []).unwrap();
    }

    /// Makes a shell script that stands in for a program, and returns a `PATH` that starts with it.
    #[cfg(unix)]
    pub fn fake_program(&self, name: &str, script: &str) -> String {
        let folder = self.root.join("programs");
        std::fs::create_dir_all(&folder).unwrap();
        // Written by another process, since a file that this one has open cannot be run.
        let mut writer = self.program("sh");
        writer
            .args(["-c", "cat > \"$0\" && chmod +x \"$0\""])
            .arg(folder.join(name));
        assert_eq!(
            Run::with_stdin(&mut writer, format!("#!/bin/sh\n{script}\n")).status,
            0
        );
        format!("{}:{}", folder.display(), self.path.display())
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.data.join("relay.db")).unwrap()
    }

    /// Whether the text occurs in any file of the data folder.
    pub fn data_holds(&self, text: &str) -> bool {
        fn holds(path: &Path, text: &str) -> bool {
            match std::fs::read_dir(path) {
                Ok(entries) => entries.flatten().any(|entry| holds(&entry.path(), text)),
                Err(_) => std::fs::read(path)
                    .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text)),
            }
        }
        holds(&self.data, text)
    }
}
