//! Which account a connection comes from. Both ends of a loopback connection are in the system's
//! own table of sockets, so on Linux and Windows a client seldom has to prove anything.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::connect_info::Connected;
use axum::serve::IncomingStream;
use tokio::net::TcpListener;
use tokio::sync::OnceCell;

#[cfg(target_os = "linux")]
use self::linux::account_of;
#[cfg(windows)]
use self::windows::account_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(any(target_os = "linux", windows)), expect(dead_code))]
pub(super) enum Account {
    /// The server's own, or one that can read the store anyway: root or SYSTEM.
    Trusted,
    Other,
    Unknown,
}

#[cfg(target_os = "linux")]
impl Account {
    fn with_uid(uid: u32) -> Self {
        if uid == 0 || uid == rustix::process::geteuid().as_raw() {
            Self::Trusted
        } else {
            Self::Other
        }
    }
}

/// A socket, by its own address and its peer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Ends {
    local: (IpAddr, u16),
    remote: (IpAddr, u16),
}

impl Ends {
    /// An IPv6 socket can reach an IPv4 server, and then has its addresses in IPv6 form.
    fn new(local: impl Into<SocketAddr>, remote: impl Into<SocketAddr>) -> Self {
        let plain = |address: SocketAddr| (address.ip().to_canonical(), address.port());
        Self {
            local: plain(local.into()),
            remote: plain(remote.into()),
        }
    }
}

/// Whether the account of a browser on this machine can be told for certain.
pub(super) fn can_be_told() -> bool {
    #[cfg(target_os = "linux")]
    return linux::tells_every_account();
    #[cfg(not(target_os = "linux"))]
    cfg!(windows)
}

#[cfg(not(any(target_os = "linux", windows)))]
fn account_of(_: Ends) -> io::Result<Account> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The other side of one connection. Its account is looked up at the first request.
#[derive(Clone)]
pub(super) struct Client {
    socket: Option<Ends>,
    account: Arc<OnceCell<Account>>,
}

impl Connected<IncomingStream<'_, TcpListener>> for Client {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        // An event is a few bytes, which Nagle's algorithm would hold back.
        let _ = stream.io().set_nodelay(true);
        let server = stream.io().local_addr().ok();
        Self {
            socket: server.map(|server| Ends::new(*stream.remote_addr(), server)),
            account: Arc::default(),
        }
    }
}

impl Client {
    pub(super) async fn account(&self) -> Account {
        let socket = self.socket;
        let look_up = || async move {
            let found = tokio::task::spawn_blocking(move || socket.map(account_of)).await;
            let found: Option<io::Result<Account>> = found.ok().flatten();
            found.and_then(io::Result::ok).unwrap_or(Account::Unknown)
        };
        *self.account.get_or_init(look_up).await
    }
}
