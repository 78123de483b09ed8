//! What Relay installs in an agent. This is data; the `relay` binary's installer carries it out.
//! Files are named with forward slashes, under the agent's settings folder.

pub trait Install {
    fn setup(&self) -> &'static Setup;
}

pub struct Setup {
    pub connection: Connection,
    pub mcp: McpList,
    /// None if it asks nothing by default, or has no rules that hold in every project.
    pub permissions: Option<Permissions>,
    /// For an agent whose hooks cannot tell it where to look.
    pub instructions: Option<Instructions>,
    /// Whether it reads skills only from its own folder, and not from the shared `.agents`.
    pub has_own_skills: bool,
    /// The file with its status line, if nothing else is told its quota.
    pub status_line: Option<&'static str>,
    /// Where other programs bear the name of its own: another one that only this agent installs.
    pub distinct_program: Option<&'static str>,
    /// Scripts written for the TypeScript Relay expect its hosts from `install-hooks`, found or not.
    pub is_always_hooked: bool,
}

impl Setup {
    pub const fn new(connection: Connection, mcp: McpList) -> Self {
        Self {
            connection,
            mcp,
            permissions: None,
            instructions: None,
            has_own_skills: false,
            status_line: None,
            distinct_program: None,
            is_always_hooked: false,
        }
    }
}

/// How the agent's events reach `relay hook`.
pub enum Connection {
    Hooks(HookList),
    Plugin(Plugin),
}

impl Connection {
    pub fn file(&self) -> &'static str {
        match self {
            Self::Hooks(list) => list.file,
            Self::Plugin(plugin) => plugin.file,
        }
    }

    pub fn hook_list(&self) -> Option<&HookList> {
        match self {
            Self::Hooks(list) => Some(list),
            Self::Plugin(_) => None,
        }
    }
}

/// Shell commands under `hooks` in a JSON file, among the user's own.
pub struct HookList {
    pub file: &'static str,
    pub events: &'static [HookEvent],
    /// Whether an event lists its commands directly, in a file with a `version`, and not in groups.
    pub is_flat: bool,
    /// Whether the payload comes as a here-document, which the agent appends to the command.
    pub appends_input: bool,
    pub windows: WindowsCommand,
    /// What an entry holds besides its command and timeout.
    pub more_fields: fn(&HookEvent) -> &'static [(&'static str, &'static str)],
    /// The key that switches every hook off.
    pub off_switch: Option<&'static str>,
    /// Whether the usual folder gets the hooks too, when a variable names another.
    pub also_in_usual_folder: bool,
    pub review: Option<Review>,
}

impl HookList {
    pub const fn new(file: &'static str, events: &'static [HookEvent]) -> Self {
        Self {
            file,
            events,
            is_flat: false,
            appends_input: false,
            windows: WindowsCommand::Guarded,
            more_fields: |_| &[],
            off_switch: None,
            also_in_usual_folder: false,
            review: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WindowsCommand {
    /// For PowerShell and Git Bash, with a guard against a missing binary.
    Guarded,
    /// A `.cmd` file, where the shell may be `cmd`, in which no guard reads as it does in PowerShell.
    Wrapper,
    /// With no guard, where the shell is not known.
    Bare,
}

/// The agent runs a hook only once the user has approved it. Changing or moving an entry cancels
/// that, so Relay leaves a working one alone.
pub struct Review {
    /// What the user types to review hooks.
    pub command: &'static str,
    /// A TOML file, and its table of approvals.
    pub file: &'static str,
    pub table: &'static [&'static str],
    /// The hook file that a key of that table names, if it is about this event's entry at this
    /// position: its group's in the list, and its own in the group.
    pub hook_file_in: for<'a> fn(key: &'a str, event: &str, (usize, usize)) -> Option<&'a str>,
    /// The field that an approval has.
    pub proof: &'static str,
    /// The field that is false once the user has switched the hook off.
    pub switch: &'static str,
}

/// A file of Relay's own that the agent loads, and that starts the binary with no shell.
pub struct Plugin {
    pub file: &'static str,
    /// Has [`Plugin::PLACEHOLDER`] for the binary's path.
    pub template: &'static str,
}

impl Plugin {
    const PLACEHOLDER: &str = "\"RELAY_PROGRAM\"";

