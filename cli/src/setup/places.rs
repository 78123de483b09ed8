//! Where each agent keeps its settings.

use std::path::{Path, PathBuf};

use app::agents::FolderOverride;
use app::{Agent, Error, Result, text};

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

    /// Off PATH, where it would hide the package that it is a copy of, and so every upgrade.
    pub fn lasting_copy(&self) -> PathBuf {
        let program = format!(".local/lib/relay/relay{}", std::env::consts::EXE_SUFFIX);
        join(&self.home, &program)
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
            FolderOverride::Parent(variable) => {
                Some(path_in(variable)?.join(Path::new(agent.folder).file_name()?))
            }
            _ => None,
        }
    }

    pub fn default_folder(&self, agent: &Agent) -> PathBuf {
        join(&self.home_of(agent), agent.folder)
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
        let list = &super::of(agent).mcp;
        let folder = match list.is_in_home {
            true => Self::moved_folder(agent).unwrap_or_else(|| self.home.clone()),
            false => self.folder(agent),
        };
        let mut files = list.files.iter().map(|file| join(&folder, file));
        let existing = files.find(|file| file.exists());
        existing.unwrap_or_else(|| join(&folder, list.files[0]))
    }

    /// One copy serves all the agents that read `.agents`.
    pub fn skill_file(&self, agent: &Agent, project: Option<&Path>) -> PathBuf {
        let folder = match (super::of(agent).has_own_skills, project) {
            (true, Some(project)) => join(project, agent.folder),
            (true, None) => self.folder(agent),
            (false, Some(project)) => project.join(".agents"),
            (false, None) => self.home_of(agent).join(".agents"),
        };
        join(&folder, "skills/relay-session/SKILL.md")
    }
}

pub fn has_program(agent: &Agent) -> bool {
    let mut programs = super::of(agent)
        .distinct_program
        .into_iter()
        .chain([agent.program]);
    programs.all(|program| which::which(program).is_ok())
}
