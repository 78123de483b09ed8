use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use app::{Error, Result, t};
use server::Store;
use server::store::Filter;
use server::system::draft::Draft;
use server::transfer::Packer;

use super::flags::FilterFlags;
use crate::context::Context;
use crate::language::{lang, tr};

#[derive(clap::Args)]
#[command(about = tr("Write sessions as JSON Lines, for another machine or a backup", "다른 컴퓨터로 옮기거나 백업할 수 있게 세션을 JSON Lines로 내보냅니다"))]
pub struct Args {
    #[command(flatten)]
    filter: FilterFlags,
    #[arg(long, value_name = "FILE", help = tr("Write to this file instead of stdout", "표준 출력 대신 이 파일에 저장"))]
    output: Option<PathBuf>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let (filter, store) = (args.filter.checked()?, context.store()?);
    let Some(path) = args.output.filter(|path| path != Path::new("-")) else {
        return write(&store, &filter, "stdout".as_ref(), std::io::stdout().lock())
            .map(|_| ExitCode::SUCCESS);
    };
    let failed = |cause: std::io::Error| Error::file(&path, cause);
    let count = match path.metadata() {
        // A rename would put a plain file in the place of a pipe or a device.
        Ok(found) if !found.is_file() => write(
            &store,
            &filter,
            &path,
            std::fs::File::create(&path).map_err(failed)?,
        )?,
        _ => {
            // An earlier export stays whole if this one fails.
            let target = dunce::canonicalize(&path).unwrap_or(path.clone());
            let draft = Draft::of(&target).map_err(failed)?;
            let count = write(&store, &filter, &path, draft.file())?;
            draft.file().sync_all().map_err(failed)?;
            draft.commit().map_err(failed)?;
            count
        }
    };
    let name = path.display().to_string();
    context.emit(
        &serde_json::json!({ "exported": count, "path": name }),
        || {
            t!(
                lang(),
                "Sessions written to {name}: {count}",
                "세션 {count}개를 {name}에 저장했습니다"
            )
        },
    )
}

fn write(store: &Store, filter: &Filter, name: &Path, target: impl Write) -> Result<usize> {
    let checked = |written: std::io::Result<()>| match written {
        // A closed pipe is the reader's choice.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::file(name, cause)),
        _ => Ok(()),
    };
    let mut target = BufWriter::new(target);
    let packer = Packer::new(store, !crate::env::is_on("RELAY_NO_GIT"));
    let count = store
        .read(|view| packer.export(view, filter, |line| checked(writeln!(target, "{line}"))))?;
    checked(target.flush()).map(|()| count)
}
