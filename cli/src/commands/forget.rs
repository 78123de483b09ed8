use std::process::ExitCode;

use app::Result;

use super::flags;
use crate::actions;
use crate::context::Context;
use crate::language::tr;

#[derive(clap::Args)]
#[command(about = tr("Remove the sentences that have these words, and keep the rest of each session", "이 단어가 든 문장만 지우고 세션의 나머지는 남깁니다"))]
pub struct Args {
    #[arg(value_name = "WORDS", help = tr("Words that a sentence must all have, or the ID of a story's entry (default: read from stdin)", "문장에 모두 들어 있어야 하는 단어, 또는 대화 흐름 항목의 ID (기본값: 표준 입력에서 읽음)"))]
    words: Vec<String>,
    #[arg(long, value_name = "ID", help = tr("Only in this session (default: the whole project)", "이 세션에서만 (기본값: 프로젝트 전체)"))]
    session: Option<String>,
    #[arg(long, requires = "session", help = flags::provider_help())]
    provider: Option<String>,
    #[arg(long, help = tr("Do not ask", "묻지 않음"))]
    yes: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let (store, folder) = (context.store_to_write()?, context.cwd()?);
    let find = |id: &str| {
        let target = actions::session_ref("--session", id, "--provider", args.provider.as_deref())?;
        actions::find_work(&store, &target, None)
    };
    let session = args.session.as_deref().map(find).transpose()?;
    let words = match args.words.join(" ") {
        words if words.is_empty() || words == "-" => actions::read_words()?,
        words => words,
    };
    let forgotten = actions::forget(&store, &folder, session, &words, args.yes, !context.json)?;
    context.emit(&forgotten, || forgotten.report(&store))
}
