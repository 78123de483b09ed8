//! The environment. An empty variable counts as unset.

use std::path::PathBuf;

use app::{AGENTS, Agent, Result, text};
use server::{DataDir, Store, agents};

pub fn var(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

/// A switch such as `RELAY_NO_TUI=1`.
pub fn is_on(name: &str) -> bool {
    var(name).is_some_and(|value| value == "1")
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir().filter(|home| home.is_absolute())
}

/// `--data-dir`, else `RELAY_DATA_DIR`, else `.relay` in the home folder.
pub fn data_dir(flag: Option<&str>) -> Result<DataDir> {
    if let Some(value) = flag {
        return DataDir::new("--data-dir", value);
    }
    // Here an empty value is an error: falling back would quietly use the wrong store.
    if let Some(value) = std::env::var_os("RELAY_DATA_DIR") {
        return DataDir::new("RELAY_DATA_DIR", &value.to_string_lossy());
    }
    let home = home().ok_or_else(|| {
        app::Error::invalid(text!(
            "There is no home folder; give --data-dir",
            "홈 폴더가 없습니다. --data-dir를 지정하세요"
        ))
    })?;
    DataDir::new("~/.relay", &home.join(".relay").to_string_lossy())
}

/// The store's folder, if a command would not find it unaided.
pub fn unusual_data_dir(store: &Store) -> Option<&str> {
    let is_default = data_dir(None).is_ok_and(|default| default == *store.dir());
    (!is_default).then(|| store.dir().normalized())
}

/// The agents whose ID variable is set, with its value. Variables are inherited, so with several
/// there is no telling which agent is the caller.
pub fn agent_sessions() -> Vec<(&'static Agent, String)> {
    AGENTS
        .iter()
        .filter_map(|agent| {
            let id = var(agent.id_variable)?;
            let recorded = agents::of(agent.kind).recorded_id_variable().and_then(var);
            Some((agent, recorded.unwrap_or(id)))
        })
        .collect()
}
