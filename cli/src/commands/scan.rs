use std::process::ExitCode;

use app::{Error, ErrorCode, Result, t, text};
use chrono::{DateTime, TimeDelta, Utc};
use indicatif::{ProgressBar, ProgressStyle};
use server::capture::scan;
use server::text::input;

use crate::context::{self, Context};
use crate::env;
use crate::language::{lang, tr};
use crate::setup::places::Places;

pub(super) const DEFAULT_DAYS: u32 = 30;

#[derive(clap::Args)]
#[command(about = tr("Add earlier sessions from the agents' own transcripts", "에이전트의 대화 기록에서 이전 세션을 가져옵니다"))]
pub struct Args {
    #[arg(long, value_name = "N", help = tr("How many days back, 1 to 3650 (default 30)", "며칠 전까지 가져올지, 1~3650 (기본값 30)"))]
    days: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let asked = input::optional("--days", args.days.as_deref(), |name, days| {
        input::number(name, days, 1, 3650)
    })?;
    let (store, places) = (context.store()?, Places::find()?);
    if !store.config().capture {
        let config = store.dir().config();
        let config = config.display();
        return Err(Error::new(
            ErrorCode::InvalidConfig,
            text!(
                "\"capture\" is false in {config}, so no clues are taken",
                "{config}에서 \"capture\"가 false라 단서를 수집하지 않습니다"
            ),
        ));
    }
    let mut days = asked.map_or(DEFAULT_DAYS, |days| days as u32);
    let kept = store.config().retention_days;
    if (1..days).contains(&kept) {
        days = kept;
        if asked.is_some() && !context.json {
            context::remark(&t!(
                lang(),
                "Sessions expire after {kept} days, so the scan stops there. Raise retentionDays in config.json to go further back.",
                "세션은 {kept}일 뒤 만료되므로 그 기간만 가져옵니다. 더 오래된 세션은 config.json의 retentionDays를 늘린 뒤 가져오세요."
            ));
        }
    }
    let since = store.now() - TimeDelta::days(days.into());
    let transcripts = transcripts_of(&app::AGENTS, &places, since);
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len}").expect("the template is fixed");
    let bar = if context.json {
        ProgressBar::hidden()
    } else {
        ProgressBar::new(transcripts.len() as u64).with_style(style)
    };
    let tally = scan::run(&store, &transcripts, since, || bar.inc(1));
    bar.finish_and_clear();
    let tally @ scan::Tally {
        transcripts,
        added,
        updated,
        not_understood,
        ..
    } = tally?;
    let body = serde_json::json!({ "days": days, "transcripts": transcripts, "added": added, "updated": updated, "skipped": tally.skipped, "notUnderstood": not_understood });
    context.emit(&body, || {
        let unread = match not_understood {
            0 => String::new(),
            count => t!(lang(), " Files not understood: {count}.", " 파일 {count}개는 이해하지 못했습니다."),
        };
        t!(
            lang(),
            "Transcripts of the past {days} days: {transcripts}. Sessions added: {added}. Brought up to date: {updated}.{unread}\nTo see them: relay list",
            "지난 {days}일의 대화 기록 {transcripts}개에서 세션 {added}개를 추가하고 {updated}개를 갱신했습니다.{unread}\n확인하려면: relay list"
        )
    })
}

pub(super) fn transcripts_of(
    agents: impl IntoIterator<Item = &'static app::Agent>,
    places: &Places,
    since: DateTime<Utc>,
) -> Vec<scan::Found> {
    let home = env::home();
    scan::find(
        agents,
        |agent| places.folder(agent),
        home.as_deref(),
        env::var,
        since,
    )
}
