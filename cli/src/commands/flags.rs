//! Flags that several commands share.

use app::Result;
use app::api::Paging;
use server::store::{Filter, NewSession, SessionRef};
use server::system::git::Place;
use server::system::paths;
use server::text::input::{self, optional};

pub use crate::actions::session_ref;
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
    #[arg(long, help = tr("Only this agent, such as claude or claude-code", "이 에이전트만 (예: claude, claude-code)"))]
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
    #[arg(long, help = tr("Only work that was cut short or marked handoff, and is neither taken up nor done", "중단되었거나 handoff로 표시되었고, 아직 이어받지도 끝내지도 않은 작업만"))]
    waiting: bool,
    #[arg(long, value_name = "WHEN", help = tr("Only sessions updated since then: 12h, 3d, yesterday, 2026-09-14", "이때 이후로 갱신된 세션만: 12h, 3d, yesterday, 2026-09-14"))]
    since: Option<String>,
    #[arg(long, value_name = "NAME", help = tr("Only sessions on this git branch", "이 git 브랜치의 세션만"))]
    branch: Option<String>,
}

impl FilterFlags {
    pub fn checked(&self) -> Result<Filter> {
        let place = optional("--project", self.project.as_deref(), |name, folder| {
            let from_here = std::path::absolute(folder)
                .ok()
                .and_then(|folder| paths::from_native(&folder));
            let folder =
                paths::project_filter(name, folder).or_else(|error| from_here.ok_or(error))?;
            Ok(Place::of(&folder))
        })?;
        Ok(Filter {
            provider: optional("--provider", self.provider.as_deref(), input::slug)?,
            agent: optional("--agent", self.agent.as_deref(), input::slug)?,
            cwd: optional("--cwd", self.cwd.as_deref(), paths::filter)?,
            query: optional("--query", self.query.as_deref(), input::query)?,
            words: None,
            current: Vec::new(),
            project: place.as_ref().map(|place| place.project.clone()),
            worktree_first: place.map(|place| place.worktree),
            state: optional("--state", self.state.as_deref(), input::state)?,
            status: optional("--status", self.status.as_deref(), input::status)?,
            pinned: self.pinned.then_some(true),
            waiting: self.waiting,
            since: optional("--since", self.since.as_deref(), Filter::read_since)?,
            branch: optional("--branch", self.branch.as_deref(), input::query)?,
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

pub fn alias_help() -> String {
    app::AGENTS.each_ref().map(|agent| agent.alias).join(", ")
}
