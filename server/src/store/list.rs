//! Filtered, paged lists of sessions.

mod since;

use app::api::{Facet, Facets, List, Paging, to_json};
use app::{Agent, Error, ErrorCode, Result, Session, State, Status, Timestamp, text};
use rusqlite::params_from_iter;
use serde_json::json;

use super::View;
use super::failure::OrStorageError;
use crate::system::git::Place;

/// How many unfinished turns a state filter looks up in transcripts.
const MAX_LATE_STATES: u32 = 200;
/// A session's branch. Another program may have left anything in its metadata.
pub(super) const BRANCH: &str =
    "CAST(iif(json_valid(metadata_json), metadata_json ->> '$.git.branch', NULL) AS TEXT)";

/// Every field that is set must match. Values are checked and normalised by [`crate::text::input`] and
/// [`crate::system::paths`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    pub provider: Option<String>,
    /// As stored, or its alias.
    pub agent: Option<String>,
    /// The whole working directory.
    pub cwd: Option<String>,
    /// One literal substring of the name, IDs, summary or directory.
    pub query: Option<String>,
    /// Words that must all occur somewhere. Each result then has its `matched_line`.
    pub words: Option<String>,
    pub project: Option<String>,
    /// Not a condition: this worktree's sessions come first.
    pub worktree_first: Option<String>,
    pub state: Option<State>,
    pub status: Option<Status>,
    pub pinned: Option<bool>,
    /// Only work that waits.
    pub waiting: bool,
    /// Updated at this time or later.
    pub since: Option<Timestamp>,
    /// The whole name.
    pub branch: Option<String>,
    /// Sessions whose state is known better than their rows know it. `state` and `waiting` go by these.
    pub current: Vec<Session>,
}

/// The `WHERE` clause for a filter, and its values.
#[derive(Default)]
struct Conditions {
    clauses: Vec<String>,
    values: Vec<String>,
}

impl Conditions {
    /// `?` in the clause stands for the value, wherever it occurs.
    fn add(&mut self, clause: &str, value: Option<&str>) {
        if let Some(value) = value {
            let clause = self.bind(clause, value);
            self.clauses.push(clause);
        }
    }

    fn bind(&mut self, sql: &str, value: &str) -> String {
        self.values.push(value.to_owned());
        sql.replace('?', &format!("?{}", self.values.len()))
    }

    fn sql(&self) -> String {
        if self.clauses.is_empty() {
            String::new()
        } else {
            format!("WHERE {}", self.clauses.join(" AND "))
        }
    }

    fn order(&mut self, filter: &Filter) -> String {
        let first = filter.worktree_first.as_ref().map(|worktree| {
            self.bind(
                "coalesce(relay_worktree, working_directory) = ? DESC,",
                worktree,
            )
        });
        format!(
            "{} ORDER BY {} updated_at DESC, id DESC",
            self.sql(),
            first.unwrap_or_default()
        )
    }
}

