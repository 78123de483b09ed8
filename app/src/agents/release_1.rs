//! The hooks that release 1 installed, by which an upgrade tells its entries from the user's own.
//! Never edit these: what is installed today is in each agent's `install.rs`.

use super::HookEvent;

pub const CLAUDE: &[HookEvent] = &[
    HookEvent::on("SessionStart", 10),
    HookEvent::on("UserPromptSubmit", 10),
    HookEvent::on_tools(
        "PostToolUse",
        "Edit|Write|MultiEdit|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate",
        10,
    ),
    HookEvent::on_tools("PostToolUseFailure", "Bash|PowerShell", 10),
    HookEvent::on("Stop", 10),
    HookEvent::on("StopFailure", 10),
    HookEvent::on("PreCompact", 10),
    HookEvent::on_end("SessionEnd", 10),
];

pub const GROK: &[HookEvent] = &[
    HookEvent::on("SessionStart", 10),
    HookEvent::on("UserPromptSubmit", 10),
    HookEvent::on("PostToolUse", 10),
    HookEvent::on("Stop", 10),
    HookEvent::on("StopFailure", 10),
    HookEvent::on("StopCancelled", 10),
    HookEvent::on("PreCompact", 10),
    HookEvent::on_end("SessionEnd", 10),
];

pub const CODEX: &[HookEvent] = &[
    HookEvent::on("SessionStart", 10),
    HookEvent::on("UserPromptSubmit", 10),
    HookEvent::on_tools("PostToolUse", "apply_patch", 10),
    HookEvent::on("Stop", 10),
    HookEvent::on("PreCompact", 10),
    HookEvent::on("Interrupt", 3),
    HookEvent::on_end("SessionEnd", 3),
];

pub const GEMINI: &[HookEvent] = &[
    HookEvent::on("SessionStart", 10_000),
    HookEvent::on("BeforeAgent", 10_000),
    HookEvent::on_tools(
        "AfterTool",
        "^(replace|write_file|write_todos|run_shell_command)$",
        10_000,
    ),
    HookEvent::on("AfterAgent", 10_000),
    HookEvent::on("PreCompress", 10_000),
    HookEvent::on_end("SessionEnd", 10_000),
];

pub const CURSOR: &[HookEvent] = &[
    HookEvent::on("sessionStart", 10),
    HookEvent::on("beforeSubmitPrompt", 10),
    HookEvent::on("afterFileEdit", 10),
    HookEvent::on("afterAgentResponse", 10),
    HookEvent::on("stop", 10),
    HookEvent::on("preCompact", 10),
    HookEvent::on_end("sessionEnd", 10),
];
