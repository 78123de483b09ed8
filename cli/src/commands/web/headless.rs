//! `--headless`: this binary again, as a server that outlives its terminal.

use std::io;
use std::process::Child;
use std::time::{Duration, Instant};

use app::{Result, t};
use server::DataDir;

use super::foreground::{listen, start_failed};
use super::probe::{Occupant, POLL_INTERVAL};
use crate::context::remark;
use crate::language::{lang, tr};

const START_WAIT: Duration = Duration::from_secs(10);

pub fn run(dir: &DataDir, port: u16) -> Result<()> {
    let occupant = match Occupant::of(port, Some(dir)) {
        Occupant::Nobody => match start(dir, port)? {
            Start::Won(pid) => {
                super::announce(dir, port, pid);
                remark(&t!(
                    lang(),
                    "Running in the background. Stop it with: relay web --close --port {port}",
                    "백그라운드에서 실행 중입니다. 종료하려면: relay web --close --port {port}"
                ));
                return Ok(());
            }
            Start::LostTo(rival) => rival,
        },
        occupant => occupant,
    };
    super::use_running(&occupant, dir, port)
}

enum Start {
    /// With our child's process ID.
    Won(u32),
    /// A server that started at the same moment.
    LostTo(Occupant),
}

fn start(dir: &DataDir, port: u16) -> Result<Start> {
    // The child has nowhere to say why it cannot listen, so find that out here.
    if let Err(error) = listen(port)
        && error.code != app::ErrorCode::PortInUse
    {
        return Err(error);
    }
    let failed = |cause: &dyn std::fmt::Display| {
        start_failed(port, cause).try_command(format!("relay web --port {port}"))
    };
    let mut child = spawn(dir, port).map_err(|cause| failed(&cause))?;
    let deadline = Instant::now() + START_WAIT;
    while Instant::now() < deadline {
        std::thread::sleep(POLL_INTERVAL);
        let exit = child.try_wait().map_err(|cause| failed(&cause))?;
        match (Occupant::of(port, Some(dir)), exit) {
            (Occupant::Relay(claim), _) if claim.pid == child.id() => {
                return Ok(Start::Won(claim.pid));
            }
            (Occupant::Nobody, Some(exit)) => return Err(failed(&exit)),
            (rival, Some(_)) => return Ok(Start::LostTo(rival)),
            (_, None) => {}
        }
    }
    let _ = child.kill();
    Err(failed(&tr(
        "no answer within 10 seconds",
        "10초 안에 응답이 없습니다",
    )))
}

fn spawn(dir: &DataDir, port: u16) -> io::Result<Child> {
    let port = port.to_string();
    crate::actions::detached(&["web", "--port", &port, "--data-dir", dir.normalized()])?.spawn()
}