impl View<'_> {
    /// Newest first.
    pub fn list(&self, filter: &Filter, paging: Paging) -> Result<List<Session>> {
        if let Some(words) = &filter.words {
            return self.search(words, filter, paging);
        }
        let mut conditions = self.conditions(filter)?;
        let total = self.count(
            &format!("SELECT count(*) FROM sessions s {}", conditions.sql()),
            params_from_iter(&conditions.values),
        )?;
        let rest = format!(
            "{} LIMIT {} OFFSET {}",
            conditions.order(filter),
            paging.limit,
            paging.offset
        );
        Ok(List {
            items: self.sessions(&rest, params_from_iter(&conditions.values))?,
            page: paging.of(total),
        })
    }

    /// The Relay IDs that match everything but `words`, in the list's order.
    pub fn ids(&self, filter: &Filter) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        self.visit_ids(filter, |id| {
            ids.push(id.to_owned());
            true
        })?;
        Ok(ids)
    }

    /// Gives `visit` those IDs in turn, for as long as it returns true.
    pub(super) fn visit_ids(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(&str) -> bool,
    ) -> Result<()> {
        let mut conditions = self.conditions(filter)?;
        let sql = format!("SELECT id FROM sessions s {}", conditions.order(filter));
        let mut walk = || -> rusqlite::Result<()> {
            let mut statement = self.connection.prepare_cached(&sql)?;
            let mut rows = statement.query(params_from_iter(&conditions.values))?;
            while let Some(row) = rows.next()?
                && visit(row.get_ref("id")?.as_str()?)
            {}
            Ok(())
        };
        walk().or_read_error(self.store.dir())
    }

    pub fn latest(&self, agent: &Agent, cwd: Option<&str>) -> Result<Session> {
        let filter = Filter {
            provider: Some(agent.provider.to_owned()),
            agent: Some(agent.agent.to_owned()),
            cwd: cwd.map(str::to_owned),
            ..Filter::default()
        };
        let mut conditions = self.conditions(&filter)?;
        let rest = format!("{} LIMIT 1", conditions.order(&filter));
        self.sessions(&rest, params_from_iter(&conditions.values))?
            .pop()
            .ok_or_else(|| {
                let name = agent.name;
                let message = match cwd {
                    Some(cwd) => text!(
                        "No {name} session is recorded in {cwd}",
                        "{cwd}에 기록된 {name} 세션이 없습니다"
                    ),
                    None => text!(
                        "No {name} session is recorded",
                        "기록된 {name} 세션이 없습니다"
                    ),
                };
                Error::new(ErrorCode::SessionNotFound, message)
                    .try_command("relay list")
                    .with_details(json!({ "scope": { "cwd": cwd } }))
            })
    }

    pub fn facets(&self) -> Result<Facets> {
        let values = |column: &str| {
            let sql = format!(
                "SELECT {column} AS value, count(*) AS count FROM sessions GROUP BY 1 ORDER BY max(updated_at) DESC LIMIT 500"
            );
            self.rows(&sql, [], |row| {
                Ok(Facet {
                    value: row.get("value")?,
                    count: row.get::<_, u32>("count")?.into(),
                })
            })
        };
        Ok(Facets {
            providers: values("provider")?,
            agents: values("agent")?,
            projects: values("coalesce(relay_project, working_directory)")?,
        })
    }

    fn conditions(&self, filter: &Filter) -> Result<Conditions> {
        let mut conditions = Conditions::default();
        conditions.add("provider = ?", filter.provider.as_deref());
        // A session that was recorded by hand may have the alias itself as its agent.
        let aliased = filter.agent.as_deref().and_then(Agent::by_alias);
        let same_agent = match aliased.filter(|agent| agent.agent != agent.alias) {
            Some(agent) => format!("agent IN (?, '{}')", agent.agent),
            None => "agent = ?".to_owned(),
        };
        conditions.add(&same_agent, filter.agent.as_deref());
        conditions.add(
            "updated_at >= ?",
            filter.since.as_ref().map(Timestamp::as_str),
        );
        conditions.add(&format!("{BRANCH} = ?"), filter.branch.as_deref());
        let same_folder = if cfg!(windows) {
            "working_directory = ? COLLATE NOCASE"
        } else {
            "working_directory = ?"
        };
        conditions.add(same_folder, filter.cwd.as_deref());
        if let Some(path) = &filter.project {
            self.add_project(&mut conditions, path)?;
        }
        // SQLite's `lower` folds only ASCII, which is what `--query` promises.
        let columns = [
            "session_name",
            "id",
            "provider_session_id",
            "summary",
            "working_directory",
        ];
        let contains = columns
            .map(|column| format!("instr(lower({column}), lower(?))"))
            .join(" OR ");
        conditions.add(&format!("({contains})"), filter.query.as_deref());
        conditions.add(
            &format!("{} = ?", self.layout.status()),
            filter.status.map(Status::as_str),
        );
        conditions.clauses.extend(
            filter
                .pinned
                .map(|pinned| format!("{} = {pinned}", self.layout.pinned())),
        );
        if filter.state.is_some() || filter.waiting {
            self.add_state(&mut conditions, filter);
        }
        Ok(conditions)
    }

    /// Under each path that it has had.
    fn add_project(&self, conditions: &mut Conditions, path: &str) -> Result<()> {
        let place = Place::of(path);
        let project = (place.project == path)
            .then(|| self.project(&place))
            .transpose()?;
        let column = "coalesce(relay_project, working_directory)";
        let mut paths = project
            .as_ref()
            .map_or(Vec::new(), |project| project.paths());
        // The path that was asked for always counts, since the desktop offers each stored one.
        paths.retain(|former| *former != path);
        if paths.is_empty() {
            // With one path, the index gives the order too.
            conditions.add(&format!("{column} = ?"), Some(path));
        } else {
            paths.push(path);
            let among = format!("{column} IN (SELECT value FROM json_each(?))");
            conditions.add(&among, Some(&to_json(&paths)));
        }
        Ok(())
    }

    /// The latest sessions whose transcript may show that their turn has ended.
    pub(crate) fn unfinished(&self) -> Result<Vec<Session>> {
        let rest = "WHERE relay_turn IN ('open', 'interrupted') ORDER BY updated_at DESC LIMIT ?";
        self.sessions(rest, [MAX_LATE_STATES])
    }

    fn add_state(&self, conditions: &mut Conditions, filter: &Filter) {
        let (matching, others): (Vec<&Session>, Vec<&Session>) =
            filter.current.iter().partition(|session| {
                filter.state.is_none_or(|state| session.state == state)
                    && (session.waiting || !filter.waiting)
            });
        let mut is_among = |sessions: Vec<&Session>| {
            let ids = Vec::from_iter(sessions.into_iter().map(|session| &session.id));
            conditions.bind("s.id IN (SELECT value FROM json_each(?))", &to_json(&ids))
        };
        let (matching, others) = (is_among(matching), is_among(others));
        let in_state = |state: State| format!("{} = '{}'", self.state_sql(), state.as_str());
        let mut stored = vec![format!("NOT {others}")];
        stored.extend(filter.state.map(in_state));
        stored.extend(filter.waiting.then(|| self.waiting_sql()));
        conditions
            .clauses
            .push(format!("({matching} OR ({}))", stored.join(" AND ")));
    }
}
