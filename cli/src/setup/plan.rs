//! What each file should hold for an agent to be connected.

use std::path::{Path, PathBuf};

use app::Agent;
use serde::Serialize;
use server::agents::install::{Connection, Permissions, Plugin};

use super::command_line::{self, Program};
use super::ledger::{Ledger, Part};
use super::places::{self, Places};

pub const SKILL: &str = include_str!("../../../skills/relay-session/SKILL.md");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Hooks,
    Wrapper,
    Rules,
    Skill,
    Mcp,
    Permissions,
    Quota,
}

/// What a step puts into its file.
pub enum Content {
    /// Without `correct`, only the missing entries are added.
    Hooks {
        correct: bool,
    },
    /// Without `correct`, one that is there keeps its binary.
    Plugin {
        plugin: &'static Plugin,
        correct: bool,
    },
    Mcp,
    PermissionList,
    StatusLine,
    /// A file of Relay's own. With `force` it replaces one that Relay did not write.
    Whole {
        text: String,
        force: bool,
    },
}

pub struct Step {
    pub agent: &'static Agent,
    pub purpose: Purpose,
    pub path: PathBuf,
    pub content: Content,
}

fn own_file(
    agent: &'static Agent,
    purpose: Purpose,
    path: PathBuf,
    text: String,
    force: bool,
) -> Step {
    Step {
        agent,
        purpose,
        path,
        content: Content::Whole { text, force },
    }
}

fn connect(agent: &'static Agent, path: PathBuf, correct: bool) -> Step {
    Step {
        agent,
        purpose: Purpose::Hooks,
        path,
        content: match &super::of(agent).connection {
            Connection::Hooks(_) => Content::Hooks { correct },
            Connection::Plugin(plugin) => Content::Plugin { plugin, correct },
        },
    }
}

/// The files that hold an agent's hooks or plugin.
pub fn hook_files(places: &Places, agent: &Agent) -> Vec<PathBuf> {
    let connection = &super::of(agent).connection;
    let mut files = vec![places.file(agent, connection.file())];
    if connection
        .hook_list()
        .is_some_and(|list| list.also_in_usual_folder)
    {
        files.push(places::join(
            &places.default_folder(agent),
            connection.file(),
        ));
    }
    files.dedup();
    files
}

pub fn hooks(places: &Places, program: &Program, agent: &'static Agent) -> Vec<Step> {
    let mut steps = Vec::new();
    if cfg!(windows) && command_line::uses_wrapper(agent) {
        steps.extend([false, true].map(|ends| {
            let text = command_line::wrapper_text(agent, ends);
            own_file(
                agent,
                Purpose::Wrapper,
                program.wrapper(agent, ends),
                text,
                true,
            )
        }));
    }
    steps.extend(
        hook_files(places, agent)
            .into_iter()
            .map(|path| connect(agent, path, true)),
    );
    if let Some(instructions) = &super::of(agent).instructions {
        let path = places.file(agent, instructions.file);
        steps.push(own_file(
            agent,
            Purpose::Rules,
            path,
            instructions.text.to_owned(),
            false,
        ));
    }
    steps
}

/// One step for each folder, however many of the agents read it.
pub fn skills(
    places: &Places,
    agents: &[&'static Agent],
    project: Option<&Path>,
    force: bool,
) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for agent in agents {
        let path = places.skill_file(agent, project);
        if steps.iter().all(|step| step.path != path) {
            steps.push(own_file(
                agent,
                Purpose::Skill,
                path,
                SKILL.to_owned(),
                force,
            ));
        }
    }
    steps
}

pub fn mcp(places: &Places, agent: &'static Agent) -> Step {
    Step {
        agent,
        purpose: Purpose::Mcp,
        path: places.mcp_file(agent),
        content: Content::Mcp,
    }
}

pub fn permissions(places: &Places, agent: &'static Agent) -> Option<Step> {
    let (file, content) = match super::of(agent).permissions.as_ref()? {
        Permissions::List(list) => (list.file, Content::PermissionList),
        Permissions::OwnFile { file, text } => {
            let text = text();
            (*file, Content::Whole { text, force: false })
        }
    };
    Some(Step {
        agent,
        purpose: Purpose::Permissions,
        path: places.file(agent, file),
        content,
    })
}

/// The step, and whether the status line is Relay's already.
pub fn status_line(places: &Places, agent: &'static Agent) -> Option<(Step, bool)> {
    let path = places.file(agent, super::of(agent).status_line?);
    let text = super::file::read(&path).ok().flatten().unwrap_or_default();
    let step = Step {
        agent,
        purpose: Purpose::Quota,
        path,
        content: Content::StatusLine,
    };
    Some((step, super::status_line::is_in(agent, &text)))
}

/// The hook files that the user had Relay install into, where the agent and the binary are still there.
pub fn repairs(ledger: &Ledger) -> Vec<Step> {
    if !ledger
        .program
        .as_ref()
        .is_some_and(|program| program.executable.is_file())
    {
        return Vec::new();
    }
    let mut steps = Vec::new();
    for (path, addition) in &ledger.files {
        let hooked = addition.parts.iter().find_map(Part::connected_agent);
        let has_folder = |agent: &&Agent| {
            let depth = super::of(agent).connection.file().split('/').count();
            path.ancestors().nth(depth).is_some_and(Path::is_dir)
        };
        steps.extend(
            hooked
                .filter(has_folder)
                .map(|agent| connect(agent, path.clone(), false)),
        );
    }
    steps
}
