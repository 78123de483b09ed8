//! `relay web`: the server in this terminal, in the background, or stopped.

mod close;
pub(super) mod foreground;
pub(super) mod headless;
mod probe;
mod process;

use std::process::ExitCode;

use app::{Error, ErrorCode, Result, t, text};
use server::text::input;
use server::web::Key;
use server::{Config, DataDir};

use self::foreground::Server;
use self::probe::Occupant;
use crate::context::{Context, remark};
use crate::language::{lang, tr};
use crate::{env, render, setup};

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
    let port = checked_port(args.port.as_deref())?;
    if args.close {
        close::run(port.map_or_else(|| port_to_close(context), Ok)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let store = context.store()?;
    let port = port.unwrap_or(store.config().web_port);
    // A store that cannot be read is best reported here, where someone is looking.
    store.read(|_| Ok(()))?;
    setup::repair_hooks(store.dir());
    if args.headless {
        headless::run(store.dir(), port)?;
    } else {
        match Server::bind(port) {
            Ok(server) => return server.run(store, args.open).map(|()| ExitCode::SUCCESS),
            Err(error) if args.open && error.code == ErrorCode::PortInUse => {
                use_running(&Occupant::of(port, Some(store.dir())), store.dir(), port)?;
            }
            Err(error) => return Err(error),
        }
    }
    if args.open {
        open_browser(&url(store.dir(), port));
    }
    Ok(ExitCode::SUCCESS)
}

/// A mistake in config.json must not keep a server from being stopped.
fn port_to_close(context: &Context) -> Result<u16> {
    let (dir, home) = (context.data_dir()?, env::home());
    let config = Config::load(&dir, home.as_deref()).unwrap_or_else(|error| {
        remark(&render::harmless(error.message.get(lang())));
        Config::valid_part(&dir, home.as_deref())
    });
    Ok(config.web_port)
}

/// Accepts what already holds the port, if that is a Relay on the same store.
fn use_running(occupant: &Occupant, dir: &DataDir, port: u16) -> Result<()> {
    let claim = match occupant {
        Occupant::Relay(claim) if claim.serves(dir) => claim,
        _ => return Err(occupant.in_the_way(port)),
    };
    announce(dir, port, claim.pid);
    remark(&t!(
        lang(),
        "It was already running. Stop it with: relay web --close --port {port}",
        "이미 실행 중입니다. 종료하려면: relay web --close --port {port}"
    ));
    let ours = app::VERSION;
    if let Some(theirs) = claim.version.as_deref().filter(|theirs| *theirs != ours) {
        remark(&render::harmless(&t!(
            lang(),
            "That server is version {theirs}. Stop it and start it again to get {ours}.",
            "실행 중인 서버는 {theirs} 버전입니다. {ours} 버전을 쓰려면 종료한 뒤 다시 시작하세요."
        )));
    }
    Ok(())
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

fn needs_key() -> bool {
    let mut wsl_variables = ["WSL_DISTRO_NAME", "WSL_INTEROP"].into_iter();
    Key::is_needed(wsl_variables.any(|name| env::var(name).is_some()))
}

fn url(dir: &DataDir, port: u16) -> String {
    match Key::read(dir, port).filter(|_| needs_key()) {
        Some(key) => format!("http://127.0.0.1:{port}/?key={key}"),
        None => format!("http://127.0.0.1:{port}"),
    }
}

fn announce(dir: &DataDir, port: u16, pid: u32) {
    let (url, store) = (url(dir, port), render::harmless(dir.normalized()));
    remark(&t!(
        lang(),
        "Relay  {url}\nStore  {store}\nPID    {pid}",
        "Relay   {url}\n저장소  {store}\nPID     {pid}"
    ));
}

/// Blocks for as long as a text browser runs.
fn open_browser(url: &str) {
    if let Err(cause) = webbrowser::open(url) {
        remark(&t!(
            lang(),
            "No browser could be opened ({cause}). Go to {url}",
            "브라우저를 열지 못했습니다({cause}). 이 주소로 접속하세요: {url}"
        ));
    }
}
