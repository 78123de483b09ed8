use std::process::ExitCode;

use app::Result;
use server::store::Filter;
use server::text::input;

use super::flags::{FilterFlags, PageFlags};
use crate::context::Context;
use crate::language::tr;

#[derive(clap::Args)]
#[command(about = tr("Find sessions that have all the words, in notes, requests, plans, files, branch, agent or ID", "메모, 요청, 계획, 파일, 브랜치, 에이전트, ID에 모든 단어가 들어 있는 세션을 찾습니다"))]
pub struct Args {
    #[arg(required = true, help = tr("Words, or parts of words", "단어 또는 단어의 일부"))]
    words: Vec<String>,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    page: PageFlags,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let words = Some(input::query("WORDS", &args.words.join(" "))?);
    super::list::show(
        context,
        Filter {
            words,
            ..args.filter.checked()?
        },
        args.page.checked()?,
    )
}
