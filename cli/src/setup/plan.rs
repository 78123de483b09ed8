//! What each file should hold for an agent to be connected.

use std::path::{Path, PathBuf};

use app::{AGENTS, Agent, AgentKind};
use serde::Serialize;

use super::command_line::{self, Program};
use super::ledger::{Ledger, Part};
use super::permissions;
use super::places::{self, Places};

pub const SKILL: &str = include_str!("../../../skills/relay-session/SKILL.md");
/// Grok drops what its start and prompt hooks print, so it has to be told where to look.
const GROK_RULES: &str = include_str!("../../../skills/grok-rules.md");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Hooks,
    Wrapper,
    Rules,
    Skill,
    Mcp,
    Permissions,
}

pub enum Wish {
    /// Without `correct`, only the missing entries are added.
    Hooks {
        correct: bool,
    },
    Mcp,
    PermissionList,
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
    pub wish: Wish,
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
        wish: Wish::Whole { text, force },
    }
}

fn hook_file(agent: &'static Agent, path: PathBuf, correct: bool) -> Step {
    Step {
        agent,
        purpose: Purpose::Hooks,
        path,
        wish: Wish::Hooks { correct },
    }
}

/// The files that list an agent's hooks. A Codex started without `CODEX_HOME` reads the usual one.
pub fn hook_files(places: &Places, agent: &Agent) -> Vec<PathBuf> {
    let mut files = vec![places.file(agent, agent.hook_file)];
    if agent.kind == AgentKind::Codex {
        files.push(places::join(&places.default_folder(agent), agent.hook_file));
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
            .map(|path| hook_file(agent, path, true)),
    );
    if agent.kind == AgentKind::Grok {
        let path = places.file(agent, "rules/relay-session.md");
        steps.push(own_file(
            agent,
            Purpose::Rules,
            path,
            GROK_RULES.to_owned(),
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
        wish: Wish::Mcp,
    }
}

pub fn permissions(places: &Places, agent: &'static Agent) -> Option<Step> {
    let whole = |text: String| Wish::Whole { text, force: false };
    let (file, wish) = match agent.kind {
        AgentKind::Claude => ("settings.json", Wish::PermissionList),
        AgentKind::Grok => ("config.toml", Wish::PermissionList),
        AgentKind::Codex => ("rules/relay.rules", whole(permissions::codex_file())),
        AgentKind::Gemini => ("policies/relay.toml", whole(permissions::gemini_file())),
        AgentKind::Cursor => return None,
    };
    Some(Step {
        agent,
        purpose: Purpose::Permissions,
        path: places.file(agent, file),
        wish,
    })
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
        let hooked = AGENTS
            .iter()
            .find(|agent| addition.parts.contains(&Part::Hooks(agent.kind)));
        let has_folder = |agent: &&Agent| {
            let depth = agent.hook_file.split('/').count();
            path.ancestors().nth(depth).is_some_and(Path::is_dir)
        };
        steps.extend(
            hooked
                .filter(has_folder)
                .map(|agent| hook_file(agent, path.clone(), false)),
        );
    }
    steps
}
