//! The table of agents: how each is named, shown and started. All else that Relay knows about one is
//! in its module under `server::agents`.

/// Selects the code that is particular to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AgentKind {
    Claude,
    Codex,
    Grok,
    Gemini,
    Cursor,
    OpenCode,
    Copilot,
    Pi,
    Qwen,
    Kilo,
    Kimi,
    Cline,
    VsCode,
    Devin,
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
    /// Those that Relay has been run with. Empty if that cannot be told.
    pub major_versions: &'static [u32],
    /// Arguments ahead of the session ID that resume it.
    pub resume_args: &'static [&'static str],
    /// Arguments ahead of a first prompt that open the interactive interface with it.
    pub prompt_args: &'static [&'static str],
    /// The settings folder, under the home folder.
    pub folder: &'static str,
    pub folder_override: FolderOverride,
    /// The file and the setting that let its sandbox write to a folder, for which `{}` stands.
    pub sandbox_setting: Option<&'static str>,
    /// The two letters on its tile.
    pub badge: &'static str,
    pub colours: Colours,
}

/// CSS colours, apart from the terminal's.
#[derive(Debug, PartialEq, Eq)]
pub struct Colours {
    /// Its name on the dark theme.
    pub on_dark: &'static str,
    /// Its name on the light theme.
    pub on_light: &'static str,
    /// The top and the bottom of its tile.
    pub tile: [&'static str; 2],
    /// One of the 256: a middle tone, which can be read on a dark and on a light background.
    pub terminal: u8,
}

#[derive(Debug, PartialEq, Eq)]
pub enum FolderOverride {
    None,
    /// This variable names the settings folder itself.
    Folder(&'static str),
    /// This variable stands in for the home folder.
    Home(&'static str),
    /// This variable names the folder that holds the settings folder, as `XDG_CONFIG_HOME` does.
    Parent(&'static str),
}

/// In the order in which `install-hooks` reports them.
pub static AGENTS: [Agent; 12] = [
    Agent {
        kind: AgentKind::Claude,
        alias: "claude",
        name: "Claude Code",
        provider: "anthropic",
        agent: "claude-code",
        id_variable: "CLAUDE_CODE_SESSION_ID",
        program: "claude",
        major_versions: &[2],
        resume_args: &["--resume"],
        prompt_args: &[],
        folder: ".claude",
        folder_override: FolderOverride::Folder("CLAUDE_CONFIG_DIR"),
        sandbox_setting: Some("settings.json: sandbox.filesystem.allowWrite: [{}]"),
        badge: "CC",
        colours: Colours {
            on_dark: "#f2a47c",
            on_light: "#a3441a",
            tile: ["#f09a68", "#c9542b"],
            terminal: 173,
        },
    },
    Agent {
        kind: AgentKind::Grok,
        alias: "grok",
        name: "Grok",
        provider: "xai",
        agent: "grok",
        id_variable: "GROK_SESSION_ID",
        program: "grok",
        major_versions: &[1],
        resume_args: &["--resume"],
        prompt_args: &[],
        folder: ".grok",
        folder_override: FolderOverride::Folder("GROK_HOME"),
        sandbox_setting: Some("sandbox.toml: read_write = [{}]"),
        badge: "Gk",
        colours: Colours {
            on_dark: "#bcacff",
            on_light: "#5a40c4",
            tile: ["#a18bff", "#6246d8"],
            terminal: 135,
        },
    },
    Agent {
        kind: AgentKind::Codex,
        alias: "codex",
        name: "Codex",
        provider: "openai",
        agent: "codex",
        id_variable: "CODEX_THREAD_ID",
        program: "codex",
        major_versions: &[0],
        resume_args: &["resume"],
        prompt_args: &[],
        folder: ".codex",
        folder_override: FolderOverride::Folder("CODEX_HOME"),
        sandbox_setting: Some("config.toml: [sandbox_workspace_write] writable_roots = [{}]"),
        badge: "Cx",
        colours: Colours {
            on_dark: "#5fd4b0",
            on_light: "#0a6b51",
            tile: ["#35c79d", "#0b8566"],
            terminal: 36,
        },
    },
    Agent {
        kind: AgentKind::Gemini,
        alias: "gemini",
        name: "Gemini CLI",
        provider: "google",
        agent: "gemini-cli",
        id_variable: "GEMINI_SESSION_ID",
        program: "gemini",
        major_versions: &[0],
        resume_args: &["--resume"],
        prompt_args: &["-i"],
        folder: ".gemini",
        folder_override: FolderOverride::Home("GEMINI_CLI_HOME"),
        sandbox_setting: None,
        badge: "Gm",
        colours: Colours {
            on_dark: "#86b8ff",
            on_light: "#1859c9",
            tile: ["#5aa6ff", "#2563e0"],
            terminal: 33,
        },
    },
    Agent {
        kind: AgentKind::Cursor,
        alias: "cursor",
        name: "Cursor",
        provider: "cursor",
        agent: "cursor-agent",
        id_variable: "CURSOR_CONVERSATION_ID",
        program: "agent",
        major_versions: &[],
        resume_args: &["--resume"],
        prompt_args: &[],
        folder: ".cursor",
        folder_override: FolderOverride::None,
        sandbox_setting: None,
        badge: "Cu",
        colours: Colours {
            on_dark: "#f49ac8",
            on_light: "#a82a6c",
            tile: ["#f581bb", "#c2337c"],
            terminal: 168,
        },
    },
    Agent {
        kind: AgentKind::OpenCode,
        alias: "opencode",
        name: "OpenCode",
        provider: "opencode",
        agent: "opencode",
        // Relay's plugin sets it.
        id_variable: "OPENCODE_SESSION_ID",
        program: "opencode",
        major_versions: &[1, 2],
        resume_args: &["--session"],
        prompt_args: &["--prompt"],
        folder: ".config/opencode",
        folder_override: FolderOverride::Parent("XDG_CONFIG_HOME"),
        sandbox_setting: None,
        badge: "Oc",
        colours: Colours {
            on_dark: "#e6cf6e",
            on_light: "#6b5600",
            tile: ["#d9b626", "#8a6d00"],
            terminal: 136,
        },
    },
    Agent {
        kind: AgentKind::Copilot,
        alias: "copilot",
        name: "Copilot CLI",
        provider: "github",
        agent: "copilot-cli",
        id_variable: "COPILOT_AGENT_SESSION_ID",
        program: "copilot",
        major_versions: &[1],
        resume_args: &["--resume"],
        prompt_args: &["-i"],
        folder: ".copilot",
        folder_override: FolderOverride::Folder("COPILOT_HOME"),
        sandbox_setting: None,
        badge: "Cp",
        colours: Colours {
            on_dark: "#6fd3ec",
            on_light: "#08637a",
            tile: ["#3cbfe0", "#0b7793"],
            terminal: 38,
        },
    },
    Agent {
        kind: AgentKind::Pi,
        alias: "pi",
        name: "pi",
        provider: "pi",
        agent: "pi",
        id_variable: "PI_SESSION_ID",
        program: "pi",
        major_versions: &[1],
        resume_args: &["--session"],
        prompt_args: &[],
        folder: ".pi/agent",
        folder_override: FolderOverride::Folder("PI_CODING_AGENT_DIR"),
        sandbox_setting: None,
        badge: "Pi",
        colours: Colours {
            on_dark: "#aed872",
            on_light: "#41650a",
            tile: ["#8fc43f", "#4f7d10"],
            terminal: 70,
        },
    },
    Agent {
        kind: AgentKind::Qwen,
        alias: "qwen",
        name: "Qwen Code",
        provider: "alibaba",
        agent: "qwen-code",
        id_variable: "QWEN_CODE_SESSION_ID",
        program: "qwen",
        major_versions: &[0],
        resume_args: &["--resume"],
        prompt_args: &["-i"],
        folder: ".qwen",
        folder_override: FolderOverride::Folder("QWEN_HOME"),
        sandbox_setting: None,
        badge: "Qw",
        colours: Colours {
            on_dark: "#e3a4f5",
            on_light: "#8a2aa8",
            tile: ["#d47df0", "#9631b8"],
            terminal: 170,
        },
    },
    Agent {
        kind: AgentKind::Kilo,
        alias: "kilo",
        name: "Kilo Code",
        provider: "kilo",
        agent: "kilo-code",
        // Relay's plugin sets it.
        id_variable: "KILO_SESSION_ID",
        program: "kilo",
        major_versions: &[7],
        resume_args: &["--session"],
        prompt_args: &["--prompt"],
        folder: ".config/kilo",
        folder_override: FolderOverride::Parent("XDG_CONFIG_HOME"),
        sandbox_setting: None,
        badge: "Kl",
        colours: Colours {
            on_dark: "#ff9d9d",
            on_light: "#b02330",
            tile: ["#f7706f", "#c22836"],
            terminal: 167,
        },
    },
    Agent {
        kind: AgentKind::Kimi,
        alias: "kimi",
        name: "Kimi Code",
        provider: "moonshot",
        agent: "kimi-code",
        // It sets none.
        id_variable: "KIMI_SESSION_ID",
        program: "kimi",
        major_versions: &[2],
        resume_args: &["--session"],
        prompt_args: &[],
        folder: ".kimi-code",
        folder_override: FolderOverride::Folder("KIMI_CODE_HOME"),
        sandbox_setting: None,
        badge: "Km",
        colours: Colours {
            on_dark: "#b4c2d9",
            on_light: "#44546e",
            tile: ["#8b9bb5", "#4a5a75"],
            terminal: 67,
        },
    },
    Agent {
        kind: AgentKind::Cline,
        alias: "cline",
        name: "Cline",
        provider: "cline",
        agent: "cline",
        // It sets none.
        id_variable: "CLINE_SESSION_ID",
        program: "cline",
        major_versions: &[3],
        resume_args: &["--id"],
        prompt_args: &["-i"],
        folder: ".cline",
        folder_override: FolderOverride::Folder("CLINE_DIR"),
        sandbox_setting: None,
        badge: "Cl",
        colours: Colours {
            on_dark: "#dcb792",
            on_light: "#7a4e22",
            tile: ["#bf9264", "#80552a"],
            terminal: 137,
        },
    },
];

/// Programs that run Claude Code's hooks, and are filed under their own names. Relay installs nothing
/// for them, and cannot start them.
pub static GUESTS: [Agent; 2] = [
    guest(
        AgentKind::VsCode,
        ["vscode", "VS Code", "microsoft", "vscode-chat", "VS"],
    ),
    guest(
        AgentKind::Devin,
        ["devin", "Devin", "cognition", "devin-cli", "Dv"],
    ),
];

const fn guest(kind: AgentKind, [alias, name, provider, agent, badge]: [&'static str; 5]) -> Agent {
    Agent {
        kind,
        alias,
        name,
        provider,
        agent,
        badge,
        id_variable: "",
        program: "",
        major_versions: &[],
        resume_args: &[],
        prompt_args: &[],
        folder: "",
        folder_override: FolderOverride::None,
        sandbox_setting: None,
        colours: Colours {
            on_dark: "#c3c7cf",
            on_light: "#52565e",
            tile: ["#9a9fa8", "#585d66"],
            terminal: 245,
        },
    }
}

impl AgentKind {
    pub fn agent(self) -> &'static Agent {
        Agent::all()
            .find(|agent| agent.kind == self)
            .expect("every kind has a row")
    }
}

impl Agent {
    /// With the [`GUESTS`], last.
    pub fn all() -> impl DoubleEndedIterator<Item = &'static Self> {
        AGENTS.iter().chain(&GUESTS)
    }

    pub fn by_alias(alias: &str) -> Option<&'static Self> {
        AGENTS.iter().find(|agent| agent.alias == alias)
    }

    /// The row for a stored session, which may also belong to an agent that Relay does not know.
    pub fn of(provider: &str, agent: &str) -> Option<&'static Self> {
        Self::all().find(|row| row.provider == provider && row.agent == agent)
    }

    /// The name to show for a stored provider and agent.
    pub fn label<'a>(provider: &str, agent: &'a str) -> &'a str {
        Self::of(provider, agent).map_or(agent, |row| row.name)
    }
}
