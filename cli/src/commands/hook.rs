//! `relay hook` must never stall or break its agent: whatever happens, it prints one JSON object
//! and exits 0 in time. A second thread watches the clock, and answers if the work does not.

use std::ffi::OsString;
use std::io::{IsTerminal, Read, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use app::Result;
use serde_json::{Value, json};
use server::capture::{log, payload};
use server::hook::{self, Invocation};
use server::system::paths;
use server::text::input;
use server::{Config, DataDir, Store};

use crate::args::Preview;
use crate::env;
use crate::language::{self, tr};

const FIRST_BYTE_WAIT: Duration = Duration::from_millis(800);
/// Leaves time to keep the event for later. Codex stops an end hook after 3 s.
const LOCK_WAIT: Duration = Duration::from_millis(1500);
const TOTAL_WAIT: Duration = Duration::from_millis(2250);
const LOG_WAIT: Duration = Duration::from_millis(100);

static INPUT_BEGAN: AtomicBool = AtomicBool::new(false);
static REPLY: Once = Once::new();
/// For an agent that would show even `{}`.
static IS_TERSE: AtomicBool = AtomicBool::new(false);

/// Only for the help. [`run_guarded`] reads the arguments itself.
#[derive(clap::Args)]
#[command(about = tr("Take an agent's event on stdin; agents call this, not you", "에이전트의 이벤트를 표준 입력으로 받습니다. 에이전트가 호출합니다"))]
pub struct Args {
    #[arg(help = super::flags::alias_help())]
    alias: String,
    #[arg(help = tr("The event, if the payload does not name it", "페이로드에 이벤트 이름이 없을 때 그 이름"))]
    event: Option<String>,
    #[arg(long, help = tr("The session has ended", "세션이 종료됨"))]
    end: bool,
    #[arg(long, help = tr("It is called as a status line", "상태 표시줄로 호출됨"))]
    quota: bool,
}

pub fn run_guarded(preview: &Preview, arguments: &[OsString]) -> ! {
    let started = Instant::now();
    let agent = preview.operand.as_deref().and_then(app::Agent::by_alias);
    IS_TERSE.store(
        agent.is_some_and(|it| server::agents::of(it.kind).shows_empty_reply()),
        Ordering::Relaxed,
    );
    if let Ok(dir) = env::data_dir(preview.data_dir.as_deref()) {
        let alias = preview.operand.clone().unwrap_or_default();
        let job = Job {
            dir,
            event: event_flag(arguments),
            named_event: named_event(arguments, &alias),
            alias,
            names_store: preview.data_dir.is_some(),
            started,
        };
        let is_status_line = arguments.iter().any(|word| word == "--quota");
        IS_TERSE.fetch_or(is_status_line, Ordering::Relaxed);
        job.run_in_time(if is_status_line {
            Job::show_quota
        } else {
            Job::handle
        });
    }
    finish()
}

/// Whichever thread gets here first has the only word.
fn answer(reply: Value) {
    REPLY.call_once_force(|_| {
        if IS_TERSE.load(Ordering::Relaxed) && reply == json!({}) {
            return;
        }
        // On Windows the reply passes through PowerShell, which may read it in another code page.
        let reply = app::api::to_ascii_json(&reply);
        let mut stdout = std::io::stdout().lock();
        let _ = writeln!(stdout, "{reply}").and_then(|()| stdout.flush());
    });
}

fn finish() -> ! {
    answer(json!({}));
    std::process::exit(0)
}

/// The word after the alias.
fn named_event(arguments: &[OsString], alias: &str) -> Option<String> {
    let word = arguments
        .iter()
        .skip_while(|word| *word != alias)
        .nth(1)?
        .to_str()?;
    (!word.starts_with('-')).then(|| word.to_owned())
}

/// The last two are in entries that later versions of the TypeScript Relay install.
fn event_flag(arguments: &[OsString]) -> Option<&'static str> {
    let flags = [
        ("--end", "SessionEnd"),
        ("--compact", "PreCompact"),
        ("--model-switch", "ModelSwitch"),
    ];
    flags
        .into_iter()
        .find(|(flag, _)| arguments.iter().any(|word| word == flag))
        .map(|(_, event)| event)
}

#[derive(Clone)]
struct Job {
    dir: DataDir,
    alias: String,
    event: Option<&'static str>,
    named_event: Option<String>,
    names_store: bool,
    started: Instant,
}

