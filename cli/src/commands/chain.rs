use std::process::ExitCode;

use app::api::Chain;
use app::{Result, Session};
use serde::Serialize;

use super::flags::Target;
use crate::context::Context;
use crate::language::tr;
use crate::render;
use server::work;

#[derive(clap::Args)]
#[command(about = tr("Show the sessions before and after this one", "이 세션의 앞뒤로 이어진 세션을 보여 줍니다"))]
pub struct Args {
    #[command(flatten)]
    target: Target,
}

#[derive(Serialize)]
struct Body {
    session: Session,
    #[serde(flatten)]
    chain: Chain,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let target = args.target.checked()?;
    let body = context.store()?.read(|view| {
        let session = view.find(&target)?;
        Ok(Body {
            chain: work::chain(view, &session)?,
            session,
        })
    })?;
    context.emit(&body, || render::chain(&body.chain))
}
