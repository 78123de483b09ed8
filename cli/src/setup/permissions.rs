//! Relay's rules in an agent's list of what may run without asking.

use app::{AgentKind, text};
use server::agents::install::{AllowList, Permissions};
use toml_edit::{Array, Item, value};

use super::{Edit, json, toml};

fn list_of(agent: AgentKind) -> Edit<&'static AllowList> {
    let name = agent.agent().name;
    match &super::of(agent.agent()).permissions {
        Some(Permissions::List(list)) => Ok(list),
        _ => Err(text!(
            "{name} has no list of rules",
            "{name}에는 규칙 목록이 없습니다"
        )),
    }
}

/// The new text, and the rules that the list lacked.
pub fn add(agent: AgentKind, text: &str) -> Edit<(String, Vec<String>)> {
    let AllowList { file, table, rules } = *list_of(agent)?;
    let mut missing = rules();
    let text = if toml::is_format_of(file) {
        toml::edit(text, |top| {
            let list = toml::table_or_new(top, table)?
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
            let list = json::array_or_new(&json::object_or_new(top, table)?, "allow")?;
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
    let AllowList { file, table, .. } = *list_of(agent)?;
    if toml::is_format_of(file) {
        return toml::edit(text, |top| {
            if let Some(permissions) = top.get_mut(table).and_then(Item::as_table_like_mut)
                && let Some(list) = permissions.get_mut("allow").and_then(Item::as_array_mut)
            {
                list.retain(|rule| !was_added(rule.as_str()));
                if list.is_empty() {
                    permissions.remove("allow");
                }
                toml::prune(top, table);
            }
            Ok(())
        });
    }
    json::edit(text, |top| {
        if let Some(permissions) = json::object(top, table)?
            && let Some(list) = json::array(&permissions, "allow")?
        {
            let ours = list
                .elements()
                .into_iter()
                .filter(|rule| was_added(json::string(rule).as_deref()));
            ours.for_each(|rule| rule.remove());
            json::prune(&permissions, "allow");
            json::prune(top, table);
        }
        Ok(())
    })
}
