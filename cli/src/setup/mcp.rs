//! Relay's entry in an agent's list of MCP servers.

use std::path::Path;

use app::{AgentKind, text};
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject};
use server::agents::install::{Field, McpList};
use toml_edit::{Array, Item, Table, value};

use super::{Edit, json, toml};

const NAME: &str = "relay";
const ARGUMENT: &str = "mcp";

fn list_of(agent: AgentKind) -> &'static McpList {
    &super::of(agent.agent()).mcp
}

fn program_node(server: &CstObject, list: &McpList) -> Option<CstNode> {
    let command = server.get("command")?.value()?;
    match list.command_is_list {
        true => command.as_array()?.elements().into_iter().next(),
        false => Some(command),
    }
}

/// The program of the server named `relay`; empty if it has none.
pub fn registered(agent: AgentKind, text: &str) -> Edit<Option<String>> {
    let list = list_of(agent);
    if toml::is_format_of(list.files[0]) {
        let document = toml::parse(text)?;
        let server = document
            .get(list.table)
            .and_then(|servers| servers.get(NAME));
        return Ok(server.map(|server| {
            server
                .get("command")
                .and_then(Item::as_str)
                .unwrap_or("")
                .to_owned()
        }));
    }
    json::inspect(text, |top| {
        let Some(servers) = json::object(top, list.table)? else {
            return Ok(None);
        };
        let program = |server: CstObject| json::string(&program_node(&server, list)?);
        Ok(json::object(&servers, NAME)?.map(|server| program(server).unwrap_or_default()))
    })
}

fn is_relay(program: &str, executable: &Path) -> bool {
    let program = Path::new(program);
    program == executable
        || program
            .file_stem()
            .is_some_and(|name| name.eq_ignore_ascii_case(NAME))
}

/// `is_ours` says that Relay made the entry. One that the user made stays as it is.
pub fn add(agent: AgentKind, text: &str, executable: &Path, is_ours: bool) -> Edit<String> {
    let program = executable.to_string_lossy().into_owned();
    match registered(agent, text)? {
        Some(other) if !is_relay(&other, executable) => {
            return Err(text!(
                "another MCP server is already named \"relay\"",
                "\"relay\"라는 이름의 다른 MCP 서버가 이미 있습니다"
            ));
        }
        Some(same) if same == program || !is_ours => return Ok(text.to_owned()),
        _ => {}
    }
    let list = list_of(agent);
    match toml::is_format_of(list.files[0]) {
        true => add_in_toml(list, text, &program),
        false => add_in_json(list, text, &program),
    }
}

fn add_in_toml(list: &McpList, text: &str, program: &str) -> Edit<String> {
    toml::edit(text, |top| {
        let servers = toml::table_or_new(top, list.table)?;
        if let Some(server) = servers.get_mut(NAME) {
            server["command"] = value(program);
            return Ok(());
        }
        let mut server = Table::new();
        server["command"] = value(program);
        server["args"] = value(Array::from_iter([ARGUMENT]));
        for (name, field) in list.more_fields {
            server[name] = match *field {
                Field::Text(text) => value(text),
                Field::List(items) => value(Array::from_iter(items.iter().copied())),
            };
        }
        servers.insert(NAME, Item::Table(server));
        Ok(())
    })
}

fn add_in_json(list: &McpList, text: &str, program: &str) -> Edit<String> {
    json::edit(text, |top| {
        let servers = json::object_or_new(top, list.table)?;
        if let Some(server) = servers.object_value(NAME) {
            if let Some(old) = program_node(&server, list).and_then(|node| node.as_string_lit()) {
                old.replace_with(program.into());
            }
            return Ok(());
        }
        let mut fields: Vec<(&str, CstInputValue)> = match list.command_is_list {
            true => vec![("command", vec![program, ARGUMENT].into())],
            false => vec![("command", program.into()), ("args", vec![ARGUMENT].into())],
        };
        fields.extend(list.more_fields.iter().map(|(name, field)| match *field {
            Field::Text(text) => (*name, text.into()),
            Field::List(items) => (*name, items.to_vec().into()),
        }));
        servers.append(NAME, json::new_object(fields));
        Ok(())
    })
}

pub fn remove(agent: AgentKind, text: &str, executable: &Path) -> Edit<String> {
    if !registered(agent, text)?.is_some_and(|program| is_relay(&program, executable)) {
        return Ok(text.to_owned());
    }
    let list = list_of(agent);
    if toml::is_format_of(list.files[0]) {
        return toml::edit(text, |top| {
            toml::table_or_new(top, list.table)?.remove(NAME);
            toml::prune(top, list.table);
            Ok(())
        });
    }
    json::edit(text, |top| {
        if let Some(server) = json::object_or_new(top, list.table)?.get(NAME) {
            server.remove();
        }
        json::prune(top, list.table);
        Ok(())
    })
}
