use std::process::ExitCode;

use app::Result;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Result<ExitCode> {
    Ok(ExitCode::FAILURE)
}

/// Starts `agent` in the session's folder, and returns its exit status.
pub fn launch(
    _store: &server::Store,
    _agent: &app::Agent,
    _session: &app::Session,
) -> Result<ExitCode> {
    Ok(ExitCode::FAILURE)
}
