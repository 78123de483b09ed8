//! How an agent's settings stand, for `relay doctor`. Nothing here writes.

use std::path::{Path, PathBuf};

use app::Agent;
use jsonc_parser::cst::CstObject;
use server::agents::install::{Connection, Review};
use toml_edit::Item;

use super::command_line::{self, Program};
use super::hooks::{Entry, Hooks};
use super::places::Places;
use super::{Edit, file, json, ledger, mcp, toml};

#[derive(Default)]
pub struct HookSurvey {
    /// The programs that Relay's entries or plugin run. None, if it is not installed.
    pub programs: Vec<String>,
    pub missing_events: Vec<&'static str>,
    /// The events that the user has yet to approve.
    pub untrusted_events: Vec<&'static str>,
    /// The key that has switched every hook off.
    pub switched_off_by: Option<&'static str>,
    /// Whether this Relay would have written something else.
    pub is_outdated: bool,
    /// Whether a command is written so that the payload never reaches Relay.
    pub misses_input: bool,
}

impl HookSurvey {
    /// A program that an entry runs and that is not there.
    pub fn dead_program(&self) -> Option<&String> {
        let mut programs = self.programs.iter();
        programs.find(|program| command_line::live_binary(program).is_none())
    }

    /// A binary that an entry runs, other than this one.
    pub fn other_binary(&self, expected: &Path) -> Option<PathBuf> {
        let programs = self.programs.iter();
        programs
            .filter_map(|program| command_line::live_binary(program))
            .find(|binary| !command_line::is_same_file(binary, expected))
    }
}

pub fn hooks(places: &Places, agent: &'static Agent, program: &Program) -> Edit<HookSurvey> {
    let connection = &super::of(agent).connection;
    let path = places.file(agent, connection.file());
    let text = file::read(&path)?.unwrap_or_default();
    let list = match connection {
        Connection::Hooks(list) => list,
        Connection::Plugin(plugin) => {
            let program = plugin.program_in(&text);
            let expected = plugin.text(program.as_deref().unwrap_or(""));
            return Ok(HookSurvey {
                programs: Vec::from_iter(program),
                is_outdated: ledger::fingerprint_of_words(&text)
                    != ledger::fingerprint_of_words(&expected),
                ..HookSurvey::default()
            });
        }
    };
    let hooks = Hooks::of(agent, program)?;
    let entries = hooks.entries(&text)?;
    let events = list.events.iter().map(|event| event.name);
    Ok(HookSurvey {
        programs: entries.iter().map(|entry| entry.program.clone()).collect(),
        missing_events: events
            .filter(|name| entries.iter().all(|entry| entry.event.name != *name))
            .collect(),
        untrusted_events: match &list.review {
            Some(review) => untrusted(review, &places.file(agent, review.file), &path, &entries),
            None => Vec::new(),
        },
        switched_off_by: list.off_switch.filter(|key| {
            let is_on = |top: &CstObject| Some(top.get(key)?.value()?.as_boolean_lit()?.value());
            json::inspect(&text, |top| Ok(is_on(top))) == Ok(Some(true))
        }),
        is_outdated: entries.iter().any(|entry| hooks.has_old_matcher(entry)),
        misses_input: entries
            .iter()
            .any(|entry| hooks.mended_command(entry).is_some()),
    })
}

/// An approval's hash is the agent's own affair, so one that has gone stale still counts here.
fn untrusted(
    review: &Review,
    config: &Path,
    hook_file: &Path,
    entries: &[Entry],
) -> Vec<&'static str> {
    let config = file::read(config)
        .ok()
        .flatten()
        .and_then(|text| toml::parse(&text).ok())
        .unwrap_or_default();
    let mut names = review.table.iter();
    let states = names
        .try_fold(config.as_item(), |table, name| table.get(name))
        .and_then(Item::as_table_like);
    let approves = |entry: &Entry, key: &str, state: &Item| {
        (review.hook_file_in)(key, entry.event.name, entry.position)
            .is_some_and(|file| command_line::is_same_file(Path::new(file), hook_file))
            && state.get(review.proof).is_some()
            && state.get(review.switch).and_then(Item::as_bool) != Some(false)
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
