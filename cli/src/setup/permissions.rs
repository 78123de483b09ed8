//! The rules that let an agent read sessions and leave notes without asking. Nothing that deletes,
//! installs, writes a file or starts another agent is among them.

use app::api::to_json;
use app::{AgentKind, text};
use toml_edit::{Array, Item, value};

use super::{Edit, json, toml};

const COMMANDS: [&str; 9] = [
    "list", "search", "show", "latest", "chain", "handoff", "record", "update", "continue",
];

pub fn codex_file() -> String {
    let commands = to_json(&COMMANDS);
    format!(
        "# Added by `relay install --allow`.\nprefix_rule(pattern=[\"relay\", {commands}], decision=\"allow\")\n"
    )
}

pub fn gemini_file() -> String {
    let prefixes = to_json(&COMMANDS.map(|command| format!("relay {command}")));
    let allow = "decision = \"allow\"\npriority = 100";
    format!(
        "# Added by `relay install --allow`.\n[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = {prefixes}\n{allow}\n\n[[rule]]\nmcpName = \"relay\"\ntoolName = \"*\"\n{allow}\n"
    )
}

/// For Claude Code and Grok, which keep rules in a list among their other settings.
fn rules(agent: AgentKind) -> Vec<String> {
    let mcp = if agent == AgentKind::Grok {
        "MCPTool(relay__*)"
    } else {
        "mcp__relay"
    };
    let shell = COMMANDS
        .iter()
        .map(|command| format!("Bash(relay {command} *)"));
    shell.chain([mcp.to_owned()]).collect()
}

/// The new text, and the rules that the list lacked.
pub fn add(agent: AgentKind, text: &str) -> Edit<(String, Vec<String>)> {
    let mut missing = rules(agent);
    let text = if agent == AgentKind::Grok {
        toml::edit(text, |top| {
            let list = toml::table_or_new(top, "permission")?
                .entry("allow")
                .or_insert(value(Array::new()));
            let list = list.as_array_mut().ok_or_else(|| {
                text!("\"allow\" is not a list", "\"allow\" 값이 배열이 아닙니다")
            })?;
            missing.retain(|rule| !list.iter().any(|known| known.as_str() == Some(rule)));
            missing.iter().for_each(|rule| list.push(rule));
            Ok(())
        })?
    } else {
        json::edit(text, |top| {
            let list = json::array_or_new(&json::object_or_new(top, "permissions")?, "allow")?;
            missing.retain(|rule| {
                !list
                    .elements()
                    .iter()
                    .any(|known| json::string(known).as_ref() == Some(rule))
            });
            if list.elements().is_empty() {
                list.ensure_multiline();
            }
            missing
                .iter()
                .for_each(|rule| drop(list.append(rule.as_str().into())));
            Ok(())
        })?
    };
    Ok((text, missing))
}

pub fn remove(agent: AgentKind, text: &str, added: &[String]) -> Edit<String> {
    let was_added = |rule: Option<&str>| added.iter().any(|ours| Some(ours.as_str()) == rule);
    if agent == AgentKind::Grok {
        return toml::edit(text, |top| {
            if let Some(table) = top.get_mut("permission").and_then(Item::as_table_like_mut)
                && let Some(list) = table.get_mut("allow").and_then(Item::as_array_mut)
            {
                list.retain(|rule| !was_added(rule.as_str()));
                if list.is_empty() {
                    table.remove("allow");
                }
                toml::prune(top, "permission");
            }
            Ok(())
        });
    }
    json::edit(text, |top| {
        if let Some(permissions) = json::object(top, "permissions")?
            && let Some(list) = json::array(&permissions, "allow")?
        {
            let ours = list
                .elements()
                .into_iter()
                .filter(|rule| was_added(json::string(rule).as_deref()));
            ours.for_each(|rule| rule.remove());
            json::prune(&permissions, "allow");
            json::prune(top, "permissions");
        }
        Ok(())
    })
}
