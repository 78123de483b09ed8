use std::path::{Path, PathBuf};
use std::process::ExitCode;

use app::{Error, Result, Shell, t, text};
use serde_json::json;
use server::Store;
use server::transfer::backup::{self, Checked, Kept};

use crate::context::{self, Context};
use crate::language::{lang, tr};
use crate::render::harmless;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(about = tr("Copy the whole store to a file, also while agents are working", "저장소 전체를 파일로 복사합니다. 에이전트가 작업 중이어도 됩니다"))]
    Backup {
        #[arg(value_name = "FILE", help = tr("A new file, or an earlier backup", "새 파일 또는 이전 백업 파일"))]
        file: PathBuf,
    },
    #[command(about = tr("Replace the store with a backup, and keep a copy of what it held", "저장소를 백업으로 바꾸고, 원래 내용은 사본으로 남깁니다"))]
    Restore {
        #[arg(value_name = "FILE", help = tr("A file that relay backup wrote", "relay backup으로 만든 파일"))]
        file: PathBuf,
        #[arg(long, help = tr("Confirm without being asked", "묻지 않고 확정"))]
        yes: bool,
    },
}

pub fn run(context: &Context, command: Command) -> Result<ExitCode> {
    let store = context.store()?;
    match command {
        Command::Backup { file } => save(context, &store, &file),
        Command::Restore { file, yes } => restore(context, &store, &file, yes),
    }
}

fn save(context: &Context, store: &Store, file: &Path) -> Result<ExitCode> {
    let (sessions, path) = (backup::save(store, file)?, file.to_string_lossy());
    context.emit(&json!({ "path": path, "sessions": sessions }), || {
        let path = harmless(&path);
        t!(
            lang(),
            "Sessions backed up to {path}: {sessions}",
            "세션 {sessions}개를 {path}에 백업했습니다"
        )
    })
}

fn restore(context: &Context, store: &Store, file: &Path, yes: bool) -> Result<ExitCode> {
    let checked = Checked::of(store, file)?;
    let sessions = checked.sessions;
    if !yes && store.dir().database().exists() {
        confirm(store, file, sessions)?;
    }
    let kept = server::sync::restore(store, checked)?;
    let path = file.to_string_lossy();
    let body = json!({
        "path": path,
        "sessions": sessions,
        // The JSON never loses a field.
        "expiring": 0,
        "kept": kept.as_ref().map(|kept| kept.database.to_string_lossy()),
    });
    context.emit(&body, || {
        let mut lines = vec![t!(
            lang(),
            "Sessions restored from {path}: {sessions}",
            "{path}에서 세션 {sessions}개를 복원했습니다"
        )];
        lines.extend(kept.as_ref().map(about_kept));
        harmless(&lines.join("\n")).to_string()
    })
}

fn about_kept(kept: &Kept) -> String {
    let path = Shell::NATIVE.quote(&kept.database.to_string_lossy());
    match kept.is_damaged {
        true => t!(
            lang(),
            "The damaged store is kept at {path}, until the next time that a session is deleted.",
            "손상된 저장소는 {path}에 두었습니다. 다음에 세션을 삭제할 때 함께 지워집니다."
        ),
        false => t!(
            lang(),
            "What the store held is kept. To go back to it: relay restore {path}",
            "원래 저장소는 사본으로 남겼습니다. 되돌리려면: relay restore {path}"
        ),
    }
}

fn confirm(store: &Store, file: &Path, sessions: u64) -> Result<()> {
    let folder = harmless(store.dir().normalized());
    if context::is_confirmed(&t!(
        lang(),
        "This replaces the store in {folder} with the backup (sessions: {sessions}), and keeps a copy of it. Type yes to go on:",
        "{folder}의 저장소를 백업(세션 {sessions}개)으로 바꾸고, 원래 내용은 사본으로 남깁니다. 계속하려면 yes를 입력하세요:"
    )) {
        return Ok(());
    }
    let file = Shell::NATIVE.quote(&file.to_string_lossy());
    Err(Error::invalid(text!(
        "The backup is sound, but the restore was not confirmed, so nothing was changed",
        "백업에는 문제가 없지만 복원이 확인되지 않아 아무것도 바꾸지 않았습니다"
    ))
    .with_hint(text!(
        "Run it again with --yes: relay restore {file} --yes",
        "--yes를 붙여 다시 실행하세요: relay restore {file} --yes"
    )))
}
