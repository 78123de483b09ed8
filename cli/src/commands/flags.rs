//! Flags that several commands share.

use app::api::Paging;
use app::session::Git;
use app::{Error, Result, Session, text};
use server::git::Place;
use server::input::{self, optional};
use server::store::{Filter, NewSession, SessionRef};
use server::{Store, paths};

use crate::context::Context;
use crate::env;
use crate::language::tr;

pub fn provider_help() -> &'static str {
    tr(
        "The provider, if the ID exists under several",
        "같은 ID가 여러 제공자에 있을 때의 제공자",
    )
}

pub fn status_help() -> &'static str {
    tr(
        "working, blocked, handoff or done",
        "working, blocked, handoff, done 중 하나",
    )
}

#[derive(clap::Args)]
pub struct Target {
    #[arg(value_name = "ID", help = "Agent Session ID")]
    id: String,
    #[arg(long, help = provider_help())]
    provider: Option<String>,
}

impl Target {
    pub fn checked(&self) -> Result<SessionRef> {
        session_ref("ID", &self.id, "--provider", self.provider.as_deref())
    }
}

pub fn session_ref(
    id_name: &str,
    id: &str,
    provider_name: &str,
    provider: Option<&str>,
) -> Result<SessionRef> {
    Ok(SessionRef {
        id: input::session_id(id_name, id)?,
        provider: optional(provider_name, provider, input::slug)?,
    })
}

#[derive(clap::Args)]
pub struct PageFlags {
    #[arg(long, value_name = "N", help = tr("How many to show, 1 to 100 (default 50)", "표시할 개수, 1~100 (기본값 50)"))]
    limit: Option<String>,
    #[arg(long, value_name = "N", help = tr("How many to skip", "건너뛸 개수"))]
    offset: Option<String>,
}

impl PageFlags {
    pub fn checked(&self) -> Result<Paging> {
        input::paging("--", self.limit.as_deref(), self.offset.as_deref())
    }
}

#[derive(clap::Args)]
pub struct FilterFlags {
    #[arg(long, help = tr("Only this provider, such as anthropic", "이 제공자만 (예: anthropic)"))]
    provider: Option<String>,
    #[arg(long, help = tr("Only this agent, such as claude-code", "이 에이전트만 (예: claude-code)"))]
    agent: Option<String>,
    #[arg(long, value_name = "DIR", help = tr("Only sessions started in exactly this folder", "정확히 이 폴더에서 시작한 세션만"))]
    cwd: Option<String>,
    #[arg(long, value_name = "DIR", help = tr("Only the project that this folder belongs to; . will do", "이 폴더가 속한 프로젝트만 (.도 가능)"))]
    project: Option<String>,
    #[arg(long, value_name = "TEXT", help = tr("Only sessions whose name, ID, summary or folder has this text", "이름, ID, 요약, 폴더에 이 문자열이 있는 세션만"))]
    query: Option<String>,
    #[arg(long, help = tr("active, limit, interrupted, ended or silent", "active, limit, interrupted, ended, silent 중 하나"))]
    state: Option<String>,
    #[arg(long, help = status_help())]
    status: Option<String>,
    #[arg(long, help = tr("Only pinned sessions", "고정한 세션만"))]
    pinned: bool,
}

impl FilterFlags {
    pub fn checked(&self) -> Result<Filter> {
        let place = optional("--project", self.project.as_deref(), |name, folder| {
            let from_here = std::path::absolute(folder)
                .ok()
                .and_then(|folder| paths::from_native(&folder));
            let folder = paths::filter(name, folder).or_else(|error| from_here.ok_or(error))?;
            Ok(Place::of(&folder))
        })?;
        Ok(Filter {
            provider: optional("--provider", self.provider.as_deref(), input::slug)?,
            agent: optional("--agent", self.agent.as_deref(), input::slug)?,
            cwd: optional("--cwd", self.cwd.as_deref(), paths::filter)?,
            query: optional("--query", self.query.as_deref(), input::query)?,
            words: None,
            project: place.as_ref().map(|place| place.project.clone()),
            worktree_first: place.map(|place| place.worktree),
            state: optional("--state", self.state.as_deref(), input::state)?,
            status: optional("--status", self.status.as_deref(), input::status)?,
            pinned: self.pinned.then_some(true),
        })
    }
}

