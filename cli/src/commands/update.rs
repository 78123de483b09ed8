use std::process::ExitCode;

use app::{Result, Status, t};
use server::Store;
use server::store::Change;
use server::sync::Occasion;
use server::text::input::{self, optional};

use super::flags;
use super::record::Body;
use crate::context::Context;
use crate::language::{lang, tr};
use crate::{actions, env, render, setup};

#[derive(clap::Args)]
#[command(about = tr("Leave a note on a session, or change its status or name", "세션에 메모를 남기거나 상태, 이름을 바꿉니다"))]
pub struct Args {
    #[arg(long, value_name = "ID", help = tr("The agent's own session ID (default: from its ID variable)", "에이전트 자신의 세션 ID (기본값: ID 환경 변수)"))]
    session_id: Option<String>,
    #[arg(long, help = flags::provider_help())]
    provider: Option<String>,
    #[arg(long, value_name = "TEXT", required_unless_present_any = ["status", "session_name"], help = tr("Goal, state, files, checks and next step", "목표, 상태, 파일, 검증, 다음 할 일"))]
    summary: Option<String>,
    #[arg(long, help = flags::status_help())]
    status: Option<String>,
    #[arg(long, value_name = "NAME", help = tr("A new name for the session", "새 세션 이름"))]
    session_name: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let (id, provider) = match args.session_id {
        Some(id) => (id, args.provider),
        None => {
            let (agent, id) = actions::calling_agent(args.provider.as_deref(), "--session-id")?;
            (id, Some(agent.provider.to_owned()))
        }
    };
    let target = actions::session_ref("--session-id", &id, "--provider", provider.as_deref())?;
    let change = Change {
        summary: optional("--summary", args.summary.as_deref(), input::summary)?,
        name: optional(
            "--session-name",
            args.session_name.as_deref(),
            input::short_text,
        )?,
        status: optional("--status", args.status.as_deref(), input::status)?,
        ..Change::default()
    };
    let store = context.store_to_write()?;
    let status = change.status;
    let session = store.prepare_and_write(
        |view| view.find(&target),
        |stored| actions::git_status(&store, &stored.ok()?.working_directory),
        |writer, git| {
            let id = writer.find(&target)?.provider_session_id;
            let is_own = env::agent_sessions().iter().any(|(_, own)| *own == id);
            let change = Change {
                git,
                is_own,
                ..change
            };
            writer.update(&target, change)
        },
    )?;
    announce_status(&store, status);
    setup::repair_hooks(store.dir());
    let name = render::mention(&session);
    context.emit(&Body { session: &session }, || {
        t!(lang(), "Updated {name}", "갱신했습니다: {name}")
    })
}

/// `handoff` and `done` change what waits, which the user's other machines should know at once.
pub(super) fn announce_status(store: &Store, status: Option<Status>) {
    if matches!(status, Some(Status::Handoff | Status::Done)) {
        crate::actions::sync_in_background(store, Occasion::End);
    }
}
