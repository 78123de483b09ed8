use std::process::ExitCode;

use app::session::Brief;
use app::{Result, Session, t};
use serde::Serialize;

use super::flags::{self, NoteFlags};
use crate::context::Context;
use crate::language::{lang, tr};
use crate::{actions, render, setup};

#[derive(clap::Args)]
#[command(about = tr("Link this session to the one whose work it takes over", "이 세션을 작업을 넘겨받을 세션에 연결합니다"))]
pub struct Args {
    #[arg(value_name = "PARENT_ID", help = tr("The earlier session's Agent Session ID", "이전 세션의 Agent Session ID"))]
    parent: String,
    #[arg(long, value_name = "PROVIDER", help = flags::provider_help())]
    parent_provider: Option<String>,
    #[arg(long, help = tr("This session's provider (default: from the ID variable)", "이 세션의 제공자 (기본값: ID 환경 변수)"))]
    provider: Option<String>,
    #[arg(long, help = tr("This session's agent (default: from the ID variable)", "이 세션의 에이전트 (기본값: ID 환경 변수)"))]
    agent: Option<String>,
    #[arg(long, value_name = "ID", help = tr("This session's ID (default: from the ID variable)", "이 세션의 ID (기본값: ID 환경 변수)"))]
    session_id: Option<String>,
    #[command(flatten)]
    note: NoteFlags,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    session: &'a Session,
    parent_session: Brief,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let parent = actions::session_ref(
        "PARENT_ID",
        &args.parent,
        "--parent-provider",
        args.parent_provider.as_deref(),
    )?;
    let (provider, agent, session_id) = match (args.provider, args.agent, args.session_id) {
        (Some(provider), Some(agent), Some(id)) => (provider, agent, id),
        (provider, agent, id) => {
            let (caller, caller_id) =
                actions::calling_agent(provider.as_deref(), "--provider, --agent, --session-id")?;
            (
                caller.provider.to_owned(),
                agent.unwrap_or_else(|| caller.agent.to_owned()),
                id.unwrap_or(caller_id),
            )
        }
    };
    let (child, folder) = args.note.checked(&provider, &agent, &session_id)?;
    let store = context.store_to_write()?;
    let (session, parent) = actions::link(&store, &parent, child, folder.as_deref())?;
    setup::repair_hooks(store.dir());
    let (child_name, parent_name) = (render::mention(&session), render::mention(&parent));
    context.emit(
        &Body {
            session: &session,
            parent_session: Brief::from(&parent),
        },
        || {
            t!(
                lang(),
                "{child_name} continues {parent_name}",
                "이어받았습니다: {parent_name} → {child_name}"
            )
        },
    )
}
