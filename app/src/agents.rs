//! The table of agents. Adding one is a row here and an adapter for its payloads.

/// Selects the code that is particular to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AgentKind {
    Claude,
    Codex,
    Grok,
    Gemini,
    Cursor,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Agent {
    pub kind: AgentKind,
    /// What the user types: `relay latest claude`.
    pub alias: &'static str,
    pub name: &'static str,
    pub provider: &'static str,
    pub agent: &'static str,
    /// The variable that holds the session ID in the agent's hooks or shell.
    pub id_variable: &'static str,
    pub program: &'static str,
    /// Arguments ahead of the session ID that resume it.
    pub resume_args: &'static [&'static str],
    /// Arguments ahead of a first prompt that open the interactive interface with it.
    pub prompt_args: &'static [&'static str],
    /// The settings folder, under the home folder.
    pub folder: &'static str,
    pub folder_override: FolderOverride,
    /// The file that lists its hooks, under the settings folder.
    pub hook_file: &'static str,
    pub hook_events: &'static [HookEvent],
}

#[derive(Debug, PartialEq, Eq)]
pub enum FolderOverride {
    None,
    /// This variable names the settings folder itself.
    Folder(&'static str),
    /// This variable stands in for the home folder.
    Home(&'static str),
}

#[derive(Debug, PartialEq, Eq)]
pub struct HookEvent {
    pub name: &'static str,
    pub matcher: Option<&'static str>,
    /// In the agent's own unit.
    pub timeout: u32,
    /// Whether the command carries `--end`.
    pub ends: bool,
}

const fn on(name: &'static str, timeout: u32) -> HookEvent {
    HookEvent {
        name,
        matcher: None,
        timeout,
        ends: false,
    }
}

const fn on_tools(name: &'static str, matcher: &'static str, timeout: u32) -> HookEvent {
    HookEvent {
        matcher: Some(matcher),
        ..on(name, timeout)
    }
}

const fn on_end(name: &'static str, timeout: u32) -> HookEvent {
    HookEvent {
        ends: true,
        ..on(name, timeout)
    }
}

/// In the order in which `install-hooks` reports them.
pub static AGENTS: [Agent; 5] = [
    Agent {
        kind: AgentKind::Claude,
        alias: "claude",
        name: "Claude Code",
        provider: "anthropic",
        agent: "claude-code",
        id_variable: "CLAUDE_CODE_SESSION_ID",
        program: "claude",
        resume_args: &["--resume"],
        prompt_args: &[],
        folder: ".claude",
        folder_override: FolderOverride::Folder("CLAUDE_CONFIG_DIR"),
        hook_file: "settings.json",
        hook_events: &[
            on("SessionStart", 10),
            on("UserPromptSubmit", 10),
            on_tools(
                "PostToolUse",
                "Edit|Write|MultiEdit|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate",
                10,
            ),
            // The transcript has this too, but is written late, so a kill can lose it.
            on_tools("PostToolUseFailure", "Bash|PowerShell", 10),
            on("Stop", 10),
            on("StopFailure", 10),
            on("PreCompact", 10),
            on_end("SessionEnd", 10),
        ],
    },
    Agent {
        kind: AgentKind::Grok,
        alias: "grok",
        name: "Grok",
        provider: "xai",
        agent: "grok",
        id_variable: "GROK_SESSION_ID",
        program: "grok",
        resume_args: &["--resume"],
        prompt_args: &[],
        folder: ".grok",
        folder_override: FolderOverride::Folder("GROK_HOME"),
        hook_file: "hooks/relay.json",
        hook_events: &[
            on("SessionStart", 10),
            on("UserPromptSubmit", 10),
            // Every tool, because this is the only event whose reply Grok shows to the model.
            on("PostToolUse", 10),
            on("Stop", 10),
            on("StopFailure", 10),
            on("StopCancelled", 10),
            on("PreCompact", 10),
            on_end("SessionEnd", 10),
        ],
    },
    Agent {
        kind: AgentKind::Codex,
        alias: "codex",
        name: "Codex",
        provider: "openai",
        agent: "codex",
        id_variable: "CODEX_THREAD_ID",
        program: "codex",
        resume_args: &["resume"],
        prompt_args: &[],
        folder: ".codex",
        folder_override: FolderOverride::Folder("CODEX_HOME"),
        hook_file: "hooks.json",
        // Changing any value here makes every user review that hook again.
        hook_events: &[
            on("SessionStart", 10),
            on("UserPromptSubmit", 10),
            on_tools("PostToolUse", "apply_patch", 10),
            on("Stop", 10),
            on("PreCompact", 10),
            // Codex allows these two at most 3 s.
            on("Interrupt", 3),
            on_end("SessionEnd", 3),
        ],
    },
    Agent {
        kind: AgentKind::Gemini,
        alias: "gemini",
        name: "Gemini CLI",
        provider: "google",
        agent: "gemini-cli",
        id_variable: "GEMINI_SESSION_ID",
        program: "gemini",
        resume_args: &["--resume"],
        prompt_args: &["-i"],
        folder: ".gemini",
        folder_override: FolderOverride::Home("GEMINI_CLI_HOME"),
        hook_file: "settings.json",
        // Gemini CLI counts in milliseconds.
        hook_events: &[
            on("SessionStart", 10_000),
            on("BeforeAgent", 10_000),
            on_tools(
                "AfterTool",
                "^(replace|write_file|write_todos|run_shell_command)$",
                10_000,
            ),
            on("AfterAgent", 10_000),
            on("PreCompress", 10_000),
            on_end("SessionEnd", 10_000),
        ],
    },
    Agent {
        kind: AgentKind::Cursor,
        alias: "cursor",
        name: "Cursor",
        provider: "cursor",
        agent: "cursor-agent",
        id_variable: "CURSOR_CONVERSATION_ID",
        program: "agent",
        resume_args: &["--resume"],
        prompt_args: &[],
        folder: ".cursor",
        folder_override: FolderOverride::None,
        hook_file: "hooks.json",
        hook_events: &[
            on("sessionStart", 10),
            on("beforeSubmitPrompt", 10),
            on("afterFileEdit", 10),
            on("afterAgentResponse", 10),
            on("stop", 10),
            on("preCompact", 10),
            on_end("sessionEnd", 10),
        ],
    },
];

impl AgentKind {
    pub fn agent(self) -> &'static Agent {
        AGENTS
            .iter()
            .find(|agent| agent.kind == self)
            .expect("every kind has a row")
    }
}

impl Agent {
    pub fn by_alias(alias: &str) -> Option<&'static Self> {
        AGENTS.iter().find(|agent| agent.alias == alias)
    }

    /// The row for a stored session, which may also belong to an agent that Relay does not know.
    pub fn of(provider: &str, agent: &str) -> Option<&'static Self> {
        AGENTS
            .iter()
            .find(|row| row.provider == provider && row.agent == agent)
    }

    /// The name to show for a stored provider and agent.
    pub fn label<'a>(provider: &str, agent: &'a str) -> &'a str {
        Self::of(provider, agent).map_or(agent, |row| row.name)
    }
}
