//! `--close`: stopping the server on a port, and nothing else.

use std::time::{Duration, Instant};

use app::{Error, ErrorCode, Result, t, text};

use super::probe::{self, Claim, Occupant, POLL_INTERVAL};
use super::process::{self, RelayServer};
use crate::context::remark;
use crate::language::lang;

const STOP_WAIT: Duration = Duration::from_secs(5);

pub fn run(port: u16) -> Result<()> {
    let (pid, server) = match Occupant::of(port, None) {
        Occupant::Nobody => {
            remark(&t!(
                lang(),
                "Nothing is running on port {port}.",
                "{port}번 포트에서 실행 중인 서버가 없습니다."
            ));
            return Ok(());
        }
        Occupant::Foreign => return Err(foreign(port)),
        Occupant::Relay(Claim { pid, .. }) | Occupant::Suspended(pid) => {
            let pid = process::listening_on(port).unwrap_or(pid);
            (
                pid,
                RelayServer::find(pid, port).ok_or_else(|| foreign(port))?,
            )
        }
        Occupant::OldRelay => process::listening_on(port)
            .and_then(|pid| Some((pid, RelayServer::find(pid, port)?)))
            .ok_or_else(|| legacy(port))?,
    };
    if !(server.terminate() && closes(port)) {
        let message = text!(
            "Relay on port {port} (PID {pid}) did not stop",
            "{port}번 포트의 Relay(PID {pid})가 종료되지 않았습니다"
        );
        return Err(
            Error::new(ErrorCode::ServerStopFailed, message).with_hint(text!(
                "End that process yourself; another account may have started it",
                "그 프로세스를 직접 종료하세요. 다른 계정에서 시작했을 수도 있습니다"
            )),
        );
    }
    remark(&t!(
        lang(),
        "Stopped Relay on port {port} (PID {pid}).",
        "{port}번 포트의 Relay(PID {pid})를 종료했습니다."
    ));
    Ok(())
}

fn closes(port: u16) -> bool {
    let deadline = Instant::now() + STOP_WAIT;
    while probe::connect(port).is_some() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    true
}

fn foreign(port: u16) -> Error {
    let message = text!(
        "Port {port} is not held by a Relay process on this system, so nothing was stopped",
        "{port}번 포트를 쓰는 것은 이 시스템의 Relay 프로세스가 아니어서 아무것도 종료하지 않았습니다"
    );
    Error::new(ErrorCode::ServerForeign, message).with_hint(text!(
        "If Relay runs on another port, name it with --port",
        "Relay가 다른 포트에서 실행 중이라면 --port로 지정하세요"
    ))
}

fn legacy(port: u16) -> Error {
    let message = text!(
        "The Relay on port {port} is an old version that does not tell its process ID",
        "{port}번 포트의 Relay는 프로세스 ID를 알려 주지 않는 이전 버전입니다"
    );
    Error::new(ErrorCode::ServerLegacy, message).with_hint(text!(
        "Press Ctrl+C in the terminal where it runs",
        "그 Relay가 실행 중인 터미널에서 Ctrl+C를 누르세요"
    ))
}
