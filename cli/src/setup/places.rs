//! Where each agent keeps its settings.

use std::path::{Path, PathBuf};

use app::agents::FolderOverride;
use app::{Agent, AgentKind, Error, Result, text};

use crate::env;

pub struct Places {
    home: PathBuf,
}

fn path_in(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var(variable)?).ok()
}

/// `relative` has forward slashes, and the result the platform's own.
pub fn join(folder: &Path, relative: &str) -> PathBuf {
    let mut path = folder.to_owned();
    path.extend(relative.split('/'));
    path
}

impl Places {
    pub fn find() -> Result<Self> {
        let home = path_in("RELAY_USER_HOME").or_else(env::home);
        home.map(|home| Self { home }).ok_or_else(|| {
            Error::invalid(text!(
                "There is no home folder; set RELAY_USER_HOME to the one that holds the agents' settings",
                "홈 폴더가 없습니다. 에이전트 설정이 있는 폴더를 RELAY_USER_HOME으로 지정하세요"
            ))
        })
    }

    fn home_of(&self, agent: &Agent) -> PathBuf {
        let moved = match agent.folder_override {
            FolderOverride::Home(variable) => path_in(variable),
            _ => None,
        };
        moved.unwrap_or_else(|| self.home.clone())
    }

    fn moved_folder(agent: &Agent) -> Option<PathBuf> {
        match agent.folder_override {
            FolderOverride::Folder(variable) => path_in(variable),
            _ => None,
        }
    }

    pub fn default_folder(&self, agent: &Agent) -> PathBuf {
        self.home_of(agent).join(agent.folder)
    }

    pub fn folder(&self, agent: &Agent) -> PathBuf {
        Self::moved_folder(agent).unwrap_or_else(|| self.default_folder(agent))
    }

    pub fn file(&self, agent: &Agent, relative: &str) -> PathBuf {
        join(&self.folder(agent), relative)
    }

    pub fn is_found(&self, agent: &Agent) -> bool {
        self.folder(agent).is_dir() || has_program(agent)
    }

    pub fn mcp_file(&self, agent: &Agent) -> PathBuf {
        match agent.kind {
            AgentKind::Claude => Self::moved_folder(agent)
                .unwrap_or_else(|| self.home.clone())
                .join(".claude.json"),
            AgentKind::Codex | AgentKind::Grok => self.file(agent, "config.toml"),
            AgentKind::Gemini => self.file(agent, "settings.json"),
            AgentKind::Cursor => self.file(agent, "mcp.json"),
        }
    }

    /// All but Claude Code read `.agents`, so one copy serves them.
    pub fn skill_file(&self, agent: &Agent, project: Option<&Path>) -> PathBuf {
        let folder = match (agent.kind, project) {
            (AgentKind::Claude, Some(project)) => project.join(agent.folder),
            (AgentKind::Claude, None) => self.folder(agent),
            (_, Some(project)) => project.join(".agents"),
            (_, None) => self.home_of(agent).join(".agents"),
        };
        join(&folder, "skills/relay-session/SKILL.md")
    }
}

pub fn has_program(agent: &Agent) -> bool {
    // Cursor's program is called `agent`, as are others; it also installs a name of its own.
    let is_distinct = agent.kind != AgentKind::Cursor || which::which("cursor-agent").is_ok();
    is_distinct && which::which(agent.program).is_ok()
}
