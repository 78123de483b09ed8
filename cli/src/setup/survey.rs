//! How an agent's settings stand, for `relay doctor`. Nothing here writes.

use std::path::{Path, PathBuf};

use app::{Agent, AgentKind};
use toml_edit::Item;

use super::command_line::{self, Program};
use super::hooks::{Entry, Hooks};
use super::places::Places;
use super::{Edit, file, json, mcp, toml};

pub struct HookSurvey {
    pub missing_events: Vec<&'static str>,
    /// A program that an entry runs and that is not there.
    pub dead_program: Option<String>,
    /// The binaries that the entries do run.
    pub binaries: Vec<PathBuf>,
    /// The events that Codex has no approval for.
    pub untrusted_events: Vec<&'static str>,
    /// Claude Code's `disableAllHooks`.
    pub is_switched_off: bool,
}

pub fn hooks(places: &Places, agent: &'static Agent, program: &Program) -> Edit<HookSurvey> {
    let path = places.file(agent, agent.hook_file);
    let text = file::read(&path)?.unwrap_or_default();
    let entries = Hooks { agent, program }.entries(&text)?;
    let events = agent.hook_events.iter().map(|event| event.name);
    let programs = entries.iter().map(|entry| &entry.program);
    let mut binaries: Vec<PathBuf> = programs
        .clone()
        .filter_map(|program| command_line::live_binary(program))
        .collect();
    binaries.dedup();
    Ok(HookSurvey {
        missing_events: events
            .filter(|name| entries.iter().all(|entry| entry.event.name != *name))
            .collect(),
        dead_program: programs
            .into_iter()
            .find(|program| command_line::live_binary(program).is_none())
            .cloned(),
        binaries,
        untrusted_events: match agent.kind {
            AgentKind::Codex => untrusted(&places.file(agent, "config.toml"), &path, &entries),
            _ => Vec::new(),
        },
        is_switched_off: json::inspect(&text, |top| {
            let switch = top
                .get("disableAllHooks")
                .and_then(|key| key.value()?.as_boolean_lit());
            Ok(switch.is_some_and(|switch| switch.value()))
        })?,
    })
}

/// Codex keys an approval `<hooks.json>:<event>:<group>:<hook>`. Its hash is Codex's own affair, so
/// an approval that has gone stale still counts here.
fn untrusted(config: &Path, hook_file: &Path, entries: &[Entry]) -> Vec<&'static str> {
    let config = file::read(config)
        .ok()
        .flatten()
        .and_then(|text| toml::parse(&text).ok())
        .unwrap_or_default();
    let states = config
        .get("hooks")
        .and_then(|hooks| hooks.get("state"))
        .and_then(Item::as_table_like);
    let approves = |entry: &Entry, key: &str, state: &Item| {
        let (group, hook) = entry.position;
        let subject = key
            .strip_suffix(&format!(":{group}:{hook}"))
            .and_then(|rest| rest.rsplit_once(':'));
        subject.is_some_and(|(file, event)| {
            event
                .replace('_', "")
                .eq_ignore_ascii_case(entry.event.name)
                && command_line::is_same_file(Path::new(file), hook_file)
        }) && state.get("trusted_hash").is_some()
            && state.get("enabled").and_then(Item::as_bool) != Some(false)
    };
    let is_trusted = |entry: &Entry| {
        states.is_some_and(|states| {
            states
                .iter()
                .any(|(key, state)| approves(entry, key, state))
        })
    };
    entries
        .iter()
        .filter(|entry| !is_trusted(entry))
        .map(|entry| entry.event.name)
        .collect()
}

/// The program of the MCP server named `relay`.
pub fn mcp_program(places: &Places, agent: &Agent) -> Edit<Option<String>> {
    mcp::registered(
        agent.kind,
        &file::read(&places.mcp_file(agent))?.unwrap_or_default(),
    )
}
