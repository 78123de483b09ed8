//! Copying text so that it outlives the process.

use std::io::{Read, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use crate::env;

/// The first argument of a copy of Relay that only holds the clipboard.
const HOLD: &str = "--hold-clipboard";
/// What a helper prints once the text is on the clipboard.
const RECEIPT: &str = "copied";
const HELPER_WAIT: Duration = Duration::from_secs(10);
/// On X11 and Wayland the text lives in the process that copied it.
const NEEDS_HOLDER: bool = cfg!(all(unix, not(target_os = "macos")));

#[derive(Clone, Copy)]
enum Route {
    System,
    Terminal,
    PowerShell,
}

pub enum Receipt {
    Copied,
    /// OSC 52 has no answer, so nobody knows whether the terminal obeyed.
    SentToTerminal,
    Failed(String),
}

fn choose() -> Option<Route> {
    let is_set = |names: &[&str]| names.iter().any(|name| env::var(name).is_some());
    match env::var("RELAY_CLIPBOARD")
        .map(|name| name.to_lowercase())
        .as_deref()
    {
        Some("powershell") => Some(Route::PowerShell),
        Some("osc52") => Some(Route::Terminal),
        _ if is_set(&["SSH_CONNECTION", "SSH_TTY"]) => Some(Route::Terminal),
        _ if !NEEDS_HOLDER || is_set(&["DISPLAY", "WAYLAND_DISPLAY"]) => Some(Route::System),
        _ if is_set(&["WSL_DISTRO_NAME"]) => Some(Route::PowerShell),
        _ => None,
    }
}

fn powershell() -> Option<std::path::PathBuf> {
    ["powershell.exe", "pwsh"]
        .into_iter()
        .find_map(|name| which::which(name).ok())
}

/// The name of the way a copy would be made here, or none if there is no clipboard.
pub fn route() -> Option<&'static str> {
    match choose()? {
        Route::System => arboard::Clipboard::new()
            .ok()
            .map(|_| crate::language::tr("System clipboard", "시스템 클립보드")),
        Route::Terminal => Some("OSC 52"),
        Route::PowerShell => powershell().map(|_| "PowerShell"),
    }
}

pub fn copy(text: &str) -> Receipt {
    let copied = match choose() {
        None => {
            Err(crate::language::tr("there is no clipboard here", "클립보드가 없습니다").to_owned())
        }
        Some(Route::Terminal) => {
            let request = crossterm::clipboard::CopyToClipboard::to_clipboard_from(text);
            return match crossterm::execute!(std::io::stdout(), request) {
                Ok(()) => Receipt::SentToTerminal,
                Err(cause) => Receipt::Failed(cause.to_string()),
            };
        }
        Some(Route::PowerShell) => through_powershell(text),
        Some(Route::System) if NEEDS_HOLDER => through_holder(text),
        Some(Route::System) => arboard::Clipboard::new()
            .and_then(|mut clipboard| clipboard.set_text(text))
            .map_err(|cause| cause.to_string()),
    };
    copied.map_or_else(Receipt::Failed, |()| Receipt::Copied)
}

/// The text travels as ASCII JSON, which no console code page can garble.
fn through_powershell(text: &str) -> Result<(), String> {
    let mut command = Command::new(powershell().ok_or("PowerShell is not on PATH")?);
    // On X11 it leaves a helper holding the text, which must not go with the terminal.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let script = format!(
        "$ErrorActionPreference = 'Stop'; Set-Clipboard -Value (ConvertFrom-Json ([Console]::In.ReadToEnd())).text; '{RECEIPT}'"
    );
    command.args(["-NoProfile", "-NonInteractive", "-Command", &script]);
    ask(
        command,
        &app::api::to_ascii_json(&serde_json::json!({ "text": text })),
    )
}

fn through_holder(text: &str) -> Result<(), String> {
    let mut command = Command::new(std::env::current_exe().map_err(|cause| cause.to_string())?);
    command.arg(HOLD).current_dir("/");
    ask(command, text)
}

/// Gives a helper the text, and waits for its receipt but not for its end.
fn ask(mut command: Command, input: &str) -> Result<(), String> {
    let helper = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let (mut helper, input) = (helper.map_err(|cause| cause.to_string())?, input.to_owned());
    let (stdin, stdout) = (helper.stdin.take(), helper.stdout.take());
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        // A helper that stops reading says why in its answer.
        let _ = stdin?.write_all(input.as_bytes());
        let answer = std::io::BufRead::lines(std::io::BufReader::new(stdout?))
            .next()?
            .ok()?;
        sender.send(answer).ok()
    });
    match receiver.recv_timeout(HELPER_WAIT) {
        Ok(answer) if answer.trim() == RECEIPT => Ok(()),
        answer => {
            let _ = helper.kill().and_then(|()| helper.wait());
            Err(answer.unwrap_or_else(|_| {
                crate::language::tr(
                    "the clipboard did not answer",
                    "클립보드가 응답하지 않습니다",
                )
                .to_owned()
            }))
        }
    }
}

/// Takes over a process that was started only to hold copied text.
pub fn serve_if_asked() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != HOLD {
        return None;
    }
    let mut text = String::new();
    let held = std::io::stdin()
        .read_to_string(&mut text)
        .map_err(|cause| cause.to_string());
    if let Err(cause) = held.and_then(|_| hold(&text).map_err(|cause| cause.to_string())) {
        let _ = writeln!(std::io::stdout(), "{cause}");
    }
    Some(ExitCode::SUCCESS)
}

/// Returns once something else has been copied.
fn hold(text: &str) -> Result<(), arboard::Error> {
    // In a session of its own, it outlives the terminal too.
    #[cfg(unix)]
    let _ = rustix::process::setsid();
    let mut clipboard = arboard::Clipboard::new()?;
    clipboard.set_text(text)?;
    let _ = writeln!(std::io::stdout(), "{RECEIPT}");
    #[cfg(all(unix, not(target_os = "macos")))]
    arboard::SetExtLinux::wait(clipboard.set()).text(text)?;
    Ok(())
}
