//! Starts another agent on a session's work. Its prompt hook links it and delivers the handoff.

use std::path::Path;
use std::process::{Command, ExitCode};

use app::api::AgentStatus;
use app::{AGENTS, Agent, Error, ErrorCode, Result, Session, Shell, lines, t, text};
use server::text::prompt;
use server::{Store, agents, work};

use crate::language::lang;
use crate::setup::places::has_program;
use crate::{context, env, render};

pub fn pass(store: &Store, agent: &'static Agent, session: &Session) -> Result<ExitCode> {
    Launch::new(store, session, Some(agent), &[])?.start(None)
}

pub struct Launch<'a> {
    store: &'a Store,
    session: &'a Session,
    pub agent: &'static Agent,
    pub argv: Vec<String>,
    /// Says that the agent is at its limit.
    pub warning: Option<String>,
}

impl<'a> Launch<'a> {
    /// Without an `agent`, it takes an installed one that is not at its limit.
    pub fn new(
        store: &'a Store,
        session: &'a Session,
        agent: Option<&'static Agent>,
        arguments: &[String],
    ) -> Result<Self> {
        let is_possible =
            |other: &&Agent| agent.map_or_else(|| has_program(other), |it| it == *other);
        let kinds: Vec<_> = AGENTS
            .iter()
            .filter(is_possible)
            .map(|it| it.kind)
            .collect();
        let mut statuses = store.read(|view| work::agent_statuses(view, &kinds))?;
        statuses.retain(|status| status.agent().is_some_and(|it| kinds.contains(&it.kind)));
        let chosen = agent.or_else(|| AgentStatus::best_for(session, &statuses));
        let chosen = chosen.ok_or_else(|| nobody_is_free(session, &statuses))?;
        let at_limit = statuses.iter().find(|it| agent.is_some() && it.at_limit);
        Ok(Self {
            store,
            session,
            agent: chosen,
            argv: argv(chosen, session, arguments)?,
            warning: at_limit.map(|status| {
                let limit = limit_of(status);
                t!(lang(), "Warning: {limit}", "주의: {limit}")
            }),
        })
    }

    /// A message goes through the store, where no shell reads it and no other account sees it.
    pub fn leave_message(&self, message: Option<&str>) -> Result<()> {
        let id = &self.session.id;
        if message.is_none() && self.store.read(|view| view.pass_message(id))?.is_none() {
            return Ok(());
        }
        self.store
            .write(|writer| writer.set_pass_message(id, message))
    }

    /// Runs the agent in the session's folder, and returns its exit status.
    pub fn start(&self, message: Option<&str>) -> Result<ExitCode> {
        let (name, folder) = (self.agent.name, &self.session.working_directory);
        let failed = |message| cannot_start(self.session, message);
        if !Path::new(folder).is_dir() {
            return Err(failed(match &self.session.machine {
                Some(machine) => text!(
                    "The session ran in {folder} on {machine}; run this in a clone of that repository",
                    "{machine}의 {folder}에서 실행된 세션입니다. 그 저장소를 클론한 폴더에서 실행하세요"
                ),
                None => text!(
                    "The session's folder {folder} is gone",
                    "세션의 폴더 {folder}이(가) 없습니다"
                ),
            }));
        }
        // Unlike `Command`, this finds the `.cmd` files that npm installs on Windows.
        let program = self.agent.program;
        let program = which::which(program).map_err(|_| {
            failed(text!(
                "{name} is not installed: there is no `{program}` on PATH",
                "{name}이(가) 설치되어 있지 않습니다. PATH에 `{program}`이(가) 없습니다"
            ))
        })?;
        self.leave_message(message)?;
        let mut command = Command::new(program);
        command
            .args(&self.argv[1..])
            .current_dir(folder)
            .env("RELAY_DATA_DIR", self.store.dir().path());
        // Inherited from an agent that runs this, they would leave the new one's identity in doubt.
        for agent in &AGENTS {
            let adapter = agents::of(agent.kind);
            let others = [adapter.recorded_id_variable(), adapter.shell_marker()];
            for variable in others.into_iter().flatten().chain([agent.id_variable]) {
                command.env_remove(variable);
            }
        }
        self.warning.iter().for_each(|text| context::remark(text));
        let what = render::mention(self.session);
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

    /// What does the same when it is typed into `shell`.
    pub fn command_line(&self, shell: Shell) -> String {
        let word = |word: &String| {
            let is_plain = |byte: u8| byte.is_ascii_alphabetic() || byte == b'-';
            // PowerShell would swallow a bare `--`.
            match word.bytes().all(is_plain) && word.contains(char::is_alphabetic) {
                true => word.clone(),
                false => shell.quote(word),
            }
        };
        let start = self.argv.iter().map(word).collect::<Vec<_>>().join(" ");
        let folder = shell.quote(&self.session.working_directory);
        let store =
            env::unusual_data_dir(self.store).map(|dir| shell.setting("RELAY_DATA_DIR", dir));
        let store = store.unwrap_or_default();
        match shell {
            Shell::Bash => format!("cd {folder} && {store}{start}"),
            Shell::PowerShell => {
                format!("Set-Location -LiteralPath {folder} -ErrorAction Stop; {store}{start}")
            }
        }
    }
}

fn cannot_start(session: &Session, message: app::Text) -> Error {
    let handoff = lines::command_on("handoff", session, "", Shell::NATIVE);
    Error::new(ErrorCode::AgentStartFailed, message).try_command(handoff)
}

fn limit_of(status: &AgentStatus) -> String {
    let name = status.agent().map_or("", |agent| agent.name);
    match status.limit_resets_at.as_ref().map(render::look::time) {
        Some(reset) => t!(
            lang(),
            "{name} is at its usage limit until {reset}",
            "{name}은(는) {reset}까지 사용 한도에 걸려 있습니다"
        ),
        None => t!(
            lang(),
            "{name} is at its usage limit",
            "{name}은(는) 사용 한도에 걸려 있습니다"
        ),
    }
}

fn nobody_is_free(session: &Session, statuses: &[AgentStatus]) -> Error {
    let limits = statuses.iter().map(limit_of).collect::<Vec<_>>().join("; ");
    let message = match statuses {
        [] => text!(
            "No agent is installed: none of their programs is on PATH",
            "설치된 에이전트가 없습니다. PATH에 에이전트 프로그램이 하나도 없습니다"
        ),
        _ => text!(
            "No installed agent is free; name one to start it anyway. {limits}",
            "여유가 있는 에이전트가 없습니다. 그래도 실행하려면 하나를 지정하세요. {limits}"
        ),
    };
    cannot_start(session, message)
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
fn argv(agent: &Agent, session: &Session, arguments: &[String]) -> Result<Vec<String>> {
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
    let greedy = agents::of(agent.kind).greedy_options();
    let last_option = arguments.iter().rfind(|word| word.starts_with('-'));
    let end_of_options = last_option.filter(|option| greedy.contains(&option.as_str()));
    let prompt = prompt::pass_prompt(id);
    let words = std::iter::once(agent.program)
        .chain(arguments.iter().map(String::as_str))
        .chain(end_of_options.map(|_| "--"))
        .chain(agent.prompt_args.iter().copied())
        .chain([prompt.as_str()]);
    Ok(words.map(str::to_owned).collect())
}
