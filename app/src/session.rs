//! A session as the JSON shows it. Field names and their order are a promise to scripts.

use serde::{Deserialize, Serialize};

use crate::{Agent, Lang, Timestamp};

/// The summary of a session that a hook created. Stores written by the TypeScript Relay hold this
/// exact string, and it is how a session without a note is recognised.
pub const AUTOMATIC_SUMMARY: &str = "세션 첫 기록 (훅 자동 기록)";

/// A stored summary as a screen shows it.
pub fn summary_label(summary: &str, lang: Lang) -> &str {
    match summary {
        AUTOMATIC_SUMMARY => lang.pick("First record (made by a hook)", AUTOMATIC_SUMMARY),
        note => note,
    }
}

/// The last part of a normalised path, or the path itself if it is a root.
pub fn folder_name(path: &str) -> &str {
    path.rsplit('/')
        .next()
        .filter(|name| !name.is_empty())
        .unwrap_or(path)
}

/// The variables without which an agent would not find a session again, such as `CLAUDE_CONFIG_DIR`.
pub type Profile = std::collections::BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub id: String,
    pub provider: String,
    pub agent: String,
    pub provider_session_id: String,
    pub session_name: Option<String>,
    pub model: Option<String>,
    pub working_directory: String,
    pub summary: String,
    pub parent_session_id: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    pub end_reason: Option<String>,
    pub status: Option<Status>,
    pub pinned: bool,
    pub git: Option<Git>,
    pub compaction: Option<Compaction>,
    /// The agent's own title for the session, or else the start of its first request.
    pub title: Option<String>,
    /// The root of its git repository's main worktree, or else its folder.
    pub project: String,
    pub state: State,
    pub limit_resets_at: Option<Timestamp>,
    /// Whether another session has continued it since its last work.
    pub taken_up: bool,
    /// Whether its work was cut short or marked `handoff`, and is neither taken up nor done.
    #[serde(default)]
    pub waiting: bool,
    /// Where it ran; none for this machine.
    #[serde(default)]
    pub machine: Option<String>,
    /// One line of the latest answer or request, for lists.
    pub last_clue: Option<String>,
    /// What names it alone in this store: the start of a UUID, or else its whole Agent Session ID.
    /// None where that needs the provider too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub short_id: Option<String>,
    #[serde(default, skip_serializing_if = "Profile::is_empty")]
    pub profile: Profile,
    /// Only in a status: what it left on another machine, or sent from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<crate::code::Code>,
    /// The line that a search found.
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub matched_line: Option<String>,
    /// Whether its last turn is unfinished, so that its transcript or its process may know more.
    #[serde(skip)]
    pub may_be_behind: bool,
    /// Whether it is work in its own right, which can wait.
    #[serde(skip)]
    pub is_own_work: bool,
}

impl Session {
    pub fn known_agent(&self) -> Option<&'static Agent> {
        Agent::of(&self.provider, &self.agent)
    }

    pub fn agent_label(&self) -> &str {
        Agent::label(&self.provider, &self.agent)
    }

    /// The shortest word that names it alone to a command.
    pub fn handle(&self) -> &str {
        self.short_id.as_ref().unwrap_or(&self.id)
    }

    pub fn project_name(&self) -> &str {
        folder_name(&self.project)
    }

    /// What somebody wrote about the session, as opposed to the automatic summary.
    pub fn note(&self) -> Option<&str> {
        (self.summary != AUTOMATIC_SUMMARY).then_some(&self.summary)
    }

    /// A hook names a session after its folder, so the title says more than such a name does.
    pub fn display_name(&self) -> &str {
        let folder = folder_name(&self.working_directory);
        let chosen = self.session_name.as_deref().filter(|name| *name != folder);
        chosen.or(self.title.as_deref()).unwrap_or(folder)
    }

    /// The text under the name in a list.
    pub fn headline(&self, lang: Lang) -> &str {
        let found = self.matched_line.as_deref();
        found
            .or(self.note())
            .or(self.last_clue.as_deref())
            .unwrap_or(summary_label(&self.summary, lang))
    }

    pub fn branch(&self) -> Option<&str> {
        self.git.as_ref()?.branch.as_deref()
    }

    pub fn is_blocked(&self) -> bool {
        self.status == Some(Status::Blocked) && !self.taken_up
    }

    /// Sets [`Self::waiting`] from the other fields.
    pub fn decide_waiting(&mut self) {
        let has_stopped = self.state.is_cut_short() || self.status == Some(Status::Handoff);
        let is_settled = self.taken_up || self.status == Some(Status::Done);
        self.waiting = self.is_own_work && has_stopped && !is_settled;
    }
}

/// What Relay has observed of a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Active,
    Limit,
    Interrupted,
    Ended,
    Silent,
}

impl State {
    pub const ALL: [Self; 5] = [
        Self::Active,
        Self::Limit,
        Self::Interrupted,
        Self::Ended,
        Self::Silent,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Limit => "limit",
            Self::Interrupted => "interrupted",
            Self::Ended => "ended",
            Self::Silent => "silent",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.as_str() == name)
    }

    pub fn label(self, lang: Lang) -> &'static str {
        match self {
            Self::Active => lang.pick("Active", "진행 중"),
            Self::Limit => lang.pick("Usage limit", "사용 한도"),
            Self::Interrupted => lang.pick("Interrupted", "중단됨"),
            Self::Ended => lang.pick("Ended", "종료됨"),
            Self::Silent => lang.pick("Silent", "활동 없음"),
        }
    }

    pub fn is_cut_short(self) -> bool {
        matches!(self, Self::Limit | Self::Interrupted)
    }
}

/// What an agent or the user has declared about a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Working,
    Blocked,
    Handoff,
    Done,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Working, Self::Blocked, Self::Handoff, Self::Done];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Working => "working",
            Self::Blocked => "blocked",
            Self::Handoff => "handoff",
            Self::Done => "done",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.as_str() == name)
    }

    pub fn label(self, lang: Lang) -> &'static str {
        match self {
            Self::Working => lang.pick("Working", "작업 중"),
            Self::Blocked => lang.pick("Blocked", "막힘"),
            Self::Handoff => lang.pick("Handoff", "인계 대기"),
            Self::Done => lang.pick("Done", "완료"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Git {
    /// None on a detached head.
    pub branch: Option<String>,
    /// The short hash; none before the first commit.
    pub commit: Option<String>,
    /// The number of changed paths; none when a hook took the reading, since hooks do not run git.
    pub dirty: Option<u32>,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compaction {
    pub count: u32,
    pub last_at: Timestamp,
    pub trigger: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Brief {
    pub id: String,
    pub provider: String,
    pub provider_session_id: String,
    pub session_name: Option<String>,
    pub summary: String,
    pub agent: String,
    pub status: Option<Status>,
    pub state: State,
    /// [`Session::display_name`].
    pub display_name: String,
}

impl From<&Session> for Brief {
    fn from(session: &Session) -> Self {
        Self {
            id: session.id.clone(),
            provider: session.provider.clone(),
            provider_session_id: session.provider_session_id.clone(),
            session_name: session.session_name.clone(),
            summary: session.summary.clone(),
            agent: session.agent.clone(),
            status: session.status,
            state: session.state,
            display_name: session.display_name().to_owned(),
        }
    }
}

/// One entry of a session's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    pub id: String,
    pub session_id: String,
    pub sequence: u32,
    pub summary: String,
    pub created_at: Timestamp,
    pub status: Option<Status>,
}
