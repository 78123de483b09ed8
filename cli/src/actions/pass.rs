//! Starts another agent on a session's work. Its prompt hook links it and delivers the handoff.

use std::path::Path;
use std::process::{Command, ExitCode};

use app::api::AgentStatus;
use app::{AGENTS, Agent, Error, ErrorCode, Result, Session, Shell, lines, t, text};
use server::text::prompt;
use server::{Store, agents, work};

use crate::language::lang;
use crate::{context, env, render};

pub fn pass(store: &Store, agent: &'static Agent, session: &Session) -> Result<ExitCode> {
    Launch::new(store, session, Some(agent), &[])?.start(None)
}

pub struct Launch<'a> {
    store: &'a Store,
    session: &'a Session,
    pub agent: &'static Agent,
    pub folder: String,
    pub argv: Vec<String>,
    /// Says that the agent is at its limit.
    pub warning: Option<String>,
    /// Whether it reopens the session itself.
    resumes: bool,
}

impl<'a> Launch<'a> {
    /// Without an `agent`, it takes an installed one that is not at its limit.
    pub fn new(
        store: &'a Store,
        session: &'a Session,
        agent: Option<&'static Agent>,
        arguments: &[String],
    ) -> Result<Self> {
        let statuses = statuses(store, agent)?;
        let chosen = agent.or_else(|| AgentStatus::best_for(session, &statuses));
        let chosen = chosen.ok_or_else(|| nobody_is_free(session, &statuses))?;
        let at_limit = statuses.iter().find(|it| agent.is_some() && it.at_limit);
        Ok(Self {
            store,
            session,
            agent: chosen,
            folder: store.read(|view| work::folder_for(view, session))?,
            argv: argv(chosen, session, arguments)?,
            resumes: false,
            warning: at_limit.map(|status| {
                let limit = limit_of(status);
                t!(lang(), "Warning: {limit}", "주의: {limit}")
            }),
        })
    }

    /// Reopens the session in its own agent, and tells that to go on. It stays a new session for an ID
    /// that no command line is safe with.
    pub fn resuming(mut self, arguments: &[String]) -> Self {
        let (agent, id) = (self.agent, self.session.provider_session_id.as_str());
        if is_plain(id) {
            let own = agent
                .resume_args
                .iter()
                .chain([&id])
                .chain(agent.prompt_args)
                .chain([&"continue"]);
            let ahead = std::iter::once(agent.program)
                .chain(own.copied())
                .map(str::to_owned);
            (self.argv, self.resumes) = (ahead.chain(arguments.iter().cloned()).collect(), true);
        }
        self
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
        let (name, folder) = (self.agent.name, &self.folder);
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
        if self.resumes {
            command.envs(&self.session.profile);
        }
        self.warning.iter().for_each(|text| context::remark(text));
        let what = render::mention(self.session);
        context::remark(&t!(
            lang(),
            "Passing {what} to {name}",
            "{what} 세션을 {name}에 넘깁니다"
        ));
        self.prompt_to_type()
            .iter()
            .for_each(|text| context::remark(text));
        hand_over_terminal(command).map_err(|error| {
            failed(text!(
                "Cannot start {name}: {error}",
                "{name}을(를) 실행할 수 없습니다: {error}"
            ))
        })
    }

    /// For an agent that cannot be given one when it starts.
    pub fn prompt_to_type(&self) -> Option<String> {
        let (name, prompt) = (self.agent.name, prompt::pass_prompt(&self.session.id));
        (!agents::of(self.agent.kind).takes_first_prompt()).then(|| {
            t!(
                lang(),
                "{name} takes no first prompt, so paste this there:\n{prompt}",
                "{name}에는 첫 프롬프트를 넘길 수 없으니 다음을 붙여 넣으세요:\n{prompt}"
            )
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
        let folder = shell.quote(&self.folder);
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

/// Of that agent, or of all that can be started.
pub(super) fn statuses(store: &Store, agent: Option<&Agent>) -> Result<Vec<AgentStatus>> {
    let kinds = agent.map_or_else(super::installed_agents, |agent| vec![agent.kind]);
    let mut statuses = store.read(|view| work::agent_statuses(view, &kinds))?;
    statuses.retain(|status| status.can_start);
    Ok(statuses)
}

pub(super) fn first_free(statuses: &[AgentStatus]) -> Option<&AgentStatus> {
    statuses
        .iter()
        .min_by_key(|it| (it.limit_resets_at.is_none(), &it.limit_resets_at))
}

fn is_plain(id: &str) -> bool {
    !id.starts_with('-')
        && id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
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

pub(super) fn nobody_is_free(session: &Session, statuses: &[AgentStatus]) -> Error {
    let Some(first) = first_free(statuses) else {
        return cannot_start(
            session,
            text!(
                "No agent is installed: none of their programs is on PATH",
                "설치된 에이전트가 없습니다. PATH에 에이전트 프로그램이 하나도 없습니다"
            ),
        );
    };
    let limits = statuses.iter().map(limit_of).collect::<Vec<_>>().join("; ");
    let (name, reset) = (
        first.agent().map_or("", |it| it.name),
        first.limit_resets_at.as_ref().map(render::look::time),
    );
    let message = match reset {
        Some(reset) => text!(
            "No installed agent is free. {name} is free first, at {reset}. Name one to start it anyway. {limits}",
            "여유가 있는 에이전트가 없습니다. {name}이(가) {reset}에 가장 먼저 풀립니다. 그래도 실행하려면 하나를 지정하세요. {limits}"
        ),
        None => text!(
            "No installed agent is free; name one to start it anyway. {limits}",
            "여유가 있는 에이전트가 없습니다. 그래도 실행하려면 하나를 지정하세요. {limits}"
        ),
    };
    Error::new(ErrorCode::AgentStartFailed, message).try_command("relay pass --wait")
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
    if !is_plain(id) {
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
        .chain(
            agents::of(agent.kind)
                .takes_first_prompt()
                .then_some(prompt.as_str()),
        );
    Ok(words.map(str::to_owned).collect())
}
