use std::process::ExitCode;

use app::{Result, Session, t};
use serde::Serialize;
use server::sync::{self, Occasion};
use server::transfer::backup;

use super::flags::Target;
use crate::context::{self, Context};
use crate::language::{lang, tr};
use crate::render;

#[derive(clap::Args)]
#[command(about = tr("Delete a session and wipe its text from the store's files", "세션을 삭제하고 저장소 파일에서 그 내용을 지웁니다"))]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[arg(long, help = tr("Even if other sessions continue it; they are unlinked", "이어받은 세션이 있어도 연결을 끊고 삭제"))]
    force: bool,
}

#[derive(Serialize)]
struct Body<'a> {
    session: &'a Session,
    deleted: bool,
    detached: u64,
    wiped: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let store = context.store_to_write()?;
    let deletion = backup::delete(&store, &args.target.checked()?, args.force)?;
    crate::actions::sync_in_background(&store, Occasion::Deletion);
    if !store.config().auto_sync && sync::is_set_up(store.dir()) && !context.json {
        context::remark(tr(
            "To delete it from the remote and your other machines too, run: relay sync",
            "원격 저장소와 다른 컴퓨터에서도 지우려면 실행하세요: relay sync",
        ));
    }
    if !deletion.wiped && !context.json {
        context::remark(tr(
            "The store was busy or the disk full, so traces of the text may stay in its files until a later write finishes the wipe.",
            "저장소가 사용 중이거나 디스크가 가득 차서, 다음 기록 때 정리를 마치기 전까지 파일에 내용의 흔적이 남을 수 있습니다.",
        ));
    }
    let name = render::mention(&deletion.session);
    let body = Body {
        session: &deletion.session,
        deleted: true,
        detached: deletion.detached,
        wiped: deletion.wiped,
    };
    context.emit(&body, || {
        t!(lang(), "Deleted {name}", "삭제했습니다: {name}")
    })
}
