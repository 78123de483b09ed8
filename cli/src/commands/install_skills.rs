use std::path::PathBuf;
use std::process::ExitCode;

use app::{AGENTS, Result};
use serde_json::json;
use server::system::paths;
use server::text::input;

use crate::context::Context;
use crate::language::tr;
use crate::setup::places::Places;
use crate::setup::{Installer, plan, report};

#[derive(clap::Args)]
#[command(about = tr("Put only the relay-session skill where agents look for it", "relay-session 스킬만 에이전트가 찾는 위치에 설치합니다"))]
pub struct Args {
    #[arg(long, value_name = "ALIAS", help = format!("{}, all", super::flags::alias_help()))]
    agent: Option<String>,
    #[arg(long, value_name = "DIR", help = tr("Into this project instead of the home folder", "홈 폴더 대신 이 프로젝트에 설치"))]
    project: Option<String>,
    #[arg(long, help = tr("Replace a copy that has been edited", "수정된 사본도 덮어쓰기"))]
    force: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let agents = match args.agent.as_deref() {
        None | Some("all") => AGENTS.iter().collect(),
        Some(alias) => vec![input::alias("--agent", alias)?],
    };
    let project = input::optional("--project", args.project.as_deref(), |name, folder| {
        let folder = paths::resolve(
            &context.cwd()?,
            &input::line(name, folder, input::MAX_PATH)?,
        );
        paths::existing_folder(name, &folder)
            .map(|folder| PathBuf::from_iter(PathBuf::from(folder).components()))
    })?;
    let steps = plan::skills(&Places::find()?, &agents, project.as_deref(), args.force);
    let outcomes = Installer::open(&context.data_dir()?, false)?.apply(steps);
    context.emit(&json!({ "skills": report::changes(&outcomes) }), || {
        report::lines(&outcomes, false)
    })
}
