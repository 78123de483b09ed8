use app::api::to_json;

use super::Codex;
use crate::agents::install::{
    ALLOWED_COMMANDS, Connection, Field, HookEvent, HookList, Install, McpList, Permissions,
    Review, Setup, WindowsCommand,
};

/// Changing any value here, or a status message, makes every user review that hook again.
const EVENTS: &[HookEvent] = &[
    HookEvent::on("SessionStart", 10),
    HookEvent::on("UserPromptSubmit", 10),
    HookEvent::on_tools("PostToolUse", "apply_patch", 10),
    HookEvent::on("Stop", 10),
    HookEvent::on("PreCompact", 10),
    // Codex allows these two at most 3 s.
    HookEvent::on("Interrupt", 3),
    HookEvent::on_end("SessionEnd", 3),
];

const HOOKS: HookList = HookList {
    windows: WindowsCommand::Wrapper,
    more_fields: |event| match event.ends {
        true => &[("statusMessage", "Relay session end")],
        false => &[("statusMessage", "Relay session record")],
    },
    // A Codex started without `CODEX_HOME` reads the usual one.
    also_in_usual_folder: true,
    review: Some(Review {
        command: "/hooks",
        file: "config.toml",
        table: &["hooks", "state"],
        hook_file_in,
        proof: "trusted_hash",
        switch: "enabled",
    }),
    ..HookList::new("hooks.json", EVENTS)
};

const MCP: McpList = McpList {
    // Codex gives a server no variable that it is not told to.
    more_fields: &[("env_vars", Field::List(&["RELAY_DATA_DIR", "RELAY_LANG"]))],
    ..McpList::new(&["config.toml"], "mcp_servers")
};

static SETUP: Setup = Setup {
    permissions: Some(Permissions::OwnFile {
        file: "rules/relay.rules",
        text: rules,
    }),
    is_always_hooked: true,
    ..Setup::new(Connection::Hooks(HOOKS), MCP)
};

/// An approval's key is `<hooks.json>:<event in snake case>:<group>:<hook>`.
fn hook_file_in<'a>(key: &'a str, event: &str, (group, hook): (usize, usize)) -> Option<&'a str> {
    let (file, approved) = key
        .strip_suffix(&format!(":{group}:{hook}"))?
        .rsplit_once(':')?;
    let is_same_event = approved.replace('_', "").eq_ignore_ascii_case(event);
    is_same_event.then_some(file)
}

fn rules() -> String {
    let commands = to_json(&ALLOWED_COMMANDS);
    format!(
        "# Added by `relay install --allow`.\nprefix_rule(pattern=[\"relay\", {commands}], decision=\"allow\")\n"
    )
}

impl Install for Codex {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