impl Job {
    fn run_in_time(self, work: fn(&Self) -> Result<()>) -> Option<()> {
        let job = self.clone();
        std::panic::set_hook(Box::new(move |panic| job.log(&panic.to_string())));
        let job = self.clone();
        in_background(move || job.give_up_in_time())?;
        let handled = std::panic::catch_unwind(|| work(&self)).ok()?;
        handled
            .inspect_err(|error| self.log(&error.to_string()))
            .ok()
    }

    fn give_up_in_time(self) {
        std::thread::sleep(FIRST_BYTE_WAIT);
        let mut why = "Gave up: nothing came on stdin";
        if INPUT_BEGAN.load(Ordering::Relaxed) {
            std::thread::sleep(TOTAL_WAIT.saturating_sub(self.started.elapsed()));
            why = "Gave up: the payload or the disk took too long";
        }
        // The disk may be the very thing that hangs, so the log is not waited for.
        in_background(move || self.log(why));
        std::thread::sleep(LOG_WAIT);
        finish()
    }

    fn handle(&self) -> Result<()> {
        // Read first, so that the agent never finds the pipe closed.
        let payload = if std::io::stdin().is_terminal() {
            payload::read(Noticed(std::io::empty()))
        } else {
            payload::read(Noticed(std::io::stdin().lock()))
        }?;
        let agent = input::alias("ALIAS", &self.alias)?;
        let loaded = Config::for_hooks(&self.dir, env::home().as_deref());
        let config = loaded
            .clone()
            .unwrap_or_else(|_| Config::valid_part(&self.dir, env::home().as_deref()));
        let invocation = Invocation {
            event: self.event,
            named_event: self.named_event.clone(),
            cwd: std::env::current_dir()
                .ok()
                .and_then(|folder| paths::from_native(&folder)),
            launch_folder: app::AGENTS
                .iter()
                .find_map(|agent| {
                    env::var(server::agents::of(agent.kind).launch_folder_variable()?)
                })
                .and_then(|folder| paths::normalize(&folder)),
            id_variables: env::agent_sessions()
                .into_iter()
                .map(|(agent, id)| (agent.kind, id))
                .collect(),
            home: env::home(),
            variable: env::var,
            names_store: self.names_store,
            ..Invocation::new(agent.kind, language::resolve(config.language))
        };
        if let Err(error) = loaded {
            answer(hook::refusal(&invocation, &payload, &error));
            return Err(error);
        }
        let store = Store::new(self.dir.clone(), config).for_hook(self.started + LOCK_WAIT);
        let start_sync = |occasion| crate::actions::sync_in_background(&store, occasion);
        hook::handle(&store, &invocation, &payload, answer, start_sync)
    }

    fn show_quota(&self) -> Result<()> {
        let input = payload::read(Noticed(std::io::stdin().lock()))?;
        let lang = language::resolve(Config::valid_part(&self.dir, None).language);
        let agent = server::agents::of(input::alias("ALIAS", &self.alias)?.kind);
        let _ = writeln!(
            std::io::stdout(),
            "{}",
            agent.status_line(&self.dir, &input, lang)
        );
        Ok(())
    }

    fn log(&self, message: &str) {
        log::append(&self.dir, &self.alias, message);
    }
}

fn in_background(work: impl FnOnce() + Send + 'static) -> Option<()> {
    std::thread::Builder::new().spawn(work).ok().map(drop)
}

/// Notes that the agent has begun to write, or has closed the pipe.
struct Noticed<R>(R);

impl<R: Read> Read for Noticed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.0.read(buffer);
        INPUT_BEGAN.store(true, Ordering::Relaxed);
        length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The test starts itself again, and there it panics.
    #[test]
    fn a_panic_is_logged_and_the_agent_still_gets_its_object() {
        const INSIDE: &str = "RELAY_TEST_HOOK_PANICS_IN";
        if let Some(folder) = env::var(INSIDE) {
            let job = Job {
                dir: env::data_dir(Some(&folder)).unwrap(),
                alias: "claude".to_owned(),
                event: None,
                named_event: None,
                names_store: true,
                started: Instant::now(),
            };
            job.run_in_time(|_| panic!("a made-up fault"));
            finish();
        }
        let folder = tempfile::tempdir().unwrap();
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--quiet", "--nocapture", "a_panic_is_logged"])
            .env_clear()
            .envs(["HOME", "USERPROFILE", INSIDE].map(|name| (name, folder.path())))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(0));
        let stdout = String::from_utf8(output.stdout).unwrap();
        assert_eq!(stdout.trim(), "running 1 test\n{}");
        assert_eq!(output.stderr, b"");
        let log = std::fs::read_to_string(folder.path().join("hooks.log")).unwrap();
        assert!(log.contains("a made-up fault"), "{log}");
    }
}
