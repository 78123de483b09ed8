use std::process::ExitCode;

use app::Result;
use app::api::{Detail, Page};
use app::session::Update;
use app::story::Entry;
use serde::Serialize;

use super::flags::{PageFlags, Target};
use crate::context::Context;
use crate::language::tr;
use crate::{picker, render};
use server::work;

#[derive(clap::Args)]
#[command(about = tr("Show a session with its note and clues", "세션의 메모와 단서를 보여 줍니다"))]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[arg(long, help = tr("Add every note, newest first; --limit and --offset page them", "모든 메모를 최신순으로 포함 (--limit, --offset으로 나눔)"))]
    history: bool,
    #[arg(long, help = tr("Add what the user and the agent said, oldest first", "사용자와 에이전트가 한 말을 오래된 순으로 포함"))]
    story: bool,
    #[command(flatten)]
    page: PageFlags,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    #[serde(flatten)]
    detail: &'a Detail,
    #[serde(skip_serializing_if = "Option::is_none")]
    updates: Option<&'a [Update]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    updates_page: Option<Page>,
    #[serde(skip_serializing_if = "Option::is_none")]
    story: Option<&'a [Entry]>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let (target, paging) = (args.target.checked()?, args.page.checked()?);
    let store = context.store()?;
    let (detail, history, story) = store.read(|view| {
        let detail = work::detail(view, view.find(&target)?)?;
        let history = args
            .history
            .then(|| view.history(&detail.session.id, paging))
            .transpose()?;
        let story = args
            .story
            .then(|| work::story(view, &detail.session))
            .transpose()?;
        Ok((detail, history, story))
    })?;
    if picker::is_wanted(context) {
        let open = if args.story {
            picker::open_story
        } else {
            picker::open_detail
        };
        return open(context, store, &detail.session);
    }
    let body = Body {
        detail: &detail,
        updates: history.as_ref().map(|history| history.items.as_slice()),
        updates_page: history.as_ref().map(|history| history.page),
        story: story.as_deref(),
    };
    context.emit(&body, || {
        let story = story
            .as_deref()
            .map(|story| format!("\n{}", render::story(story)));
        render::detail(&detail, history.as_ref()) + &story.unwrap_or_default()
    })
}
