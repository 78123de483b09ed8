use std::path::Path;
use std::process::{Command, ExitCode};

use app::{AGENTS, Agent, Error, ErrorCode, Result, Session, Shell, t, text};
use serde::Serialize;
use server::capture::prompt;
use server::{Store, input};

use super::flags::{self, WorkTarget};
use crate::context::{self, Context};
use crate::language::{lang, tr};
use crate::{env, render};

#[derive(clap::Args)]
#[command(about = tr("Start another agent on a session's work", "다른 에이전트를 실행해 세션의 작업을 넘깁니다"))]
pub struct Args {
    #[arg(help = flags::alias_help())]
    alias: String,
    #[command(flatten)]
    target: WorkTarget,
    #[arg(long, help = tr("Show the command instead of running it", "실행하지 않고 명령만 표시"))]
    print: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    session_id: &'a str,
    cwd: &'a str,
    argv: Vec<String>,
    command: String,
    shell: Shell,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let agent = input::alias("ALIAS", &args.alias)?;
    if context.json && !args.print {
        let message = text!(
            "--json needs --print, since the agent takes over the terminal",
            "에이전트가 터미널을 쓰므로 --json에는 --print가 필요합니다"
        );
        return Err(Error::invalid(message)
            .try_command(format!("relay pass {} --print --json", agent.alias)));
    }
    let store = context.store()?;
    let session = args.target.find(context, &store, &[])?;
    if !args.print {
        return launch(&store, agent, &session);
    }
    let argv = argv(agent, &session)?;
    let command = command_line(&store, &session, &argv, Shell::NATIVE);
    let body = Body {
        session_id: &session.id,
        cwd: &session.working_directory,
        argv,
        command,
        shell: Shell::NATIVE,
    };
    context.emit(&body, || render::harmless(&body.command))
}

/// Starts `agent` in the session's folder, and returns its exit status. Its prompt hook does the
/// linking and delivers the handoff.
pub fn launch(store: &Store, agent: &Agent, session: &Session) -> Result<ExitCode> {
    let argv = argv(agent, session)?;
    let (name, folder) = (agent.name, &session.working_directory);
    let failed = |message| {
        Error::new(ErrorCode::AgentStartFailed, message).try_command(app::lines::command_on(
            "handoff",
            session,
            "",
            Shell::NATIVE,
        ))
    };
    if !Path::new(folder).is_dir() {
        return Err(failed(text!(
            "The session's folder {folder} is gone",
            "세션의 폴더 {folder}이(가) 없습니다"
        )));
    }
    // Unlike `Command`, this finds the `.cmd` files that npm installs on Windows.
    let program = which::which(agent.program).map_err(|_| {
        let program = agent.program;
        failed(text!(
            "{name} is not installed: there is no `{program}` on PATH",
            "{name}이(가) 설치되어 있지 않습니다. PATH에 `{program}`이(가) 없습니다"
        ))
    })?;
    let mut command = Command::new(program);
    command
        .args(&argv[1..])
        .current_dir(folder)
        .env("RELAY_DATA_DIR", store.dir().path());
    // Inherited from an agent that runs this, they would leave the new one's identity in doubt.
    for variable in AGENTS
        .iter()
        .map(|agent| agent.id_variable)
        .chain(["CODEX_SESSION_ID"])
    {
        command.env_remove(variable);
    }
    let what = render::mention(session);
    context::remark(&t!(
        lang(),
        "Passing {what} to {name}",
        "{what} 세션을 {name}에 넘깁니다"
    ));
    hand_over_terminal(command).map_err(|error| {
        failed(text!(
            "Cannot start {name}: {error}",
            "{name}을(를) 실행할 수 없습니다: {error}"
        ))
    })
}

#[cfg(unix)]
fn hand_over_terminal(mut command: Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over_terminal(mut command: Command) -> std::io::Result<ExitCode> {
    // Ctrl+C reaches every process of the console, and it is meant for the agent alone.
    let mut child = command.spawn()?;
    // SAFETY: a null handler only sets this process's flag for ignoring Ctrl+C.
    unsafe { windows_sys::Win32::System::Console::SetConsoleCtrlHandler(None, 1) };
    Ok(ExitCode::from(
        child
            .wait()?
            .code()
            .map_or(1, |code| u8::try_from(code).unwrap_or(1)),
    ))
}

/// The prompt names the session by its Relay ID alone: on Windows, `cmd` reads the command line of
/// an agent that npm installed, and stored text is not safe there.
fn argv(agent: &Agent, session: &Session) -> Result<Vec<String>> {
    let id = &session.id;
    if !id
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
    {
        return Err(Error::new(
            ErrorCode::StorageError,
            text!(
                "The session's Relay ID is malformed: {id}",
                "세션의 Relay ID가 올바르지 않습니다: {id}"
            ),
        ));
    }
    let words = std::iter::once(&agent.program)
        .chain(agent.prompt_args)
        .map(|word| (*word).to_owned());
    Ok(words.chain([prompt::pass_prompt(id)]).collect())
}

fn command_line(store: &Store, session: &Session, argv: &[String], shell: Shell) -> String {
    let (prompt, words) = argv.split_last().expect("there is always a prompt");
    let start = format!("{} {}", words.join(" "), shell.quote(prompt));
    let folder = shell.quote(&session.working_directory);
    let is_default_store = env::data_dir(None).is_ok_and(|default| default == *store.dir());
    let store = (!is_default_store).then(|| shell.quote(store.dir().normalized()));
    match shell {
        Shell::Bash => format!(
            "cd {folder} && {}{start}",
            store
                .map(|dir| format!("RELAY_DATA_DIR={dir} "))
                .unwrap_or_default()
        ),
        Shell::PowerShell => format!(
            "Set-Location -LiteralPath {folder} -ErrorAction Stop; {}{start}",
            store
                .map(|dir| format!("$env:RELAY_DATA_DIR = {dir}; "))
                .unwrap_or_default()
        ),
    }
}
