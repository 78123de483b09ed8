//! The status line through which an agent tells its quota. Only its `command` is changed, and the
//! user's own stays inside that, word for word.

use std::path::Path;

use app::{Agent, text};

use super::{Edit, command_line, json};
use crate::env;

const KEY: &str = "statusLine";
/// The dot keeps the input's last line breaks.
const OPENING: &str = "relay_input=$(cat; echo .); printf %s \"${relay_input%.}\" | ";
const MIDDLE: &str = " >/dev/null 2>&1; printf %s \"${relay_input%.}\" | { :\n";
const CLOSING: &str = "\n}";
const GUARD: &str = "; exit 0";

fn arguments(agent: &Agent) -> String {
    format!(" hook {} --quota", agent.alias)
}

/// For a command that Relay wrote: the user's own within it, or nothing.
fn users_own<'a>(command: &'a str, agent: &Agent) -> Option<&'a str> {
    let wrapped = || {
        command
            .strip_prefix(OPENING)?
            .split_once(MIDDLE)?
            .1
            .strip_suffix(CLOSING)
    };
    wrapped().or(command.ends_with(&(arguments(agent) + GUARD)).then_some(""))
}

pub fn is_in(agent: &Agent, text: &str) -> bool {
    let command = json::inspect(text, |top| {
        Ok(json::object(top, KEY)?.and_then(|it| json::string_at(&it, "command")))
    });
    command
        .ok()
        .flatten()
        .is_some_and(|command| users_own(&command, agent).is_some())
}

pub fn add(agent: &Agent, text: &str, program: &Path) -> Edit<String> {
    let relay = command_line::word(&program.to_string_lossy()) + &arguments(agent);
    json::edit(text, |top| {
        let Some(line) = json::object(top, KEY)? else {
            top.append(
                KEY,
                json::new_object([
                    ("type", "command".into()),
                    ("command", (relay + GUARD).into()),
                ]),
            );
            return Ok(());
        };
        let Some(present) = json::string_at(&line, "command").filter(|it| !it.trim().is_empty())
        else {
            return Err(text!(
                "its \"statusLine\" has no command",
                "\"statusLine\"에 command가 없습니다"
            ));
        };
        let has_sh = !cfg!(windows)
            || env::var("CLAUDE_CODE_GIT_BASH_PATH").is_some()
            || which::which("git").is_ok();
        let command = match users_own(&present, agent).unwrap_or(&present) {
            "" => relay + GUARD,
            own if has_sh => format!("{OPENING}{relay}{MIDDLE}{own}{CLOSING}"),
            _ => {
                return Err(text!(
                    "without Git for Windows, your own status line cannot be passed through unchanged",
                    "Git for Windows가 없으면 지금 쓰는 상태 표시줄을 그대로 유지할 수 없습니다"
                ));
            }
        };
        if let Some(property) = json::property(&line, "command")?.filter(|_| command != present) {
            property.set_value(command.into());
        }
        Ok(())
    })
}

/// A command that has been replaced since is no longer Relay's, and stays.
pub fn remove(agent: &Agent, text: &str) -> Edit<String> {
    json::edit(text, |top| {
        let Some(line) = top.object_value(KEY) else {
            return Ok(());
        };
        let present = json::string_at(&line, "command").unwrap_or_default();
        match (
            users_own(&present, agent),
            line.get("command"),
            top.get(KEY),
        ) {
            (Some(""), _, Some(whole)) => whole.remove(),
            (Some(own), Some(command), _) => command.set_value(own.into()),
            _ => {}
        }
        Ok(())
    })
}
