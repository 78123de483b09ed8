use std::process::ExitCode;

use app::api::Paging;
use app::{Error, Result, Session, Shell, text};
use server::Store;
use server::handoff::Options;
use server::text::input;

use super::flags;
use crate::context::Context;
use crate::language::{lang, tr};
use crate::{actions, env};

#[derive(clap::Args)]
#[command(about = tr("Print what the next agent needs to take over a session", "다음 에이전트가 세션을 이어받는 데 필요한 내용을 출력합니다"))]
pub struct Args {
    #[command(flatten)]
    target: WorkTarget,
    #[arg(long, value_name = "N", help = tr("How many notes at most (default 3)", "포함할 메모의 최대 개수 (기본값 3)"))]
    limit: Option<String>,
    #[arg(long, help = tr("Quote commands for powershell or bash", "명령을 인용할 셸: powershell 또는 bash"))]
    shell: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let mut options = Options::new(lang());
    if let Some(limit) = &args.limit {
        options.notes = input::number("--limit", limit, 1, Paging::MAX_LIMIT.into())? as u32;
    }
    if let Some(shell) = &args.shell {
        options.shell = Shell::parse(shell)
            .ok_or_else(|| input::not_one_of("--shell", shell, &["powershell", "bash"]))?;
    }
    let store = context.store()?;
    let callers = env::agent_sessions();
    let callers: Vec<&str> = callers.iter().map(|(_, id)| id.as_str()).collect();
    let session = args.target.find(context, &store, &callers)?;
    let handoff = actions::handoff_with(&store, &session, &callers, options)?;
    context.emit_whole(&handoff, || handoff.markdown.clone())
}

/// A session that defaults to the one that "continue" would take.
#[derive(clap::Args)]
pub struct WorkTarget {
    #[arg(value_name = "ID", help = tr("Agent Session ID (default: the work that waits here, else the latest)", "Agent Session ID (기본값: 여기서 대기 중인 작업, 없으면 최근 작업)"))]
    pub id: Option<String>,
    #[arg(long, help = flags::provider_help())]
    provider: Option<String>,
}

impl WorkTarget {
    pub fn of(id: &str) -> Self {
        Self {
            id: Some(id.to_owned()),
            provider: None,
        }
    }

    /// The default is never one of the sessions in `except`.
    pub fn find(&self, context: &Context, store: &Store, except: &[&str]) -> Result<Session> {
        match (&self.id, self.provider.as_deref()) {
            (Some(id), provider) => {
                let target = actions::session_ref("ID", id, "--provider", provider)?;
                actions::find_work(store, &target, context.cwd().ok().as_deref())
            }
            (None, None) => actions::default_work(store, &context.cwd()?, except),
            (None, Some(_)) => Err(Error::invalid(text!(
                "--provider needs a session's <ID>",
                "--provider에는 세션의 <ID>가 필요합니다"
            ))
            .try_command("relay list")),
        }
    }
}
