use std::process::ExitCode;

use app::{Error, Result, t, text};
use serde::Serialize;
use server::DataDir;
use server::system::data_dir;

use crate::context::{self, Context};
use crate::language::{lang, tr};
use crate::render::harmless;
use crate::setup::Installer;
use crate::setup::places::Places;
use crate::setup::report::{self, Change};

/// Only these are deleted, since `--data-dir` may name a folder that holds other things too.
const OWN_FILES: [&str; 14] = [
    "relay.db",
    "relay.db-wal",
    "relay.db-shm",
    "relay.db-journal",
    "config.json",
    "hooks.log",
    "spool",
    "quotas",
    "ignored",
    "installed.json",
    "install.lock",
    "replaced",
    "sync",
    "web",
];

#[derive(clap::Args)]
#[command(about = tr("Take out what Relay added to the agents' settings", "Relay가 에이전트 설정에 추가한 내용을 제거합니다"))]
pub struct Args {
    #[arg(long, help = super::install::dry_run_help())]
    dry_run: bool,
    #[arg(long, help = tr("Also delete every recorded session and the config, after asking", "확인을 받은 뒤 기록된 세션과 설정도 모두 삭제"))]
    purge: bool,
    #[arg(long, requires = "purge", help = tr("Confirm --purge without being asked", "묻지 않고 --purge를 확정"))]
    yes: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    dry_run: bool,
    changes: Vec<Change<'a>>,
    data_directory: &'a str,
    purged: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let dir = context.data_dir()?;
    let purged = args.purge && !args.dry_run;
    if purged && !args.yes {
        confirm(&dir)?;
    }
    let had_folder = dir.path().exists();
    let outcomes = Installer::open(&dir, args.dry_run)?.uninstall(&Places::find()?)?;
    if purged || !had_folder {
        purge(&dir)?;
    }
    let body = Body {
        dry_run: args.dry_run,
        changes: report::changes(&outcomes),
        data_directory: dir.normalized(),
        purged,
    };
    context.emit(&body, || {
        let folder = harmless(dir.normalized());
        let data = match (purged, args.purge) {
            (true, _) => t!(
                lang(),
                "Relay's data in {folder} is deleted.",
                "{folder}에 있던 Relay의 데이터를 삭제했습니다."
            ),
            (false, true) => t!(
                lang(),
                "Relay's data in {folder} would be deleted.",
                "{folder}에 있는 Relay의 데이터가 삭제됩니다."
            ),
            (false, false) => t!(
                lang(),
                "Your sessions stay in {folder}. To delete them too: relay uninstall --purge",
                "세션은 {folder}에 남아 있습니다. 함께 지우려면: relay uninstall --purge"
            ),
        };
        let changes = match outcomes.is_empty() {
            true => tr(
                "The agents' settings hold nothing of Relay's.",
                "에이전트 설정에 Relay가 추가한 내용이 없습니다.",
            )
            .to_owned(),
            false => report::lines(&outcomes, args.dry_run),
        };
        format!("{changes}\n\n{data}")
    })
}

fn confirm(dir: &DataDir) -> Result<()> {
    let folder = harmless(dir.normalized());
    if context::is_confirmed(&t!(
        lang(),
        "This deletes every session in {folder} for good. Type yes to go on:",
        "{folder}의 모든 세션을 영구히 삭제합니다. 계속하려면 yes를 입력하세요:"
    )) {
        return Ok(());
    }
    Err(Error::invalid(text!(
        "--purge was not confirmed, so nothing was changed",
        "--purge가 확인되지 않아 아무것도 바꾸지 않았습니다"
    ))
    .try_command("relay uninstall --purge --yes"))
}

fn purge(dir: &DataDir) -> Result<()> {
    for path in OWN_FILES.map(|name| dir.path().join(name)) {
        if path.symlink_metadata().is_ok() {
            data_dir::remove_all(&path)
                .map_err(|cause| Error::file(&path, cause).try_command("relay web --close"))?;
        }
    }
    // It stays if it holds anything else.
    let _ = std::fs::remove_dir(dir.path());
    Ok(())
}
