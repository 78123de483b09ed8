//! The commands that agents run as hooks: writing them for each shell, and recognising them again.
//! Their text must stay the same in every release, or an agent that has its hooks reviewed asks again.

use std::path::{Path, PathBuf};

use app::{Agent, Error, Result, text};
use serde::{Deserialize, Serialize};
use server::agents::install::WindowsCommand;

const UNIX_GUARD: &str = " || echo {}";
const SILENT_GUARD: &str = " || true";
/// Windows PowerShell 5.1 has no `||`, and this reads the same in Git Bash.
const WINDOWS_GUARD: &str = "; exit 0";
const EVENT_FLAGS: [&str; 3] = [" --end", " --compact", " --model-switch"];

/// The installed binary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Program {
    pub executable: PathBuf,
    /// Holds the `.cmd` wrappers on Windows.
    pub bin_directory: PathBuf,
}

impl Program {
    pub fn current(bin_directory: Option<PathBuf>) -> Result<Self> {
        let running =
            std::env::current_exe().map_err(|cause| Error::file("relay".as_ref(), cause))?;
        let running = dunce::simplified(&running).to_owned();
        // A package manager's link on PATH outlives the versioned folder that it points into.
        let on_path = which::which("relay").ok();
        let executable = match super::copies::packaged() {
            Some(_) => super::places::Places::find()?.lasting_copy(),
            None => on_path
                .filter(|link| link.is_absolute() && is_same_file(link, &running))
                .unwrap_or(running),
        };
        let bin_directory = bin_directory
            .or_else(|| executable.parent().map(Path::to_owned))
            .unwrap_or_default();
        for path in [&executable, &bin_directory] {
            if path
                .to_str()
                .is_none_or(|path| cfg!(windows) && !suits_windows_shells(path))
            {
                let path = path.display();
                return Err(Error::invalid(text!(
                    "The agents' shells cannot all run a program from {path}; move Relay to a folder with a plainer name",
                    "에이전트의 셸이 {path} 경로의 프로그램을 실행할 수 없습니다. Relay를 더 단순한 이름의 폴더로 옮기세요"
                )));
            }
        }
        Ok(Self {
            executable,
            bin_directory,
        })
    }

    pub fn hook_command(&self, agent: &Agent, ends: bool) -> String {
        let path = match cfg!(windows) && uses_wrapper(agent) {
            true => self.wrapper(agent, ends),
            false => self.executable.clone(),
        };
        command(&path.to_string_lossy(), agent, ends, cfg!(windows))
    }

    pub fn wrapper(&self, agent: &Agent, ends: bool) -> PathBuf {
        let end = if ends { "-end" } else { "" };
        self.bin_directory
            .join(format!("relay-hook-{}{end}.cmd", agent.alias))
    }
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let real = |path| dunce::canonicalize(path).ok();
    one == other || real(one).is_some_and(|one| Some(one) == real(other))
}

fn windows_command(agent: &Agent) -> WindowsCommand {
    let list = super::of(agent).connection.hook_list();
    list.map_or(WindowsCommand::Bare, |list| list.windows)
}

pub fn uses_wrapper(agent: &Agent) -> bool {
    windows_command(agent) == WindowsCommand::Wrapper
}

fn arguments(agent: &Agent, ends: bool) -> String {
    format!(" hook {}{}", agent.alias, if ends { " --end" } else { "" })
}

/// It names no folder, since `cmd` would read Hangul in the console's code page.
pub fn wrapper_text(agent: &Agent, ends: bool) -> String {
    let arguments = arguments(agent, ends);
    let nothing = if server::agents::of(agent.kind).shows_empty_reply() {
        ""
    } else {
        "echo {}\r\n"
    };
    format!(
        "@echo off\r\nif not exist \"%~dp0relay.exe\" goto missing\r\n\"%~dp0relay.exe\"{arguments}\r\nexit /b 0\r\n:missing\r\n{nothing}exit /b 0\r\n"
    )
}

pub(super) fn command(path: &str, agent: &Agent, ends: bool, windows: bool) -> String {
    let command = ungrouped_command(path, agent, ends, windows);
    let list = super::of(agent).connection.hook_list();
    // Without the braces, an appended here-document would go to the guard's `echo`.
    match !windows && list.is_some_and(|list| list.appends_input) {
        true => format!("{{ {command}; }}"),
        false => command,
    }
}

/// As it stands with version 1 of `installed.json`, for every agent.
fn ungrouped_command(path: &str, agent: &Agent, ends: bool, windows: bool) -> String {
    let arguments = arguments(agent, ends);
    let guard = match server::agents::of(agent.kind).shows_empty_reply() {
        true => SILENT_GUARD,
        false => UNIX_GUARD,
    };
    match windows_command(agent) {
        _ if !windows => format!("{}{arguments}{guard}", unix_word(path)),
        WindowsCommand::Wrapper => windows_word(path),
        WindowsCommand::Bare => format!("{}{arguments}", windows_word(path)),
        WindowsCommand::Guarded => format!("{}{arguments}{WINDOWS_GUARD}", windows_word(path)),
    }
}

