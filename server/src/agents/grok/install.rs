use super::Grok;
use crate::agents::install::{
    AllowList, Connection, HookEvent, HookList, Install, Instructions, McpList, Permissions, Setup,
    WindowsCommand, rule_for_each_command,
};

const EVENTS: &[HookEvent] = &[
    HookEvent::on("SessionStart", 10),
    HookEvent::on("UserPromptSubmit", 10),
    // Every tool, because this is the only event whose reply Grok shows to the model.
    HookEvent::on("PostToolUse", 10),
    HookEvent::on("Stop", 10),
    HookEvent::on("StopFailure", 10),
    HookEvent::on("StopCancelled", 10),
    HookEvent::on("PreCompact", 10),
    HookEvent::on_end("SessionEnd", 10),
];

const HOOKS: HookList = HookList {
    windows: WindowsCommand::Wrapper,
    ..HookList::new("hooks/relay.json", EVENTS)
};

const MCP: McpList = McpList::new(&["config.toml"], "mcp_servers");

static SETUP: Setup = Setup {
    permissions: Some(Permissions::List(AllowList {
        file: "config.toml",
        table: "permission",
        rules,
    })),
    // Grok drops what its start and prompt hooks print.
    instructions: Some(Instructions {
        file: "rules/relay-session.md",
        text: include_str!("../../../../skills/grok-rules.md"),
    }),
    is_always_hooked: true,
    ..Setup::new(Connection::Hooks(HOOKS), MCP)
};

fn rules() -> Vec<String> {
    [
        rule_for_each_command("Bash(relay {} *)"),
        // In Grok the rule above needs an argument.
        rule_for_each_command("Bash(relay {})"),
        vec!["MCPTool(relay__*)".to_owned()],
    ]
    .concat()
}

impl Install for Grok {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
