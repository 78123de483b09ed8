//! Search by words. Each session's distinct words are kept folded in one blob and scanned.
//! An FTS index would cost every hook a rewrite, and trigrams cannot match a short Korean word.

mod excerpt;
mod index;
mod query;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use app::api::{List, Paging};
use app::{Result, Session};
use unicode_normalization::UnicodeNormalization;

use self::index::UNINDEXED;
use self::query::Word;
use super::failure::OrStorageError;
use super::{Filter, View};
use crate::system::parallel;

/// From here on, the words take longer to read than another connection takes to open.
const MANY_SESSIONS: i64 = 1000;

/// Text as a search compares it: without case, and composed, so that 로 does not match 록.
pub fn fold(text: &str) -> String {
    if text
        .chars()
        .all(|character| character.is_ascii() || ('가'..='힣').contains(&character))
    {
        return text.to_ascii_lowercase();
    }
    caseless::Caseless::default_case_fold(text.nfd())
        .nfc()
        .collect()
}

/// What the words of a session lack in format 1.
struct Unstored {
    agent: String,
    branch: String,
}

impl View<'_> {
    /// Pages the sessions that have all the words and pass the rest of the filter.
    pub(super) fn search(
        &self,
        query: &str,
        filter: &Filter,
        paging: Paging,
    ) -> Result<List<Session>> {
        let query = fold(query);
        let words: Vec<&str> = query.split_whitespace().collect();
        let sought = Word::all(&words);
        let matching = self.matching(&sought)?;
        // With nothing else to pass, the total is known and the walk can stop at the page's end.
        let is_only_words = Filter {
            words: None,
            ..filter.clone()
        } == Filter::default();
        let wanted = paging.offset..paging.offset + u64::from(paging.limit);
        let (mut page, mut seen) = (Vec::new(), 0);
        self.visit_ids(filter, |id| {
            if matching.contains(id) {
                page.extend(wanted.contains(&seen).then(|| id.to_owned()));
                seen += 1;
            }
            seen < matching.len() as u64 && !(is_only_words && seen >= wanted.end)
        })?;
        let found = |id: &String| {
            let mut session = self.get(id)?;
            let mut texts = self.searched(&session)?.texts;
            if sought.iter().any(|word| word.names_session(id)) {
                texts.push(id.clone());
            }
            if sought.iter().any(|word| word.names_agent(&session.agent)) {
                texts.extend([session.agent_label().to_owned(), session.agent.clone()]);
            }
            session.matched_line = excerpt::best_line(&texts, &words);
            Ok(session)
        };
        Ok(List {
            items: page.iter().map(found).collect::<Result<_>>()?,
            page: paging.of(if is_only_words {
                matching.len() as u64
            } else {
                seen
            }),
        })
    }

    fn matching(&self, words: &[Word<'_>]) -> Result<HashSet<String>> {
        let last = self.count("SELECT coalesce(max(rowid), 0) FROM relay_search", [])? as i64;
        let mut matching = HashSet::new();
        if last < MANY_SESSIONS {
            matching.extend(self.matching_among(words, 0..=last)?);
        } else {
            // The other snapshots may be a moment newer, which can only put a total off by one.
            let (store, share) = (self.store.unpooled(), last / parallel::threads() as i64 + 1);
            let parts = (0..=last).step_by(share as usize).collect();
            let found = parallel::map(parts, |first| {
                store.read(|view| view.matching_among(words, first..=first + share - 1))
            });
            for part in found {
                matching.extend(part?);
            }
        }
        for id in self.column::<String>(UNINDEXED, [])? {
            let stored = self.searched(&self.get(&id)?)?.stored_form();
            let (agent, stored) = parts(stored.as_bytes());
            if words.iter().all(|word| has(word, &id, agent, stored)) {
                matching.insert(id);
            } else {
                matching.remove(&id);
            }
        }
        Ok(matching)
    }

    fn matching_among(&self, words: &[Word<'_>], rows: RangeInclusive<i64>) -> Result<Vec<String>> {
        let scan = || -> rusqlite::Result<Vec<String>> {
            // Each page is read once, so a larger cache would only be memory to fault in.
            self.connection.pragma_update(
                None,
                "cache_size",
                super::connection::SMALL_CACHE_PAGES,
            )?;
            let mut statement = self.connection.prepare_cached(
                "SELECT session_id, words FROM relay_search WHERE rowid BETWEEN ? AND ?",
            )?;
            let id_column = statement.column_index("session_id")?;
            let words_column = statement.column_index("words")?;
            let mut rows = statement.query([rows.start(), rows.end()])?;
            let (mut matching, mut unstored) = (Vec::new(), None);
            while let Some(row) = rows.next()? {
                let id = row.get_ref(id_column)?.as_str()?;
                let (agent, stored) = parts(row.get_ref(words_column)?.as_bytes()?);
                if agent.is_none() && unstored.is_none() {
                    unstored = Some(self.unstored(words)?);
                }
                let added = unstored.as_ref().and_then(|unstored| unstored.get(id));
                let is_added = |word: &Word<'_>| added.is_some_and(|added| added.has(word));
                if words
                    .iter()
                    .all(|word| is_added(word) || has(word, id, agent, stored))
                {
                    matching.push(id.to_owned());
                }
            }
            Ok(matching)
        };
        scan().or_read_error(self.store.dir())
    }

    /// By Relay ID, the sessions whose agent or branch has one of the words.
    fn unstored(&self, words: &[Word<'_>]) -> rusqlite::Result<HashMap<String, Unstored>> {
        let sql = format!(
            "SELECT id, agent, {} AS branch FROM sessions",
            super::list::BRANCH
        );
        let mut statement = self.connection.prepare_cached(&sql)?;
        let mut rows = statement.query([])?;
        let mut found = HashMap::new();
        while let Some(row) = rows.next()? {
            let branch: Option<String> = row.get("branch")?;
            let unstored = Unstored {
                agent: row.get("agent")?,
                branch: fold(&branch.unwrap_or_default()),
            };
            if words.iter().any(|word| unstored.has(word)) {
                found.insert(row.get("id")?, unstored);
            }
        }
        Ok(found)
    }
}

impl Unstored {
    fn has(&self, word: &Word<'_>) -> bool {
        word.names_agent(&self.agent) || word.is_in(self.branch.as_bytes())
    }
}

/// The agent and the words of a stored form.
fn parts(stored: &[u8]) -> (Option<&str>, &[u8]) {
    match memchr::memchr(b'\n', stored) {
        Some(end) => (str::from_utf8(&stored[..end]).ok(), &stored[end + 1..]),
        None => (None, stored),
    }
}

fn has(word: &Word<'_>, relay_id: &str, agent: Option<&str>, words: &[u8]) -> bool {
    word.is_in(words)
        || agent.is_some_and(|agent| word.names_agent(agent))
        || word.names_session(relay_id)
}
