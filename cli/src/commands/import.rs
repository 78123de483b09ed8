use std::process::ExitCode;

use app::{Result, t};
use server::transfer::{self, PathMap, Tally};

use crate::context::Context;
use crate::language::{lang, tr};

#[derive(clap::Args)]
#[command(about = tr("Merge the sessions of an export into this store", "내보낸 세션을 이 저장소에 합칩니다"))]
pub struct Args {
    #[arg(help = tr("A file from relay export, or - for stdin", "relay export로 만든 파일. 표준 입력은 -"))]
    file: String,
    #[arg(long, value_name = "OLD=NEW", help = tr("Rewrite paths under OLD to lie under NEW; may be repeated", "OLD 아래 경로를 NEW 아래로 바꿈 (여러 번 지정 가능)"))]
    map: Vec<String>,
}

pub fn run(context: &Context, Args { file, map }: Args) -> Result<ExitCode> {
    let (map, store) = (PathMap::parse("--map", &map)?, context.store()?);
    let lines = if file == "-" {
        transfer::parse("stdin", std::io::stdin().lock())?
    } else {
        let source =
            std::fs::File::open(&file).map_err(|cause| transfer::unreadable(&file, &cause))?;
        if source
            .metadata()
            .is_ok_and(|found| found.len() > transfer::MAX_BYTES)
        {
            return Err(transfer::too_large(&file));
        }
        transfer::parse(&file, source)?
    };
    let tally @ Tally {
        added,
        updated,
        unchanged,
        ignored,
        expiring,
    } = transfer::import(&store, lines, &map)?;
    context.emit(&tally, || {
        let mut text = t!(
            lang(),
            "Sessions added: {added}. Updated: {updated}. Unchanged: {unchanged}.",
            "세션 {added}개를 추가하고 {updated}개를 갱신했습니다. {unchanged}개는 그대로입니다."
        );
        if ignored > 0 {
            text += &t!(lang(), "\nLeft out for being in an ignored folder: {ignored}.", "\n제외 폴더에 있는 {ignored}개는 가져오지 않았습니다.");
        }
        if expiring > 0 {
            let days = store.config().retention_days;
            text += &t!(
                lang(),
                "\nOlder than {days} days, and due to expire at the next write: {expiring}. To keep them, raise retentionDays in config.json now.",
                "\n{expiring}개는 {days}일보다 오래되어 다음 기록 때 만료됩니다. 보관하려면 지금 config.json의 retentionDays를 늘리세요."
            );
        }
        text
    })
}
