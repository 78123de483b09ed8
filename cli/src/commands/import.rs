use std::process::ExitCode;

use app::{Result, t};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use server::transfer::{self, Checked, PathMap, Tally};

use crate::context::{self, Context};
use crate::language::{lang, tr};

#[derive(clap::Args)]
#[command(about = tr("Merge the sessions of an export into this store", "내보낸 세션을 이 저장소에 합칩니다"))]
pub struct Args {
    #[arg(help = tr("A file from relay export, or - for stdin", "relay export로 만든 파일. 표준 입력은 -"))]
    file: String,
    #[arg(long, value_name = "OLD=NEW", help = tr("Rewrite paths under OLD to lie under NEW; may be repeated", "OLD 아래 경로를 NEW 아래로 바꿈 (여러 번 지정 가능)"))]
    map: Vec<String>,
}

#[derive(Serialize)]
struct Body {
    #[serde(flatten)]
    tally: Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
}

pub fn run(context: &Context, Args { file, map }: Args) -> Result<ExitCode> {
    let (map, store) = (PathMap::parse("--map", &map)?, context.store_to_write()?);
    let checked = if file == "-" {
        Checked::read("stdin", std::io::stdin().lock())?
    } else {
        let source =
            std::fs::File::open(&file).map_err(|cause| transfer::unreadable(&file, &cause))?;
        if source
            .metadata()
            .is_ok_and(|found| found.len() > transfer::MAX_BYTES)
        {
            return Err(transfer::too_large(&file));
        }
        Checked::read(&file, source)?
    };
    let warning = checked.is_empty().then(|| {
        tr(
            "Warning: the file is empty, so there was nothing to import.",
            "경고: 파일이 비어 있어 가져올 세션이 없습니다.",
        )
    });
    if let Some(warning) = warning.filter(|_| !context.json) {
        context::remark(warning);
    }
    let bar = progress_bar(context);
    bar.set_length(checked.sessions() as u64);
    let tally = checked.import(&store, &map, |done| bar.inc(done as u64));
    bar.finish_and_clear();
    let tally @ Tally {
        added,
        updated,
        unchanged,
        ignored,
        project_items,
        ..
    } = tally?;
    context.emit(&Body { tally, warning }, || {
        let mut text = t!(
            lang(),
            "Sessions added: {added}. Updated: {updated}. Unchanged: {unchanged}.",
            "세션 {added}개를 추가하고 {updated}개를 갱신했습니다. {unchanged}개는 그대로입니다."
        );
        if project_items > 0 {
            text += &t!(
                lang(),
                "\nChanges to rules and forgotten words: {project_items}.",
                "\n규칙과 잊은 단어의 변경: {project_items}건."
            );
        }
        if ignored > 0 {
            text += &t!(
                lang(),
                "\nLeft out for being in an ignored folder: {ignored}.",
                "\n제외 폴더에 있는 {ignored}개는 가져오지 않았습니다."
            );
        }
        text
    })
}

/// It draws only on a terminal.
pub(super) fn progress_bar(context: &Context) -> ProgressBar {
    if context.json {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg}{wide_bar} {pos}/{len}");
    ProgressBar::new(0).with_style(style.expect("the template is fixed"))
}