/// What `record` and `continue` say about a session, apart from who it is.
#[derive(clap::Args)]
pub struct NoteFlags {
    #[arg(long, value_name = "TEXT", help = tr("Goal, state, files, checks and next step", "목표, 상태, 파일, 검증, 다음 할 일"))]
    summary: String,
    #[arg(long, value_name = "NAME", help = tr("A name for the session", "세션 이름"))]
    session_name: Option<String>,
    #[arg(long, help = tr("The model in use", "사용 중인 모델"))]
    model: Option<String>,
    #[arg(long, value_name = "DIR", help = tr("The session's folder, as an absolute path", "세션의 작업 폴더 (절대 경로)"))]
    cwd: Option<String>,
    #[arg(long, help = status_help())]
    status: Option<String>,
}

impl NoteFlags {
    /// The session, and its folder if one was given.
    pub fn checked(
        &self,
        provider: &str,
        agent: &str,
        session_id: &str,
    ) -> Result<(NewSession, Option<String>)> {
        let session = NewSession {
            provider: input::slug("--provider", provider)?,
            agent: input::slug("--agent", agent)?,
            session_id: input::session_id("--session-id", session_id)?,
            summary: input::summary("--summary", &self.summary)?,
            name: optional(
                "--session-name",
                self.session_name.as_deref(),
                input::short_text,
            )?,
            model: optional("--model", self.model.as_deref(), input::short_text)?,
            status: optional("--status", self.status.as_deref(), input::status)?,
            git: None,
        };
        Ok((
            session,
            optional("--cwd", self.cwd.as_deref(), paths::existing_folder)?,
        ))
    }
}

/// The agent that is running this command, where its ID variable leaves no doubt.
#[allow(dead_code)]
pub fn calling_agent(
    provider: Option<&str>,
    missing_flags: &str,
) -> Result<(&'static app::Agent, String)> {
    let mut sessions = env::agent_sessions();
    sessions.retain(|(agent, _)| {
        provider.is_none_or(|provider| provider.eq_ignore_ascii_case(agent.provider))
    });
    if sessions.len() == 1 {
        return Ok(sessions.remove(0));
    }
    let variables = sessions
        .iter()
        .map(|(agent, _)| agent.id_variable)
        .collect::<Vec<_>>()
        .join(", ");
    let message = if sessions.is_empty() {
        text!(
            "Missing {missing_flags}, and no agent's ID variable is set",
            "{missing_flags}이(가) 없고, 에이전트의 ID 변수도 설정되어 있지 않습니다"
        )
    } else {
        text!(
            "Missing {missing_flags}, and several ID variables are set ({variables})",
            "{missing_flags}이(가) 없고, ID 변수가 여러 개 설정되어 있습니다({variables})"
        )
    };
    Err(Error::invalid(message).with_hint(text!(
        "Give the ID that Relay named when the session started, or find it with: relay list --project .",
        "세션이 시작될 때 Relay가 알려 준 ID를 쓰거나 다음 명령으로 찾으세요: relay list --project ."
    )))
}

/// Where the repository at `folder` stands. It runs git, so call it before taking the write lock.
#[allow(dead_code)]
pub fn git_status(store: &Store, folder: &str) -> Option<Git> {
    if env::is_on("RELAY_NO_GIT") {
        None
    } else {
        Place::of(folder).status(store.now().into())
    }
}

pub fn alias_help() -> String {
    app::AGENTS.each_ref().map(|agent| agent.alias).join(", ")
}

/// A session that defaults to the one most worth taking up.
#[derive(clap::Args)]
#[allow(dead_code)]
pub struct WorkTarget {
    #[arg(value_name = "ID", help = tr("Agent Session ID (default: this project's latest session with real work)", "Agent Session ID (기본값: 이 프로젝트에서 실제로 작업한 최근 세션)"))]
    id: Option<String>,
    #[arg(long, requires = "id", help = provider_help())]
    provider: Option<String>,
}

#[allow(dead_code)]
impl WorkTarget {
    /// The default is never one of the sessions in `except`.
    pub fn find(&self, context: &Context, store: &Store, except: &[&str]) -> Result<Session> {
        match &self.id {
            Some(id) => {
                let target = session_ref("ID", id, "--provider", self.provider.as_deref())?;
                store.read(|view| view.find_by_either_id(&target))
            }
            None => store.read(|view| view.latest_work(&context.cwd()?, except)),
        }
    }
}
