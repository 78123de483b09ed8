//! What is searched in a session, and keeping its words up to date.

use std::time::{Duration, Instant};

use app::story::EntryKind;
use app::{Result, Session};
use rusqlite::params;

use super::super::failure::OrStorageError;

use super::super::{Store, View, Writer, connection};
use super::fold;
use crate::session::Record;

pub const UNINDEXED: &str = "SELECT id FROM sessions WHERE relay_indexed_at IS NOT updated_at";
/// In format 1 the words have no first line, and lack the branch.
const OF_FORMAT_1: &str = "SELECT session_id FROM relay_search WHERE NOT instr(words, x'0a')";
/// Sessions at work change again at once, and a search folds the words of a few on the spot.
const MAY_LACK_WORDS: usize = 4;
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
        let mut seen = foldhash::HashSet::default();
        let words = self.texts.iter().flat_map(|text| text.split_whitespace());
        let mut words: Vec<String> = words.filter(|word| seen.insert(*word)).map(fold).collect();
        // So can a word that begins another: "test" beside "tests", 로그인 beside 로그인을.
        words.sort_unstable_by(|a, b| b.cmp(a));
        words.dedup_by(|word, longer| longer.starts_with(word.as_str()));
        format!("{}\n{}", self.agent, words.join(" "))
    }
}

impl View<'_> {
    pub(super) fn searched(&self, session: &Session) -> Result<Searched> {
        let mut texts = self.notes(&session.id, u32::MAX)?;
        // One damaged row must not stop every search and every write.
        let Record { story, work, .. } = self.whole_record(session.clone()).unwrap_or_default();
        let (mut said, mut answers) = (Vec::new(), Vec::new());
        for entry in story.entries().rev() {
            match entry.kind {
                EntryKind::Request
                | EntryKind::Choice
                | EntryKind::Refusal
                | EntryKind::Goal
                | EntryKind::Plan => said.push(entry.text.clone()),
                EntryKind::Answer | EntryKind::DeadEnd => answers.push(entry.text.clone()),
                EntryKind::Narration => answers.push(crate::facts::dead_ends(&entry.text)),
                EntryKind::Recap | EntryKind::Commit => {}
            }
        }
        texts.extend(said.into_iter().chain(answers));
        texts.extend(
            work.todos
                .into_iter()
                .map(|todo| todo.text)
                .chain(work.files),
        );
        texts.extend(
            work.checks
                .failure
                .into_iter()
                .flat_map(|it| [it.command, it.output]),
        );
        let names = [
            session.session_name.as_deref(),
            session.title.as_deref(),
            session.branch(),
        ];
        let fixed = [
            session.working_directory.as_str(),
            &session.provider_session_id,
        ];
        texts.extend(names.into_iter().flatten().chain(fixed).map(str::to_owned));
        let agent = session.agent.clone();
        Ok(Searched { agent, texts })
    }
}

impl Writer<'_> {
    /// Writes the search words of up to `limit` sessions, other than the one just written.
    pub(crate) fn index(&self, limit: usize) -> Result<()> {
        let ids: Vec<String> = self.column(
            &format!("{UNINDEXED} AND id <> ? LIMIT ?"),
            params![*self.written.borrow(), (limit + MAY_LACK_WORDS) as u32],
        )?;
        if ids.len() > MAY_LACK_WORDS {
            self.index_batch(&ids[..limit.min(ids.len())])?;
        }
        Ok(())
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
                params![
                    relay_id,
                    self.searched(&self.get(relay_id)?)?
                        .stored_form()
                        .as_bytes()
                ],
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
        let sql = format!("{UNINDEXED} UNION {OF_FORMAT_1}");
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
