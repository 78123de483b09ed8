use std::process::ExitCode;

use app::api::Detail;
use app::{Agent, Result};
use serde::Serialize;
use server::system::paths;
use server::text::input;
use server::work;

use crate::context::Context;
use crate::language::tr;
use crate::{picker, render};

#[derive(clap::Args)]
#[command(about = tr("Show an agent's latest session", "에이전트의 가장 최근 세션을 보여 줍니다"))]
pub struct Args {
    #[arg(help = super::flags::alias_help())]
    alias: String,
    #[arg(long, value_name = "DIR", help = tr("Only sessions started in exactly this folder", "정확히 이 폴더에서 시작한 세션만"))]
    cwd: Option<String>,
}

#[derive(Serialize)]
struct Body<'a> {
    #[serde(flatten)]
    detail: &'a Detail,
    scope: Scope<'a>,
}

#[derive(Serialize)]
struct Scope<'a> {
    cwd: Option<&'a str>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let agent = input::alias("ALIAS", &args.alias)?;
    show(
        context,
        agent,
        input::optional("--cwd", args.cwd.as_deref(), paths::filter)?.as_deref(),
    )
}

pub fn show(context: &Context, agent: &Agent, cwd: Option<&str>) -> Result<ExitCode> {
    let store = context.store()?;
    let detail = store.read(|view| work::detail(view, view.latest(agent, cwd)?))?;
    if picker::is_wanted(context) {
        return picker::open_detail(context, store, &detail.session);
    }
    context.emit(
        &Body {
            detail: &detail,
            scope: Scope { cwd },
        },
        || render::detail(&detail, None),
    )
}
