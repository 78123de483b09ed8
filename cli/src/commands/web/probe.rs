//! Finding out what holds a port, by asking it for Relay's health route.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use app::{Error, ErrorCode, text};
use serde_json::Value;
use server::DataDir;
use server::system::paths;
use server::web::{HEALTH_PATH, Key, PID_HEADER};

use super::process::{self, RelayServer};

pub const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A listener accepts at once, while Windows takes two seconds to refuse.
const CONNECT_WAIT: Duration = Duration::from_millis(400);
const ANSWER_WAIT: Duration = Duration::from_millis(1500);
const MAX_ANSWER_BYTES: usize = 64 << 10;

pub enum Occupant {
    Nobody,
    Relay(Claim),
    /// An early TypeScript Relay, which does not tell its process ID.
    OldRelay,
    /// A Relay with this process ID that says nothing, as after Ctrl+Z.
    Suspended(u32),
    Foreign,
}

/// What a server says of itself. Any program could say it.
pub struct Claim {
    pub pid: u32,
    /// None when it cannot read its store.
    pub store: Option<String>,
    pub version: Option<String>,
    /// Whether it refused to answer this account.
    pub is_closed_to_us: bool,
    /// Whether it asked for a key, which only its own store has.
    pub wants_key: bool,
}

impl Claim {
    pub fn serves(&self, dir: &DataDir) -> bool {
        let store = self.store.as_deref();
        store.is_some_and(|store| paths::real(store) == paths::real(dir.normalized()))
    }
}

pub fn connect(port: u16) -> Option<TcpStream> {
    TcpStream::connect_timeout(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)), CONNECT_WAIT).ok()
}

impl Occupant {
    /// A server that asks for a key tells of its store only if that is `dir`.
    pub fn of(port: u16, dir: Option<&DataDir>) -> Self {
        let Some(stream) = connect(port) else {
            return Self::Nobody;
        };
        let key = dir.and_then(|dir| Key::read(dir, port));
        let answer = ask(stream, port, key);
        if answer.is_empty()
            && let Some(pid) = process::listening_on(port)
            && RelayServer::find(pid, port).is_some()
        {
            return Self::Suspended(pid);
        }
        Self::from_answer(&answer).unwrap_or(Self::Foreign)
    }

    fn from_answer(answer: &[u8]) -> Option<Self> {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut response = httparse::Response::new(&mut headers);
        let httparse::Status::Complete(body_start) = response.parse(answer).ok()? else {
            return None;
        };
        let body: Value = serde_json::from_slice(&answer[body_start..]).unwrap_or_default();
        let named = |name: &str| {
            let mut headers = response.headers.iter();
            headers.find(|header| header.name.eq_ignore_ascii_case(name))
        };
        let Some(header) = named(PID_HEADER) else {
            return (body["schemaVersion"] == 1).then_some(Self::OldRelay);
        };
        // Beyond `i32`, Unix would read the number as a process group.
        let pid: i32 = str::from_utf8(header.value).ok()?.parse().ok()?;
        let field = |name: &str| body[name].as_str().map(str::to_owned);
        (pid > 0).then(|| {
            Self::Relay(Claim {
                pid: pid.unsigned_abs(),
                store: field("dataDirectory"),
                version: field("appVersion"),
                is_closed_to_us: response.code == Some(403),
                wants_key: named("www-authenticate").is_some(),
            })
        })
    }

    /// Why a server cannot start on this port.
    pub fn in_the_way(&self, port: u16) -> Error {
        let message = match self {
            Self::Relay(Claim {
                pid,
                wants_key: true,
                ..
            }) => text!(
                "A Relay is already running on port {port} (PID {pid}). If it serves this store, relay web --open opens it",
                "Relay가 이미 {port}번 포트에서 실행 중입니다(PID {pid}). 이 저장소의 서버라면 relay web --open으로 열 수 있습니다"
            ),
            Self::Relay(Claim {
                is_closed_to_us: true,
                ..
            }) => text!(
                "Another account's Relay is running on port {port}",
                "다른 계정의 Relay가 {port}번 포트에서 실행 중입니다"
            ),
            Self::Relay(Claim {
                pid,
                store: Some(store),
                ..
            }) => text!(
                "Relay is already running on port {port} (PID {pid}), with the store {store}",
                "Relay가 이미 {port}번 포트에서 실행 중입니다(PID {pid}). 저장소: {store}"
            ),
            Self::Relay(Claim { pid, .. }) => text!(
                "Relay is already running on port {port} (PID {pid}), with a store it cannot read",
                "Relay가 이미 {port}번 포트에서 실행 중이지만(PID {pid}) 저장소를 읽지 못하고 있습니다"
            ),
            Self::Suspended(pid) => text!(
                "Relay holds port {port} (PID {pid}) but does not answer. If Ctrl+Z suspended it, run fg in its terminal",
                "Relay가 {port}번 포트를 쓰고 있지만(PID {pid}) 응답하지 않습니다. Ctrl+Z로 멈췄다면 그 터미널에서 fg를 실행하세요"
            ),
            Self::OldRelay => text!(
                "An old version of Relay is using port {port}",
                "이전 버전의 Relay가 {port}번 포트를 사용 중입니다"
            ),
            Self::Nobody | Self::Foreign => text!(
                "Another program is using port {port}",
                "다른 프로그램이 {port}번 포트를 사용 중입니다"
            ),
        };
        let hint = match self {
            Self::Relay(Claim {
                is_closed_to_us: true,
                ..
            }) => text!(
                "Choose another port with --port, or with webPort in config.json",
                "--port나 config.json의 webPort로 다른 포트를 지정하세요"
            ),
            Self::Relay(_) | Self::Suspended(_) => text!(
                "Choose another port with --port, or stop it with: relay web --close --port {port}",
                "--port로 다른 포트를 지정하거나 다음 명령으로 종료하세요: relay web --close --port {port}"
            ),
            _ => text!(
                "Stop it, or choose another port with --port",
                "그 프로그램을 종료하거나 --port로 다른 포트를 지정하세요"
            ),
        };
        Error::new(ErrorCode::PortInUse, message).with_hint(hint)
    }
}

/// Whatever arrives before the other side closes or time runs out. HTTP/1.0 rules out chunks.
fn ask(mut stream: TcpStream, port: u16, key: Option<String>) -> Vec<u8> {
    let key = key.map_or(String::new(), |key| {
        format!("Authorization: Bearer {key}\r\n")
    });
    let deadline = Instant::now() + ANSWER_WAIT;
    let request = format!(
        "GET {HEALTH_PATH} HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\n{key}Connection: close\r\n\r\n"
    );
    let (mut answer, mut piece) = (Vec::new(), [0; 4096]);
    if stream.write_all(request.as_bytes()).is_ok() {
        // A timeout of zero is an error, which ends the loop at the deadline.
        while answer.len() < MAX_ANSWER_BYTES
            && let left = deadline.saturating_duration_since(Instant::now())
            && stream.set_read_timeout(Some(left)).is_ok()
            && let Ok(length @ 1..) = stream.read(&mut piece)
        {
            answer.extend(&piece[..length]);
        }
    }
    answer
}
