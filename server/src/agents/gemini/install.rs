use app::api::to_json;

use super::Gemini;
use crate::agents::install::{
    Connection, HookEvent, HookList, Install, McpList, Permissions, Setup, rule_for_each_command,
};

/// Gemini CLI counts in milliseconds.
const TIMEOUT: u32 = 10_000;

const EVENTS: &[HookEvent] = &[
    HookEvent::on("SessionStart", TIMEOUT),
    HookEvent::on("BeforeAgent", TIMEOUT),
    HookEvent::on_tools(
        "AfterTool",
        "^(replace|write_file|write_todos|run_shell_command)$",
        TIMEOUT,
    ),
    HookEvent::on("AfterAgent", TIMEOUT),
    HookEvent::on("PreCompress", TIMEOUT),
    HookEvent::on_end("SessionEnd", TIMEOUT),
];

static SETUP: Setup = Setup {
    permissions: Some(Permissions::OwnFile {
        file: "policies/relay.toml",
        text: policy,
    }),
    ..Setup::new(
        Connection::Hooks(HookList::new("settings.json", EVENTS)),
        McpList::new(&["settings.json"], "mcpServers"),
    )
};

fn policy() -> String {
    let prefixes = to_json(&rule_for_each_command("relay {}"));
    let allow = "decision = \"allow\"\npriority = 100";
    format!(
        "# Added by `relay install --allow`.\n[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = {prefixes}\n{allow}\n\n[[rule]]\nmcpName = \"relay\"\ntoolName = \"*\"\n{allow}\n"
    )
}

impl Install for Gemini {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
