use std::process::ExitCode;

use app::{Error, ErrorCode, Result, Status, t, text};
use server::store::Change;

use super::handoff::WorkTarget;
use crate::context::Context;
use crate::language::{lang, tr};
use crate::render;

#[derive(clap::Args)]
#[command(about = tr("Mark work as done, so that it no longer waits", "작업을 완료로 표시해 대기를 끝냅니다"))]
pub struct Args {
    #[command(flatten)]
    target: WorkTarget,
}

pub fn run(context: &Context, Args { target }: Args) -> Result<ExitCode> {
    let store = context.store_to_write()?;
    let session = target.find(context, &store, &[])?;
    if target.id.is_none() && !session.waiting {
        let message = text!("Nothing waits here", "여기에는 대기 중인 작업이 없습니다");
        let command = app::lines::command_on("done", &session, "", app::Shell::NATIVE);
        return Err(Error::new(ErrorCode::SessionNotFound, message).try_command(command));
    }
    let done = Change {
        status: Some(Status::Done),
        ..Change::default()
    };
    let session = store.write(|writer| writer.update(&(&session).into(), done))?;
    super::update::announce_status(&store, session.status);
    let name = render::mention(&session);
    context.emit(&serde_json::json!({ "session": session }), || {
        t!(lang(), "Done: {name}", "완료했습니다: {name}")
    })
}
