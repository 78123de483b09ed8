use super::Kimi;
use crate::agents::install::{
    Connection, HookEvent, HookList, Install, McpList, Setup, WindowsCommand,
};

/// Not `SessionStart`: its reply is dropped, and it also comes for a fork that nobody has opened.
const EVENTS: &[HookEvent] = &[
    HookEvent::on("UserPromptSubmit", 10),
    HookEvent::on_tools("PostToolUse", "^(Write|Edit|Bash)$", 10),
    HookEvent::on("Stop", 10),
    HookEvent::on("StopFailure", 10),
    HookEvent::on("Interrupt", 10),
    HookEvent::on("PostCompact", 10),
    HookEvent::on_end("SessionEnd", 10),
];

const HOOKS: HookList = HookList {
    windows: WindowsCommand::Wrapper,
    ..HookList::new("config.toml", EVENTS)
};

static SETUP: Setup = Setup::new(
    Connection::Hooks(HOOKS),
    McpList::new(&["mcp.json"], "mcpServers"),
);

impl Install for Kimi {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
