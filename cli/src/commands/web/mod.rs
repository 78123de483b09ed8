//! `relay web`: the server in this terminal, in the background, or stopped.

mod close;
pub(super) mod foreground;
pub(super) mod headless;
mod probe;
mod process;

use std::process::ExitCode;

use app::{Error, Result, t, text};
use server::input;

use self::foreground::Server;
use crate::context::{Context, remark};
use crate::language::{lang, tr};
use crate::{render, setup};

#[derive(clap::Args)]
#[command(about = tr("Serve the desktop to your browser", "브라우저용 데스크톱 서버를 실행합니다"))]
pub struct Args {
    #[arg(long, value_name = "N", help = tr("The port (default: webPort in config.json, else 7474)", "포트 (기본값: config.json의 webPort, 없으면 7474)"))]
    port: Option<String>,
    #[arg(long, help = tr("Open it in the browser", "브라우저에서 열기"))]
    open: bool,
    #[arg(long, help = tr("Keep it running in the background", "백그라운드에서 계속 실행"))]
    headless: bool,
    #[arg(long, conflicts_with_all = ["open", "headless"], help = tr("Stop the running server", "실행 중인 서버 종료"))]
    close: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    refuse_json(context)?;
    let port = match checked_port(args.port.as_deref())? {
        Some(port) => port,
        None => context.store()?.config().web_port,
    };
    if args.close {
        close::run(port)?;
        return Ok(ExitCode::SUCCESS);
    }
    let store = context.store()?;
    // A store that cannot be read is best reported here, where someone is looking.
    store.read(|_| Ok(()))?;
    setup::repair_hooks(store.dir());
    if args.headless {
        headless::run(store.dir(), port)?;
        if args.open {
            open_browser(port);
        }
    } else {
        let server = Server::bind(port)?;
        announce(port, store.dir().normalized(), std::process::id());
        server.run(store, args.open)?;
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn refuse_json(context: &Context) -> Result<()> {
    if !context.json {
        return Ok(());
    }
    Err(Error::invalid(text!(
        "This command has no JSON output; leave out --json",
        "이 명령에는 JSON 출력이 없습니다. --json을 빼고 실행하세요"
    )))
}

pub(super) fn checked_port(flag: Option<&str>) -> Result<Option<u16>> {
    input::optional("--port", flag, |name, value| {
        input::number(name, value, 1, u16::MAX.into()).map(|port| port as u16)
    })
}

fn url(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

pub(super) fn announce(port: u16, store: &str, pid: u32) {
    let (url, store) = (url(port), render::harmless(store));
    remark(&t!(
        lang(),
        "Relay  {url}\nStore  {store}\nPID    {pid}",
        "Relay   {url}\n저장소  {store}\nPID     {pid}"
    ));
}

/// Blocks for as long as a text browser runs.
fn open_browser(port: u16) {
    let url = url(port);
    if let Err(cause) = webbrowser::open(&url) {
        remark(&t!(
            lang(),
            "No browser could be opened ({cause}). Go to {url}",
            "브라우저를 열지 못했습니다({cause}). 이 주소로 접속하세요: {url}"
        ));
    }
}
