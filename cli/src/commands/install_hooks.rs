use std::path::PathBuf;
use std::process::ExitCode;

use app::{AGENTS, Agent, Result, t};
use serde::Serialize;
use server::system::paths;
use server::text::input;

use crate::context::{self, Context};
use crate::env;
use crate::language::{lang, tr};
use crate::setup::command_line::Program;
use crate::setup::places::Places;
use crate::setup::plan::{self, Purpose};
use crate::setup::report::{self, Change};
use crate::setup::{self, Installer, Outcome};

#[derive(clap::Args)]
#[command(about = tr("Add only Relay's hooks to the agents' settings", "에이전트 설정에 Relay의 훅만 추가합니다"))]
pub struct Args {
    #[arg(long, value_name = "DIR", help = tr("On Windows, the folder of relay.exe that gets the .cmd wrappers", "Windows에서 .cmd 래퍼를 둘 relay.exe의 폴더"))]
    bin_dir: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    bin_directory: PathBuf,
    executable: PathBuf,
    wrappers: Vec<Change<'a>>,
    hosts: Vec<Change<'a>>,
    rules: Vec<Change<'a>>,
}

/// This binary, with `--bin-dir`, else `RELAY_HOOK_BIN_DIR`, else its own folder for wrappers.
pub fn program(bin_dir: Option<&str>) -> Result<Program> {
    let absolute = |name: &str, value: &str| {
        let path = paths::normalize(&input::line(name, value, input::MAX_PATH)?)
            .ok_or_else(|| paths::not_absolute(name, value))?;
        Ok(PathBuf::from(
            path.replace('/', std::path::MAIN_SEPARATOR_STR),
        ))
    };
    let folder = match bin_dir {
        Some(value) => Some(absolute("--bin-dir", value)?),
        None => input::optional(
            "RELAY_HOOK_BIN_DIR",
            env::var("RELAY_HOOK_BIN_DIR").as_deref(),
            absolute,
        )?,
    };
    Program::current(folder)
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let (places, program) = (Places::find()?, program(args.bin_dir.as_deref())?);
    let is_wanted = |agent: &&Agent| setup::of(agent).is_always_hooked || places.is_found(agent);
    let steps = AGENTS
        .iter()
        .filter(is_wanted)
        .flat_map(|agent| plan::hooks(&places, &program, agent))
        .collect();
    let outcomes = Installer::open(&context.data_dir()?, false)?.install(program.clone(), steps)?;
    if cfg!(windows) && !context.json && !program.bin_directory.join("relay.exe").is_file() {
        let folder = program.bin_directory.display();
        context::remark(&t!(
            lang(),
            "The wrappers do nothing until there is a relay.exe in {folder}",
            "{folder}에 relay.exe가 없으면 래퍼는 아무 일도 하지 않습니다"
        ));
    }
    let changes = |wanted: Purpose| {
        let serves = |outcome: &&Outcome| {
            outcome
                .subject
                .is_some_and(|(_, purpose)| purpose == wanted)
        };
        report::changes(outcomes.iter().filter(serves))
    };
    let body = Body {
        bin_directory: program.bin_directory,
        executable: program.executable,
        wrappers: changes(Purpose::Wrapper),
        hosts: changes(Purpose::Hooks),
        rules: changes(Purpose::Rules),
    };
    context.emit(&body, || report::lines(&outcomes, false))
}
