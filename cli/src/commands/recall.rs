use std::process::ExitCode;

use app::Result;

use super::flags::provider_help;
use crate::context::Context;
use crate::language::tr;
use crate::{actions, env};

#[derive(clap::Subcommand)]
pub enum Command {
    Recall(Args),
}

#[derive(clap::Args)]
#[command(about = tr("Find what was said in a session that its handoff left out", "인계 문서에 담기지 않은 세션의 대화를 찾습니다"))]
pub struct Args {
    #[arg(required = true, help = tr("Words to look for; other forms and parts of words match too", "찾을 단어 (활용형이나 단어의 일부도 찾습니다)"))]
    words: Vec<String>,
    #[arg(long, value_name = "ID", help = tr("The session to search, with its ancestors (default: the one you continue, else the one handoff takes)", "앞선 세션들과 함께 검색할 세션 (기본값: 이어받은 세션, 없으면 handoff가 고르는 세션)"))]
    session: Option<String>,
    #[arg(long, requires = "session", help = provider_help())]
    provider: Option<String>,
}

pub fn run(context: &Context, Command::Recall(args): Command) -> Result<ExitCode> {
    let target = |id| actions::session_ref("--session", id, "--provider", args.provider.as_deref());
    let session = args.session.as_deref().map(target).transpose()?;
    let callers = env::agent_sessions();
    let callers = Vec::from_iter(callers.iter().map(|(_, id)| id.as_str()));
    let (store, words) = (context.store()?, args.words.join(" "));
    let found = actions::recall(&store, &context.cwd()?, &words, session.as_ref(), &callers)?;
    context.emit_whole(&found, || found.markdown.clone())
}
