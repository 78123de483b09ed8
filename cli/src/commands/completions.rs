use std::process::ExitCode;

use app::{AGENTS, Result, State, Status};
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use server::text::input;

use crate::context::Context;
use crate::language::tr;

const SHELLS: [&str; 4] = ["bash", "zsh", "fish", "powershell"];

#[derive(clap::Args)]
#[command(about = tr("Print a shell's completion script", "셸 자동 완성 스크립트를 출력합니다"))]
pub struct Args {
    #[arg(value_name = "SHELL", help = SHELLS.join(", "))]
    dialect: String,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let shell: Shell = args
        .dialect
        .parse()
        .ok()
        .filter(|_| SHELLS.contains(&args.dialect.as_str()))
        .ok_or_else(|| input::not_one_of("SHELL", &args.dialect, &SHELLS))?;
    let mut command =
        crate::args::command().mut_subcommands(|command| command.mut_args(with_choices));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "relay", &mut script);
    let script = String::from_utf8_lossy(&script);
    context.emit_whole(&serde_json::json!({ "script": script }), || {
        script.to_string()
    })
}

/// Commands check these values themselves, to answer in the user's language.
fn with_choices(arg: clap::Arg) -> clap::Arg {
    let choices = match arg.get_id().as_str() {
        "alias" => AGENTS.each_ref().map(|agent| agent.alias).to_vec(),
        "provider" | "parent_provider" => AGENTS.each_ref().map(|agent| agent.provider).to_vec(),
        "state" => State::ALL.map(State::as_str).to_vec(),
        "status" => Status::ALL.map(Status::as_str).to_vec(),
        "shell" => vec!["bash", "powershell"],
        "dialect" => SHELLS.to_vec(),
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(choices))
}
