//! A rule, as `relay rules` and the desktop list it.

use serde::{Deserialize, Serialize};

use crate::{Agent, Lang, Shell, Timestamp, t};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Project,
    /// Found in what the user typed.
    Task,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub id: String,
    pub text: String,
    pub scope: Scope,
    /// The alias of the agent in whose shell it was added.
    pub added_by: Option<String>,
    /// What the user said afterwards that may have changed a found rule.
    pub later: Vec<String>,
    /// What `--session` takes, to reach it from any folder.
    pub session: Option<String>,
    /// The story's entry that has a found rule, and its time.
    pub entry: Option<String>,
    pub said_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The project's first. Each kind is oldest first.
    pub rules: Vec<Rule>,
}

impl Rule {
    /// `verb` is `keep` or `drop`.
    pub fn command(&self, verb: &str, flags: &str, shell: Shell) -> String {
        let session = self.session.as_ref();
        let session = session.map(|id| format!(" --session={}", shell.quote(id)));
        let flags = session.unwrap_or_default() + flags;
        crate::lines::command(&format!("rules {verb}"), &self.id, &flags, shell)
    }
}

/// Marks a rule that the user may not have typed.
pub fn added_by(alias: &str, lang: Lang) -> String {
    let name = Agent::by_alias(alias).map_or(alias, |agent| agent.name);
    t!(lang, "added from {name}'s shell", "{name}의 셸에서 추가됨")
}
