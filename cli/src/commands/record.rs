use std::process::ExitCode;

use app::{Result, Session, t};
use serde::Serialize;

use super::flags::NoteFlags;
use crate::context::Context;
use crate::language::{lang, tr};
use crate::{actions, render, setup};

#[derive(clap::Args)]
#[command(about = tr("Record a session by hand; hooks do this for connected agents", "세션을 직접 기록합니다. 연결된 에이전트는 훅이 대신합니다"))]
pub struct Args {
    #[arg(long, help = tr("Such as anthropic, openai or xai", "예: anthropic, openai, xai"))]
    provider: String,
    #[arg(long, help = tr("Such as claude-code, codex or grok", "예: claude-code, codex, grok"))]
    agent: String,
    #[arg(long, value_name = "ID", help = tr("The agent's own session ID", "에이전트 자신의 세션 ID"))]
    session_id: String,
    #[command(flatten)]
    note: NoteFlags,
}

#[derive(Serialize)]
pub struct Body<'a> {
    pub session: &'a Session,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let (mut new, folder) = args
        .note
        .checked(&args.provider, &args.agent, &args.session_id)?;
    let folder = folder.map_or_else(|| context.cwd(), Ok)?;
    let store = context.store_to_write()?;
    new.git = actions::git_status(&store, &folder);
    let session = store.write(|writer| writer.record_session(new, &folder))?;
    setup::repair_hooks(store.dir());
    let name = render::mention(&session);
    context.emit(&Body { session: &session }, || {
        t!(lang(), "Recorded {name}", "기록했습니다: {name}")
    })
}
