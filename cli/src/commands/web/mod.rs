use std::process::ExitCode;

use app::Result;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Result<ExitCode> {
    Ok(ExitCode::FAILURE)
}
