//! Relay's entry in an agent's list of MCP servers.

use std::path::Path;

use app::{AgentKind, text};
use jsonc_parser::cst::CstInputValue;
use toml_edit::{Array, Item, Table, value};

use super::{Edit, json, toml};

const NAME: &str = "relay";
const JSON_LIST: &str = "mcpServers";
const TOML_LIST: &str = "mcp_servers";

fn uses_toml(agent: AgentKind) -> bool {
    matches!(agent, AgentKind::Codex | AgentKind::Grok)
}

/// The program of the server named `relay`; empty if it has none.
pub fn registered(agent: AgentKind, text: &str) -> Edit<Option<String>> {
    if uses_toml(agent) {
        let document = toml::parse(text)?;
        let server = document
            .get(TOML_LIST)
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
        let Some(servers) = json::object(top, JSON_LIST)? else {
            return Ok(None);
        };
        Ok(json::object(&servers, NAME)?
            .map(|server| json::string_at(&server, "command").unwrap_or_default()))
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
    if uses_toml(agent) {
        return toml::edit(text, |top| {
            let servers = toml::table_or_new(top, TOML_LIST)?;
            if let Some(server) = servers.get_mut(NAME) {
                server["command"] = value(program);
                return Ok(());
            }
            let mut server = Table::new();
            server["command"] = value(program);
            server["args"] = value(Array::from_iter(["mcp"]));
            if agent == AgentKind::Codex {
                // Codex gives a server no variable that it is not told to.
                server["env_vars"] = value(Array::from_iter(["RELAY_DATA_DIR", "RELAY_LANG"]));
            }
            servers.insert(NAME, Item::Table(server));
            Ok(())
        });
    }
    json::edit(text, |top| {
        let servers = json::object_or_new(top, JSON_LIST)?;
        match servers
            .object_value(NAME)
            .and_then(|server| server.get("command"))
        {
            Some(command) => command.set_value(program.into()),
            None => {
                let arguments = CstInputValue::Array(vec!["mcp".into()]);
                servers.append(
                    NAME,
                    json::new_object([("command", program.into()), ("args", arguments)]),
                );
            }
        }
        Ok(())
    })
}

pub fn remove(agent: AgentKind, text: &str, executable: &Path) -> Edit<String> {
    if !registered(agent, text)?.is_some_and(|program| is_relay(&program, executable)) {
        return Ok(text.to_owned());
    }
    if uses_toml(agent) {
        return toml::edit(text, |top| {
            toml::table_or_new(top, TOML_LIST)?.remove(NAME);
            toml::prune(top, TOML_LIST);
            Ok(())
        });
    }
    json::edit(text, |top| {
        if let Some(server) = json::object_or_new(top, JSON_LIST)?.get(NAME) {
            server.remove();
        }
        json::prune(top, JSON_LIST);
        Ok(())
    })
}