    pub fn text(&self, program: &str) -> String {
        let literal = serde_json::Value::from(program).to_string();
        self.template.replace(Self::PLACEHOLDER, &literal)
    }

    /// The binary that an installed copy starts, whichever release wrote it.
    pub fn program_in(&self, text: &str) -> Option<String> {
        let (ahead, _) = self.template.split_once(Self::PLACEHOLDER)?;
        let (_, rest) = text.split_once(ahead.lines().last()?.trim_start())?;
        let mut literals = serde_json::Deserializer::from_str(rest).into_iter();
        literals.next()?.ok()
    }
}

/// The agent's table of MCP servers, in JSON or TOML as the file's name says.
pub struct McpList {
    /// The first of these that exists, or else the first.
    pub files: &'static [&'static str],
    /// Whether the file lies in the home folder, unless a variable has moved the settings folder.
    pub is_in_home: bool,
    pub table: &'static str,
    /// Whether `command` lists the program and its arguments, with no `args`.
    pub command_is_list: bool,
    pub more_fields: &'static [(&'static str, Field)],
}

impl McpList {
    pub const fn new(files: &'static [&'static str], table: &'static str) -> Self {
        Self {
            files,
            is_in_home: false,
            table,
            command_is_list: false,
            more_fields: &[],
        }
    }
}

pub enum Field {
    Text(&'static str),
    List(&'static [&'static str]),
}

/// What `--allow` lets an agent run without asking: it reads sessions and leaves notes. Nothing that
/// deletes, installs, writes a file or starts another agent is among them.
pub const ALLOWED_COMMANDS: [&str; 11] = [
    "list", "search", "show", "latest", "chain", "handoff", "record", "update", "continue",
    "recall", "status",
];

/// A rule for each allowed command, which takes the place of `{}`.
pub fn rule_for_each_command(pattern: &str) -> Vec<String> {
    let rule = |command| pattern.replace("{}", command);
    ALLOWED_COMMANDS.map(rule).into()
}

pub enum Permissions {
    List(AllowList),
    OwnFile {
        file: &'static str,
        text: fn() -> String,
    },
}

/// A list named `allow` among the agent's other settings, in JSON or TOML as the file's name says.
pub struct AllowList {
    pub file: &'static str,
    pub table: &'static str,
    pub rules: fn() -> Vec<String>,
}

pub struct Instructions {
    pub file: &'static str,
    pub text: &'static str,
}

#[derive(Debug, PartialEq, Eq)]
pub struct HookEvent {
    pub name: &'static str,
    pub matcher: Option<&'static str>,
    /// What an earlier Relay wrote there, which an upgrade replaces.
    pub former_matcher: Option<&'static str>,
    /// In the agent's own unit.
    pub timeout: u32,
    /// Whether the command carries `--end`.
    pub ends: bool,
}

impl HookEvent {
    pub const fn on(name: &'static str, timeout: u32) -> Self {
        Self {
            name,
            matcher: None,
            former_matcher: None,
            timeout,
            ends: false,
        }
    }

    pub const fn on_tools(name: &'static str, matcher: &'static str, timeout: u32) -> Self {
        Self {
            matcher: Some(matcher),
            ..Self::on(name, timeout)
        }
    }

    pub const fn formerly(self, matcher: &'static str) -> Self {
        Self {
            former_matcher: Some(matcher),
            ..self
        }
    }

    pub const fn on_end(name: &'static str, timeout: u32) -> Self {
        Self {
            ends: true,
            ..Self::on(name, timeout)
        }
    }
}
