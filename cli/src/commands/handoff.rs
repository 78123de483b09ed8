use std::process::ExitCode;

use app::api::Paging;
use app::{Result, Shell};
use server::handoff::{self, Options};
use server::input;

use super::flags::{self, WorkTarget};
use crate::context::Context;
use crate::env;
use crate::language::{lang, tr};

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
    let session = args.target.find(
        context,
        &store,
        &callers
            .iter()
            .map(|(_, id)| id.as_str())
            .collect::<Vec<_>>(),
    )?;
    options.git_now = flags::git_status(&store, &session.working_directory);
    let handoff = store.read(|view| handoff::handoff(view, &session, &options))?;
    context.emit(&handoff, || handoff.markdown.clone())
}
