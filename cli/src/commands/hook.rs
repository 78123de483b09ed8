#[derive(clap::Args)]
pub struct Args {}
pub fn run_guarded(_: &crate::args::Preview, _: &[std::ffi::OsString]) -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
