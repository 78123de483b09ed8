use super::Qwen;
use crate::agents::install::{
    AllowList, Connection, HookEvent, HookList, Install, McpList, Permissions, Setup,
    rule_for_each_command,
};

const EVENTS: &[HookEvent] = &[
    HookEvent::on("SessionStart", 10),
    HookEvent::on("UserPromptSubmit", 10),
    HookEvent::on_tools(
        "PostToolUse",
        "^(edit|write_file|todo_write|run_shell_command|exit_plan_mode|ask_user_question)$",
        10,
    ),
    HookEvent::on_tools("PostToolUseFailure", "^run_shell_command$", 10),
    HookEvent::on("Stop", 10),
    HookEvent::on("StopFailure", 10),
    HookEvent::on("PostCompact", 10),
    HookEvent::on_end("SessionEnd", 10),
];

const HOOKS: HookList = HookList {
    // Left to itself it may pick `cmd`, and escapes the quotes in a path so that `cmd` misreads them.
    more_fields: |_| match cfg!(windows) {
        true => &[("shell", "powershell")],
        false => &[],
    },
    off_switch: Some("disableAllHooks"),
    ..HookList::new("settings.json", EVENTS)
};

static SETUP: Setup = Setup {
    permissions: Some(Permissions::List(AllowList {
        file: "settings.json",
        table: "permissions",
        rules,
    })),
    ..Setup::new(
        Connection::Hooks(HOOKS),
        McpList::new(&["settings.json"], "mcpServers"),
    )
};

fn rules() -> Vec<String> {
    let mut rules = rule_for_each_command("Bash(relay {} *)");
    rules.push("mcp__relay".to_owned());
    rules
}

impl Install for Qwen {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
