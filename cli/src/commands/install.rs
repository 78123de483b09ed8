use std::process::ExitCode;

use app::{AGENTS, Agent, Result, t};
use chrono::TimeDelta;
use serde::Serialize;
use server::capture::scan;

use crate::context::{self, Context};
use crate::language::{lang, tr};
use crate::render::harmless;
use crate::setup::places::Places;
use crate::setup::report::{self, Change};
use crate::setup::{Installer, plan};

const SCANNED_DAYS: u32 = 30;

#[derive(clap::Args)]
#[command(about = tr("Connect the agents on this machine: hooks, skill and MCP server", "이 컴퓨터의 에이전트를 연결합니다: 훅, 스킬, MCP 서버"))]
pub struct Args {
    #[arg(long, help = dry_run_help())]
    dry_run: bool,
    #[arg(long, help = tr("Also let agents run Relay's read and note commands without asking", "에이전트가 Relay의 조회, 메모 명령을 묻지 않고 실행하도록 허용"))]
    allow: bool,
    #[arg(long, help = tr("Also read Claude Code's quota, through its status line; yours stays as it looks", "상태 표시줄을 통해 Claude Code의 사용량도 읽음 (쓰던 표시줄은 그대로 보임)"))]
    quota: bool,
}

pub fn dry_run_help() -> &'static str {
    tr(
        "List the changes without making them",
        "바꾸지 않고 바뀔 내용만 표시",
    )
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    dry_run: bool,
    agents: Vec<&'a str>,
    changes: Vec<Change<'a>>,
    /// How many `scan` would add.
    earlier_sessions: usize,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let (places, program) = (Places::find()?, super::install_hooks::program(None)?);
    let agents: Vec<&Agent> = AGENTS
        .iter()
        .filter(|agent| places.is_found(agent))
        .collect();
    let (mut steps, mut offer) = (Vec::new(), String::new());
    for agent in &agents {
        steps.extend(plan::hooks(&places, &program, agent));
        steps.push(plan::mcp(&places, agent));
        steps.extend(plan::permissions(&places, agent).filter(|_| args.allow));
        match (plan::status_line(&places, agent), agent.name) {
            (Some((step, is_ours)), _) if is_ours || args.quota => steps.push(step),
            (Some(_), name) => {
                offer = t!(
                    lang(),
                    "\n\nTo be warned before {name}'s usage limit: relay install --quota",
                    "\n\n{name}의 사용 한도를 미리 알려면: relay install --quota"
                )
            }
            (None, _) => {}
        }
    }
    steps.extend(plan::skills(&places, &agents, None, false));
    let outcomes = Installer::open(&context.data_dir()?, args.dry_run)?.install(program, steps)?;
    // The agents are connected all the same, so a config or a store at fault is only worth a remark.
    let earlier_sessions = prepare_store(context, &places, args.dry_run).unwrap_or_else(|error| {
        if !context.json {
            context::remark(&harmless(error.message.get(lang())));
        }
        0
    });
    let body = Body {
        dry_run: args.dry_run,
        agents: agents.iter().map(|agent| agent.alias).collect(),
        changes: report::changes(&outcomes),
        earlier_sessions,
    };
    context.emit(&body, || match agents.is_empty() {
        true => none_found(),
        false => report::lines(&outcomes, args.dry_run) + &offer + &scan_offer(earlier_sessions),
    })
}

/// Indexes what the TypeScript Relay has written, and counts the sessions that `scan` would add.
fn prepare_store(context: &Context, places: &Places, dry_run: bool) -> Result<usize> {
    let store = context.store()?;
    if !dry_run {
        store.index_all()?;
    }
    if !store.config().capture {
        return Ok(0);
    }
    let days = match store.config().retention_days {
        0 => SCANNED_DAYS,
        kept => kept.min(SCANNED_DAYS),
    };
    let since = store.now() - TimeDelta::days(days.into());
    scan::count_new(&store, &super::scan::transcripts_of(&AGENTS, places, since))
}

fn scan_offer(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => t!(
            lang(),
            "\n\nEarlier sessions that Relay does not have yet: {count}. To add them: relay scan",
            "\n\n아직 Relay에 없는 이전 세션이 {count}개 있습니다. 가져오려면: relay scan"
        ),
    }
}

fn none_found() -> String {
    let names = AGENTS.each_ref().map(|agent| agent.name).join(", ");
    t!(
        lang(),
        "No agent was found. Install one of {names}, then run: relay install\nTo look around first: relay demo",
        "에이전트를 찾지 못했습니다. {names} 중 하나를 설치한 뒤 실행하세요: relay install\n먼저 둘러보려면: relay demo"
    )
}
