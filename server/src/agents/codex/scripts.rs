//! The tools that Codex calls from JavaScript. Some versions keep only the script, where the
//! arguments are as a rule a literal, and whatever it printed.

use serde_json::{Value, json};

use super::transcripts::COMMAND;
use crate::facts::reading::{Reading, between};
use crate::facts::{Fact, commands, tools};
use crate::text::json::Json;

/// The name under which a script waits, with its command and the ID of that command's process.
pub(super) const SCRIPT: &str = "script";
const MAX_LITERAL_BYTES: usize = 20_000;

pub(super) fn read_call(id: &str, script: &str, reading: &mut Reading) {
    if let Some(plan) = arguments(script, "tools.update_plan(") {
        reading.extend(tools::todos(&plan));
    }
    let is_only_call = script.matches("tools.exec_command(").count() == 1;
    if let Some(call) = arguments(script, "tools.exec_command(").filter(|_| is_only_call) {
        if call["cmd"].as_str().is_some_and(commands::matters) {
            reading.open_call(id, SCRIPT, json!([call["cmd"], null]));
        }
    } else if let Some(call) = arguments(script, "tools.write_stdin(") {
        let process = call["session_id"].to_string();
        if let Some(running) = reading.close_call(&process) {
            reading.open_call(id, SCRIPT, json!([running.input, process]));
        }
    }
}

/// A script that outlasts its call goes on in a cell, which `wait` asks after.
pub(super) fn read_wait(id: &str, input: &str, reading: &mut Reading) {
    if let Some(script) = reading.close_call(&cell(Json(input).get("cell_id").word())) {
        reading.open_call(id, SCRIPT, script.input);
    }
}

fn cell(id: &str) -> String {
    format!("cell {id}")
}

fn arguments(script: &str, call: &str) -> Option<Value> {
    let (_, rest) = script.rsplit_once(call)?;
    let ends = rest
        .match_indices(')')
        .map(|(end, _)| rest[..end].trim_end());
    ends.filter(|literal| literal.ends_with('}') && literal.len() < MAX_LITERAL_BYTES)
        .take(4)
        .find_map(|literal| jsonc_parser::parse_to_serde_value(literal, &Default::default()).ok())
}

pub(super) fn read_output(call: &Value, header: &str, printed: &str, reading: &mut Reading) {
    if let Some(id) = between(header, "running with cell ID ", "\n") {
        return reading.open_call(&cell(id), SCRIPT, call.clone());
    }
    let command = call[0].as_str().unwrap_or_default().to_owned();
    let [code, process, output] = Json(printed.trim()).pick(["exit_code", "session_id", "output"]);
    let output = || output.text().unwrap_or_else(|| printed.to_owned());
    if let Some(code) = code.number().or_else(|| labelled(printed, "exit")) {
        return reading.command_ended(command, code, output);
    }
    let process = process.number().or_else(|| labelled(printed, "session"));
    let process = process
        .map(|id| id.to_string())
        .or(call[1].as_str().map(str::to_owned));
    if let Some(process) = &process {
        reading.open_call(process, COMMAND, command.as_str().into());
    }
    reading.note_commits(&command, output);
    // With no exit code, nothing shows that a check has passed.
    let unfailed = || match commands::is_check(&command) {
        true => Fact::CommandUnclear(command.clone()),
        false => Fact::CommandPassed(command.clone()),
    };
    reading.push(Fact::of_output(command.clone(), output).unwrap_or_else(unfailed));
}

/// A number that the script printed on its last lines, as in `exit: 1` or `SESSION_ID=7`.
fn labelled(printed: &str, label: &str) -> Option<i64> {
    printed.trim_end().lines().rev().take(2).find_map(|line| {
        let (name, number) = line.split_once(['=', ':'])?;
        let name = name.trim().to_lowercase();
        let is_meant = matches!(
            name.strip_prefix(label)?.trim_start_matches(['_', ' ']),
            "" | "id" | "code"
        );
        number.trim().parse().ok().filter(|_| is_meant)
    })
}
