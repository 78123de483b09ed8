use std::process::ExitCode;

use app::Result;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(_: &Context, command: Command) -> Result<ExitCode> {
    match command {}
}
