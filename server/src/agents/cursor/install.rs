use super::Cursor;
use super::hooks::SHELL_TOOL;
use crate::agents::install::{
    Connection, HookEvent, HookList, Install, McpList, Setup, WindowsCommand,
};

const EVENTS: &[HookEvent] = &[
    HookEvent::on("sessionStart", 10),
    HookEvent::on("beforeSubmitPrompt", 10),
    HookEvent::on("afterFileEdit", 10),
    // The first has a command's output, and the other two say how it ended.
    HookEvent::on("afterShellExecution", 10),
    HookEvent::on_tools("postToolUse", SHELL_TOOL, 10),
    HookEvent::on_tools("postToolUseFailure", SHELL_TOOL, 10),
    HookEvent::on("afterAgentResponse", 10),
    HookEvent::on("stop", 10),
    HookEvent::on("preCompact", 10),
    HookEvent::on_end("sessionEnd", 10),
];

const HOOKS: HookList = HookList {
    is_flat: true,
    appends_input: true,
    windows: WindowsCommand::Bare,
    ..HookList::new("hooks.json", EVENTS)
};

static SETUP: Setup = Setup {
    distinct_program: Some("cursor-agent"),
    ..Setup::new(
        Connection::Hooks(HOOKS),
        McpList::new(&["mcp.json"], "mcpServers"),
    )
};

impl Install for Cursor {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
