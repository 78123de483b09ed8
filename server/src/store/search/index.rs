//! What is searched in a session, and keeping its words up to date.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use app::Result;
use app::session::AUTOMATIC_SUMMARY;
use app::story::{EntryKind, Speaker};
use rusqlite::params;

use super::super::failure::OrStorageError;
use super::super::list::BRANCH;
use super::super::{Store, View, Writer, connection};
use super::fold;
use crate::session::Notebook;

pub const UNINDEXED: &str = "SELECT id FROM sessions WHERE relay_indexed_at IS NOT updated_at";
/// Words that release 1 wrote have no first line, and lack the branch.
const OF_RELEASE_1: &str = "SELECT session_id FROM relay_search WHERE NOT instr(words, x'0a')";
/// With its commit, a batch stays well under the 200 ms that a hook should wait at most.
const BATCH_TIME: Duration = Duration::from_millis(60);
/// Long enough for a waiting hook to wake and take the lock.
const PAUSE: Duration = Duration::from_millis(15);

pub struct Searched {
    pub agent: String,
    /// The most telling first.
    pub texts: Vec<String>,
}

impl Searched {
    /// The agent on a line of its own, then the folded words. A searched word has no spaces, so it
    /// lies within one stored word, and repeats can go.
    pub fn stored_form(&self) -> String {
        let mut seen = HashSet::new();
        let words = self.texts.iter().flat_map(|text| text.split_whitespace());
        let mut words: Vec<String> = words.filter(|word| seen.insert(*word)).map(fold).collect();
        // So can a word that begins another: "test" beside "tests", 로그인 beside 로그인을.
        words.sort_unstable_by(|a, b| b.cmp(a));
        words.dedup_by(|word, longer| longer.starts_with(word.as_str()));
        format!("{}\n{}", self.agent, words.join(" "))
    }
}

impl View<'_> {
    pub(super) fn searched(&self, relay_id: &str) -> Result<Searched> {
        let notes = "SELECT summary FROM session_updates WHERE session_id = ? AND summary <> ? ORDER BY sequence DESC";
        let mut texts: Vec<String> = self.column(notes, [relay_id, AUTOMATIC_SUMMARY])?;
        let sql = format!(
            "SELECT agent, notebook_json, session_name, relay_title, {BRANCH} AS branch, working_directory, provider_session_id
             FROM sessions LEFT JOIN relay_clues ON session_id = id WHERE id = ?"
        );
        let row = self
            .rows(&sql, [relay_id], |row| {
                let notebook: Option<String> = row.get("notebook_json")?;
                let names = [
                    "session_name",
                    "relay_title",
                    "branch",
                    "working_directory",
                    "provider_session_id",
                ];
                let names: rusqlite::Result<Vec<Option<String>>> =
                    names.into_iter().map(|name| row.get(name)).collect();
                Ok((row.get::<_, String>("agent")?, notebook, names?))
            })?
            .pop();
        let (agent, notebook, names) = row.unwrap_or_default();
        // One damaged row must not stop every search and every write.
        let notebook: Option<Notebook> = notebook.and_then(|json| serde_json::from_str(&json).ok());
        let clues = notebook.unwrap_or_default().clues;
        texts.extend(clues.first_request);
        texts.extend(clues.recent_requests);
        texts.extend(self.searched_story(relay_id)?);
        texts.extend(clues.last_answer);
        texts.extend(clues.todos.into_iter().map(|todo| todo.text));
        texts.extend(clues.files);
        texts.extend(
            clues
                .last_failure
                .into_iter()
                .flat_map(|failure| [failure.command, failure.output]),
        );
        texts.extend(names.into_iter().flatten());
        Ok(Searched { agent, texts })
    }

    /// What the user said, and the plans that they approved.
    fn searched_story(&self, relay_id: &str) -> Result<Vec<String>> {
        let kinds: Vec<&str> = EntryKind::ALL
            .into_iter()
            .filter(|kind| kind.speaker() == Speaker::User || *kind == EntryKind::Plan)
            .map(EntryKind::as_str)
            .collect();
        let sql = format!(
            "SELECT text FROM relay_story WHERE session_id = ? AND kind IN ('{}') ORDER BY at DESC",
            kinds.join("', '")
        );
        self.column(&sql, [relay_id])
    }
}

impl Writer<'_> {
    /// Writes the search words of up to `limit` sessions that lack them. The session just written
    /// is left out, since it is likely to change again; a search folds it on the spot.
    pub(crate) fn index(&self, limit: u32) -> Result<()> {
        let ids: Vec<String> = self.column(
            &format!("{UNINDEXED} AND id <> ? LIMIT ?"),
            params![*self.written.borrow(), limit],
        )?;
        self.index_batch(&ids).map(drop)
    }

    /// For a write that has added many sessions. [`Store::index_all`] holds up no other write.
    pub fn index_all(&self) -> Result<()> {
        let ids: Vec<String> = self.column(UNINDEXED, [])?;
        ids.iter().try_for_each(|id| self.index_session(id))
    }

    /// Indexes the first of these sessions, as many as there is time for, and says how many.
    fn index_batch(&self, ids: &[String]) -> Result<usize> {
        let started = Instant::now();
        let mut done = 0;
        while done < ids.len() && (done == 0 || started.elapsed() < BATCH_TIME) {
            self.index_session(&ids[done])?;
            done += 1;
        }
        Ok(done)
    }

    fn index_session(&self, relay_id: &str) -> Result<()> {
        let marked = "UPDATE sessions SET relay_indexed_at = updated_at WHERE id = ?";
        // It may have been deleted since it was listed.
        if self.execute(marked, [relay_id])? > 0 {
            self.execute(
                "INSERT INTO relay_search VALUES (?1, ?2) ON CONFLICT DO UPDATE SET words = ?2",
                params![relay_id, self.searched(relay_id)?.stored_form().as_bytes()],
            )?;
        }
        Ok(())
    }
}

impl Store {
    /// Brings every index up to date in short writes, and says how many sessions lacked their search
    /// words. It creates no store and expires nothing.
    pub fn index_all(&self) -> Result<usize> {
        let indexed = self.write_missing_words()?;
        self.build_unsettled_index().map(|()| indexed)
    }

    fn write_missing_words(&self) -> Result<usize> {
        let sql = format!("{UNINDEXED} UNION {OF_RELEASE_1}");
        let ids: Vec<String> = self.read(|view| view.column(&sql, []))?;
        if ids.is_empty() {
            return Ok(0);
        }
        let connection = connection::writer(self)?;
        // The words can be made again, so no commit has to wait for the disk.
        connection
            .pragma_update(None, "synchronous", "NORMAL")
            .or_write_error(self.dir())?;
        let mut done = 0;
        while done < ids.len() {
            if done > 0 {
                std::thread::sleep(PAUSE);
            }
            done += self.transact(&connection, |writer| writer.index_batch(&ids[done..]))?;
            connection::keep_wal_small(&connection, self.dir());
        }
        Ok(done)
    }
}
