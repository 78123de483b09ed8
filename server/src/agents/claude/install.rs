use super::Claude;
use crate::agents::install::{
    AllowList, Connection, HookEvent, HookList, Install, McpList, Permissions, Setup,
    rule_for_each_command,
};

const EVENTS: &[HookEvent] = &[
    HookEvent::on("SessionStart", 10),
    HookEvent::on("UserPromptSubmit", 10),
    HookEvent::on_tools(
        "PostToolUse",
        "Edit|Write|MultiEdit|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate|ExitPlanMode|AskUserQuestion",
        10,
    ).formerly("Edit|Write|MultiEdit|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate"),
    // The transcript has this too, but is written late, so a kill can lose it.
    HookEvent::on_tools("PostToolUseFailure", "Bash|PowerShell", 10),
    HookEvent::on("Stop", 10),
    HookEvent::on("StopFailure", 10),
    HookEvent::on("PreCompact", 10),
    HookEvent::on_end("SessionEnd", 10),
];

const HOOKS: HookList = HookList {
    off_switch: Some("disableAllHooks"),
    ..HookList::new("settings.json", EVENTS)
};

const MCP: McpList = McpList {
    is_in_home: true,
    ..McpList::new(&[".claude.json"], "mcpServers")
};

static SETUP: Setup = Setup {
    permissions: Some(Permissions::List(AllowList {
        file: "settings.json",
        table: "permissions",
        rules,
    })),
    has_own_skills: true,
    status_line: Some("settings.json"),
    is_always_hooked: true,
    ..Setup::new(Connection::Hooks(HOOKS), MCP)
};

fn rules() -> Vec<String> {
    [
        rule_for_each_command("Bash(relay {} *)"),
        rule_for_each_command("PowerShell(relay {} *)"),
        vec!["mcp__relay".to_owned()],
    ]
    .concat()
}

impl Install for Claude {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
