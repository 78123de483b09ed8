//! Which copy of Relay the agents run. npm and Scoop keep theirs in a folder that goes with the next upgrade,
//! Node.js version or `npx` cleanup, and that Windows cannot replace while an agent runs the MCP server from it.
//! So agents get a lasting copy of that binary, which no package manager knows of.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use super::command_line::{Program, is_same_file};
use super::places::Places;

/// Prints the binary that this one gives to agents.
const LOCATE: &str = "--locate-binary";
const SPARE_PREFIX: &str = ".relay-spare-";

/// The running binary, if it is inside a package of npm or Scoop.
pub fn packaged() -> Option<PathBuf> {
    let running = std::env::current_exe().ok()?;
    let folders: Vec<_> = running.parent()?.iter().collect();
    let is_scoops =
        matches!(folders[..], [.., apps, _, current] if apps == "apps" && current == "current");
    let is_npms = folders.iter().any(|folder| *folder == "node_modules");
    (is_npms || cfg!(windows) && is_scoops).then_some(running)
}

/// Brings the lasting copy up to date after an upgrade of the package. An older package leaves it alone.
pub fn refresh() {
    let Some((source, places)) = packaged().and_then(|source| Some((source, Places::find().ok()?)))
    else {
        return;
    };
    let copy = places.lasting_copy();
    let numbers = |version: &str| {
        Vec::from_iter(
            version
                .split(['.', '-'])
                .map_while(|part| part.parse::<u32>().ok()),
        )
    };
    if version_of(&copy).is_some_and(|theirs| numbers(&theirs) < numbers(app::VERSION)) {
        // An agent's sandbox may refuse. Then `doctor` says so, and the next command tries again.
        let _ = replace(&copy, &source);
    }
}

pub fn has_same_bytes(copy: &Path, source: &Path) -> bool {
    std::fs::read(copy).is_ok_and(|bytes| std::fs::read(source).is_ok_and(|wanted| bytes == wanted))
}

/// A hook that fires meanwhile finds a whole binary, and one that is running goes on. It is no `Draft`,
/// which is still open when it takes its place, and Linux will not run a file that is open for writing.
pub fn replace(copy: &Path, source: &Path) -> io::Result<()> {
    let folder = copy.parent().unwrap_or(copy);
    let spare = || {
        tempfile::Builder::new()
            .prefix(SPARE_PREFIX)
            .tempfile_in(folder)
    };
    std::fs::create_dir_all(folder)?;
    remove_spares(copy);
    let draft = spare()?.into_temp_path();
    std::fs::copy(source, &draft)?;
    if !cfg!(windows) || !copy.exists() {
        return Ok(draft.persist(copy)?);
    }
    // Windows will not replace a program that is running, but it lets it be renamed.
    let old = spare()?.into_temp_path();
    std::fs::rename(copy, &old)?;
    draft.persist(copy).map_err(|refusal| {
        let _ = std::fs::rename(&old, copy);
        refusal.error
    })
}

pub fn remove(copy: &Path) -> io::Result<()> {
    remove_spares(copy);
    std::fs::remove_file(copy)
}

/// What a kill left, and old binaries that were still running when they were replaced.
fn remove_spares(copy: &Path) {
    let entries = std::fs::read_dir(copy.parent().unwrap_or(copy));
    for entry in entries.into_iter().flatten().flatten() {
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(SPARE_PREFIX)
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

fn ask(program: &Path, flag: &str) -> Option<String> {
    let mut command = Command::new(program);
    // It may be the TypeScript Relay, where any command can edit the agents' settings.
    command.arg(flag).env("RELAY_SKIP_HOOK_INSTALL", "1");
    let output = command.stdin(Stdio::null()).output().ok()?;
    let answer = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| answer.trim().to_owned())
}

pub fn version_of(program: &Path) -> Option<String> {
    ask(program, "--version")
}

/// The binary that `relay` on PATH stands for. What is there may only be a package manager's launcher.
pub fn on_path(own: &Program) -> Option<PathBuf> {
    let found = which::which("relay").ok()?;
    if is_same_file(&found, &own.executable) {
        return Some(own.executable.clone());
    }
    let behind = ask(&found, LOCATE).map(PathBuf::from);
    Some(behind.filter(|path| path.is_absolute()).unwrap_or(found))
}

/// Answers the question of [`on_path`].
pub fn locate_if_asked() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != LOCATE {
        return None;
    }
    let program = Program::current(None);
    Some(program.map_or(ExitCode::FAILURE, |program| {
        println!("{}", program.executable.display());
        ExitCode::SUCCESS
    }))
}
