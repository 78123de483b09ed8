//! Connecting agents, checking them and leaving.

mod copies;
mod doctor;
mod hooks;
mod install;
#[cfg(unix)]
mod upgrade;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{RELAY, Run, Sandbox};

const CLAUDE: &str = ".claude/settings.json";
const CODEX: &str = ".codex/hooks.json";

fn read(sandbox: &Sandbox, file: &str) -> String {
    std::fs::read_to_string(sandbox.home.join(file)).unwrap()
}

fn settings(sandbox: &Sandbox, file: &str) -> Value {
    jsonc_parser::parse_to_serde_value(
        read(sandbox, file).trim_start_matches('\u{feff}'),
        &server::text::jsonc::options(),
    )
    .unwrap()
}

fn statuses(changes: &Value) -> Vec<&str> {
    changes
        .as_array()
        .unwrap()
        .iter()
        .map(|change| change["status"].as_str().unwrap())
        .collect()
}

/// Every file and folder of the home, but for Relay's own.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Option<String>> {
    let paths = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let entries = |path: PathBuf| {
        tree(&path)
            .into_iter()
            .chain([(path.clone(), std::fs::read_to_string(&path).ok())])
    };
    paths
        .filter(|path| !path.ends_with(".relay"))
        .flat_map(entries)
        .collect()
}

/// With a copy of the binary in a folder of this name, since on Windows wrappers go beside it, and
/// with no agent on `PATH`.
fn installed_in(folder: &str) -> Sandbox {
    let mut sandbox = Sandbox::new();
    let binary = sandbox
        .root
        .join(folder)
        .join(format!("relay{}", std::env::consts::EXE_SUFFIX));
    std::fs::create_dir_all(binary.parent().unwrap()).unwrap();
    // Unix will not run a copy that another test's child has inherited open, and Windows will not
    // delete a link to a program that another test is running.
    if cfg!(windows) {
        std::fs::copy(RELAY, &binary).unwrap();
    } else if std::fs::hard_link(RELAY, &binary).is_err() {
        assert_eq!(
            Run::of(sandbox.program("cp").arg(RELAY).arg(&binary)).status,
            0
        );
    }
    (sandbox.path, sandbox.binary) = (sandbox.root.join(folder).into(), binary);
    sandbox
}

fn installed() -> Sandbox {
    installed_in("bin")
}
