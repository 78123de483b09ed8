use std::process::ExitCode;

use app::{Error, Result};
use server::{Config, DataDir, Store};

use super::web;
use super::web::foreground::Server;
use crate::context::Context;
use crate::language::{lang, tr};

#[derive(clap::Args)]
#[command(about = tr("Open the desktop on a made-up week of work", "예시로 만든 일주일 치 작업으로 데스크톱을 엽니다"))]
pub struct Args {
    #[arg(long, value_name = "N", help = tr("The port (default: any free one)", "포트 (기본값: 비어 있는 아무 포트)"))]
    port: Option<String>,
    #[arg(long, help = tr("Do not open the browser", "브라우저를 열지 않음"))]
    no_open: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    web::refuse_json(context)?;
    // First, so that a signal from here on still ends with the folder removed.
    let server = Server::bind(web::checked_port(args.port.as_deref())?.unwrap_or(0))?;
    #[cfg(unix)]
    let server = server.stopping_on_hangup();
    let folder = tempfile::Builder::new()
        .prefix("relay-demo-")
        .tempdir()
        .map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
    let dir = DataDir::new("TMPDIR", &folder.path().to_string_lossy())?;
    let store = Store::new(dir, Config::default());
    server::demo::fill(&store, lang())?;
    server.run(store, !args.no_open)?;
    Ok(ExitCode::SUCCESS)
}
