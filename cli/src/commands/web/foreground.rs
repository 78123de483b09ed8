//! Running the server in this process until it is told to stop.

use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use app::{Error, ErrorCode, Result, text};
use server::Store;
use server::web::{Installed, Key};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use super::probe::Occupant;
use crate::context::remark;
use crate::language::{lang, tr};

/// Further requests queue, which bounds memory.
const READER_THREADS: usize = 4;
const LAST_READS: Duration = Duration::from_secs(1);

type StopSignal = Box<dyn FnMut(&mut Context<'_>) -> Poll<Option<()>>>;

/// Holds its port, and from the start takes a stop signal as a request to return from [`Self::run`].
pub struct Server {
    listener: TcpListener,
    stop_signals: Vec<StopSignal>,
    runtime: Runtime,
    pub port: u16,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = listen(port)?;
        Self::on(listener).map_err(|cause| start_failed(port, cause))
    }

    fn on(listener: std::net::TcpListener) -> io::Result<Self> {
        let runtime = Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(READER_THREADS)
            .build()?;
        let port = listener.local_addr()?.port();
        listener.set_nonblocking(true)?;
        let (listener, stop_signals) = {
            let _inside = runtime.enter();
            (TcpListener::from_std(listener)?, stop_signals()?)
        };
        Ok(Self {
            listener,
            stop_signals,
            runtime,
            port,
        })
    }

    /// For a caller that has to clean up when its terminal closes. Others leave SIGHUP alone, so
    /// that `nohup` works.
    #[cfg(unix)]
    pub fn stopping_on_hangup(mut self) -> Self {
        let kind = tokio::signal::unix::SignalKind::hangup();
        let hangup = self.runtime.block_on(async { unix_signal(kind) });
        self.stop_signals.extend(hangup);
        self
    }

    pub fn run(mut self, store: Store, open: bool) -> Result<()> {
        let (port, dir) = (self.port, store.dir());
        let key = Key::issue(dir, port, super::needs_key())?.map(Arc::new);
        let url = super::url(dir, port);
        super::announce(dir, port, std::process::id());
        if server::demo::is_in(dir) {
            remark(tr(
                "These sessions are made up, and are removed when the demo stops.",
                "예시로 만든 세션이며, 데모를 종료하면 지워집니다.",
            ));
        }
        remark(tr("Press Ctrl+C to stop.", "종료하려면 Ctrl+C를 누르세요."));
        if open {
            std::thread::spawn(move || super::open_browser(&url));
        }
        let stopped = poll_fn(|context| {
            let mut signals = self.stop_signals.iter_mut();
            match signals.any(|signal| signal(context).is_ready()) {
                true => Poll::Ready(()),
                false => Poll::Pending,
            }
        });
        let (assets, installed) = (
            crate::assets::embedded(),
            Installed(crate::actions::installed_agents),
        );
        let serving = server::web::serve(self.listener, store, assets, lang(), installed, key);
        // Requests only read and change streams never end, so none is waited for.
        let served = self.runtime.block_on(async {
            tokio::select! {
                served = serving => served,
                () = stopped => Ok(()),
            }
        });
        self.runtime.shutdown_timeout(LAST_READS);
        served.map_err(|cause| start_failed(port, cause))
    }
}

pub(super) fn listen(port: u16) -> Result<std::net::TcpListener> {
    std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => Occupant::of(port, None).in_the_way(port),
        _ => start_failed(port, cause).with_hint(text!(
            "Choose another port with --port",
            "--port로 다른 포트를 지정하세요"
        )),
    })
}

pub(super) fn start_failed(port: u16, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::ServerStartFailed,
        text!(
            "The server could not start on port {port}: {cause}",
            "{port}번 포트에서 서버를 시작하지 못했습니다: {cause}"
        ),
    )
}

#[cfg(unix)]
fn stop_signals() -> io::Result<Vec<StopSignal>> {
    use tokio::signal::unix::SignalKind;
    Ok(vec![
        unix_signal(SignalKind::interrupt())?,
        unix_signal(SignalKind::terminate())?,
    ])
}

#[cfg(unix)]
fn unix_signal(kind: tokio::signal::unix::SignalKind) -> io::Result<StopSignal> {
    let mut signal = tokio::signal::unix::signal(kind)?;
    Ok(Box::new(move |context| signal.poll_recv(context)))
}

#[cfg(windows)]
fn stop_signals() -> io::Result<Vec<StopSignal>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
    let (mut interrupt, mut pause, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    let signals: [StopSignal; 3] = [
        Box::new(move |context: &mut Context<'_>| interrupt.poll_recv(context)),
        Box::new(move |context: &mut Context<'_>| pause.poll_recv(context)),
        Box::new(move |context: &mut Context<'_>| close.poll_recv(context)),
    ];
    Ok(signals.into())
}
