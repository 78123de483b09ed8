use std::process::ExitCode;

use app::Result;
use app::api::Paging;
use server::store::Filter;
use server::work;

use super::flags::{FilterFlags, PageFlags};
use crate::context::Context;
use crate::language::tr;
use crate::{picker, render};

#[derive(clap::Args)]
#[command(about = tr("List sessions, newest first", "세션을 최신순으로 나열합니다"))]
pub struct Args {
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    page: PageFlags,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    show(context, args.filter.checked()?, args.page.checked()?)
}

pub fn show(context: &Context, filter: Filter, paging: Paging) -> Result<ExitCode> {
    let store = context.store()?;
    if picker::is_wanted(context) {
        return picker::open_table(context, store, filter, paging);
    }
    let list = store.read(|view| work::list(view, &filter, paging))?;
    context.emit(&list, || render::table(&list, &filter))
}
