//! One file per command, each with its arguments and a `run` that resolves, acts and renders.

mod apply;
mod backup;
mod chain;
mod completions;
mod continue_;
mod delete;
mod demo;
mod doctor;
mod done;
mod export;
pub mod flags;
mod forget;
mod handoff;
pub mod hook;
mod import;
mod install;
mod install_hooks;
mod install_skills;
mod latest;
mod list;
mod mcp;
mod pass;
mod pin;
mod recall;
mod record;
mod rules;
mod scan;
mod search;
mod show;
mod status;
mod sync;
mod uninstall;
mod update;
mod web;

use std::process::ExitCode;

use app::{Error, Result, text};

use crate::args::Cli;
use crate::context::Context;
use crate::language::tr;

#[derive(clap::Subcommand)]
pub enum Command {
    Status(status::Args),
    List(list::Args),
    Search(search::Args),
    Show(show::Args),
    Latest(latest::Args),
    Handoff(handoff::Args),
    #[command(flatten)]
    Recall(recall::Command),
    Pass(pass::Args),
    Apply(apply::Args),
    Done(done::Args),
    Rules(rules::Args),
    Chain(chain::Args),
    Web(web::Args),
    Demo(demo::Args),
    Record(record::Args),
    Update(update::Args),
    Continue(continue_::Args),
    #[command(about = tr("Keep a session for ever", "세션을 계속 보관합니다"))]
    Pin(flags::Target),
    #[command(about = tr("Let a session expire again", "세션 고정을 해제합니다"))]
    Unpin(flags::Target),
    Delete(delete::Args),
    Forget(forget::Args),
    Scan(scan::Args),
    Export(export::Args),
    Import(import::Args),
    #[command(flatten)]
    Sync(sync::Command),
    #[command(flatten)]
    Backup(backup::Command),
    Install(install::Args),
    InstallHooks(install_hooks::Args),
    InstallSkills(install_skills::Args),
    Uninstall(uninstall::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Mcp(mcp::Args),
    Hook(hook::Args),
}

pub fn run(context: &Context, cli: Cli) -> Result<ExitCode> {
    let command = match (cli.command, cli.shortcuts.as_slice()) {
        (None, []) => Command::Status(status::Args::default()),
        (Some(command), []) => command,
        (None, [agent]) => return latest::show(context, agent, None),
        _ => {
            let message = text!(
                "A flag such as --codex stands alone, with no command",
                "--codex 같은 플래그는 명령 없이 하나만 씁니다"
            );
            return Err(Error::invalid(message).try_command("relay --codex"));
        }
    };
    match command {
        Command::Status(args) => status::run(context, args),
        Command::List(args) => list::run(context, args),
        Command::Search(args) => search::run(context, args),
        Command::Show(args) => show::run(context, args),
        Command::Latest(args) => latest::run(context, args),
        Command::Handoff(args) => handoff::run(context, args),
        Command::Recall(command) => recall::run(context, command),
        Command::Pass(args) => pass::run(context, args),
        Command::Apply(args) => apply::run(context, args),
        Command::Done(args) => done::run(context, args),
        Command::Rules(args) => rules::run(context, args),
        Command::Forget(args) => forget::run(context, args),
        Command::Chain(args) => chain::run(context, args),
        Command::Web(args) => web::run(context, args),
        Command::Demo(args) => demo::run(context, args),
        Command::Record(args) => record::run(context, args),
        Command::Update(args) => update::run(context, args),
        Command::Continue(args) => continue_::run(context, args),
        Command::Pin(target) => pin::run(context, &target, true),
        Command::Unpin(target) => pin::run(context, &target, false),
        Command::Delete(args) => delete::run(context, args),
        Command::Scan(args) => scan::run(context, args),
        Command::Export(args) => export::run(context, args),
        Command::Import(args) => import::run(context, args),
        Command::Sync(command) => sync::run(context, command),
        Command::Backup(command) => backup::run(context, command),
        Command::Install(args) => install::run(context, args),
        Command::InstallHooks(args) => install_hooks::run(context, args),
        Command::InstallSkills(args) => install_skills::run(context, args),
        Command::Uninstall(args) => uninstall::run(context, args),
        Command::Doctor(args) => doctor::run(context, args),
        Command::Completions(args) => completions::run(context, args),
        Command::Mcp(args) => mcp::run(context, args),
        Command::Hook(_) => unreachable!("main runs hooks before clap sees the arguments"),
    }
}