pub(super) fn word(path: &str) -> String {
    if cfg!(windows) {
        windows_word(path)
    } else {
        unix_word(path)
    }
}

/// One word in sh, bash, zsh and fish. Some agents look for `$NAME` before any shell does,
/// so a name never directly follows a `$`.
fn unix_word(path: &str) -> String {
    let quoted = app::Shell::Bash.quote(path);
    quoted.replace('$', "$''").replace('\\', r#"'"\\"'"#)
}

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || "/:._-~".contains(character)
}

/// One word in PowerShell, `cmd` and Git Bash. PowerShell takes a word that starts with a quote for
/// a string, not a command, so only the characters that need them get quotes.
fn windows_word(path: &str) -> String {
    let mut word = String::new();
    let mut is_quoted = false;
    for character in path.replace('\\', "/").chars() {
        if is_plain(character) == is_quoted {
            is_quoted = !is_quoted;
            word.push('"');
        }
        word.push(character);
    }
    word
}

/// These characters are special even inside double quotes.
fn suits_windows_shells(path: &str) -> bool {
    let path = path.replace('\\', "/");
    let is_literal = |after: &str| after.starts_with(|next| is_plain(next) || next == ' ');
    !path.contains(['`', '“', '”', '„']) && path.split('$').skip(1).all(is_literal)
}

/// The program of a hook command, if that command is Relay's or the TypeScript Relay's for this
/// agent. `own_name` is the file name of our binary, in case it was renamed.
pub fn program_of(command: &str, agent: &Agent, own_name: Option<&str>) -> Option<String> {
    let command = command.trim();
    let command = command.strip_prefix("& ").unwrap_or(command);
    let grouped = command
        .strip_prefix("{ ")
        .and_then(|rest| rest.strip_suffix("; }"));
    let command = grouped.unwrap_or(command);
    let file_name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or("").to_lowercase();
    // The TypeScript Relay writes a wrapper's path bare, spaces and all.
    let bare_path = command
        .get(1..2)
        .filter(|colon| *colon == ":")
        .map(|_| command.to_owned());
    if let Some(path) = one_word(command).or(bare_path) {
        let name = file_name(&path);
        if name.starts_with(&format!("relay-hook-{}", agent.alias)) && name.ends_with(".cmd") {
            return Some(path);
        }
    }
    let call = [UNIX_GUARD, SILENT_GUARD, WINDOWS_GUARD]
        .iter()
        .chain(&EVENT_FLAGS)
        .fold(command, |rest, ending| {
            rest.strip_suffix(ending).unwrap_or(rest)
        });
    let path = one_word(call.strip_suffix(&arguments(agent, false))?)?;
    let name = file_name(&path);
    let is_relay = matches!(name.as_str(), "relay" | "relay.exe")
        || own_name.is_some_and(|own| own.to_lowercase() == name);
    is_relay.then_some(path)
}

/// Undoes the quoting above and the TypeScript Relay's. None for several words.
fn one_word(text: &str) -> Option<String> {
    let mut word = String::new();
    let mut quote = None;
    for character in text.replace(r#"'"\\"'"#, "\\").chars() {
        match (quote, character) {
            (None, '\'' | '"') => quote = Some(character),
            (None, ' ' | '\t' | '\n' | ';' | '|' | '&') => return None,
            (Some(open), _) if open == character => quote = None,
            _ => word.push(character),
        }
    }
    quote.is_none().then_some(word)
}

/// The binary that a hook's program comes down to, if it is there.
pub fn live_binary(program: &str) -> Option<PathBuf> {
    let found = which::which(program).ok()?;
    match program.to_lowercase().ends_with(".cmd") {
        true => Some(found.with_file_name("relay.exe")).filter(|binary| binary.is_file()),
        false => Some(found),
    }
}

/// Whether this Relay wrote the command, as opposed to the TypeScript Relay or the user.
pub fn is_own(text: &str, program: &str, agent: &Agent) -> bool {
    [false, true].into_iter().any(|ends| {
        let is_foreign_wrapper = program.ends_with(".cmd")
            && std::fs::read(program)
                .is_ok_and(|bytes| bytes != wrapper_text(agent, ends).as_bytes());
        let is_written = [command, ungrouped_command]
            .iter()
            .any(|write| text == write(program, agent, ends, cfg!(windows)));
        is_written && !is_foreign_wrapper
    })
}

/// What should replace an ungrouped command that its agent's payloads never reach.
pub fn mended(text: &str, program: &str, agent: &Agent, ends: bool) -> Option<String> {
    let right = command(program, agent, ends, cfg!(windows));
    (text != right && text == ungrouped_command(program, agent, ends, cfg!(windows)))
        .then_some(right)
}
