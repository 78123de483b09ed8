//! Search by words. Each session's distinct words are kept folded in one blob and scanned.
//! An FTS index would cost every hook a rewrite, and trigrams cannot match a short Korean word.

use std::collections::HashSet;

use app::api::{List, Paging};
use app::session::AUTOMATIC_SUMMARY;
use app::{Result, Session};
use memchr::memmem::Finder;
use rusqlite::params;
use unicode_normalization::UnicodeNormalization;

use super::failure::OrStorageError;
use super::{Filter, View, Writer};
use crate::capture::{Notebook, clip};

const MAX_LINE: usize = 160;
/// How many characters of a long line are kept ahead of the match.
const LEAD: usize = 24;
const UNINDEXED: &str = "SELECT id FROM sessions WHERE relay_indexed_at IS NOT updated_at";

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

/// A searched word has no spaces, so it lies within one stored word, and repeats can go.
fn distinct_words(texts: &[String]) -> String {
    let mut seen = HashSet::new();
    let words = texts
        .iter()
        .flat_map(|text| text.split_whitespace())
        .filter(|word| seen.insert(*word));
    words.map(fold).collect::<Vec<_>>().join(" ")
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
        let matching = self.matching(&words)?;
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
            let matched_line = best_line(&self.searched_texts(id)?, &words);
            Ok(Session {
                matched_line,
                ..self.get(id)?
            })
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

    fn matching(&self, words: &[&str]) -> Result<HashSet<String>> {
        let finders: Vec<Finder<'_>> = words.iter().map(Finder::new).collect();
        let has_all = |stored: &[u8]| finders.iter().all(|finder| finder.find(stored).is_some());
        let scan = || -> rusqlite::Result<HashSet<String>> {
            // Each page is read once, so a larger cache would only be memory to fault in.
            self.connection.pragma_update(
                None,
                "cache_size",
                super::connection::SMALL_CACHE_PAGES,
            )?;
            let mut statement = self
                .connection
                .prepare_cached("SELECT session_id, words FROM relay_search")?;
            let mut rows = statement.query([])?;
            let mut matching = Vec::new();
            while let Some(row) = rows.next()? {
                if has_all(row.get_ref(1)?.as_bytes()?) {
                    matching.push(row.get(0)?);
                }
            }
            Ok(HashSet::from_iter(matching))
        };
        let mut matching = scan().or_read_error(self.store.dir())?;
        for id in self.column::<String>(UNINDEXED, [])? {
            if has_all(distinct_words(&self.searched_texts(&id)?).as_bytes()) {
                matching.insert(id);
            } else {
                matching.remove(&id);
            }
        }
        Ok(matching)
    }

    /// Everything a search looks at, the most telling first.
    fn searched_texts(&self, relay_id: &str) -> Result<Vec<String>> {
        let notes = "SELECT summary FROM session_updates WHERE session_id = ? AND summary <> ? ORDER BY sequence DESC";
        let mut texts: Vec<String> = self.column(notes, [relay_id, AUTOMATIC_SUMMARY])?;
        let sql = "SELECT notebook_json, session_name, relay_title, working_directory, provider_session_id
                   FROM sessions LEFT JOIN relay_clues ON session_id = id WHERE id = ?";
        let rows = self.rows(sql, [relay_id], |row| {
            let notebook: Notebook = super::record::from_json(row, 0)?;
            Ok((
                notebook.clues,
                (1..=4)
                    .map(|index| row.get(index))
                    .collect::<rusqlite::Result<Vec<Option<String>>>>()?,
            ))
        })?;
        for (clues, names) in rows {
            texts.extend(
                clues
                    .first_request
                    .into_iter()
                    .chain(clues.recent_requests)
                    .chain(clues.last_answer),
            );
            texts.extend(
                clues
                    .todos
                    .into_iter()
                    .map(|todo| todo.text)
                    .chain(clues.files),
            );
            texts.extend(
                clues
                    .last_failure
                    .into_iter()
                    .flat_map(|failure| [failure.command, failure.output]),
            );
            texts.extend(names.into_iter().flatten());
        }
        Ok(texts)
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
        for id in ids {
            let words = distinct_words(&self.searched_texts(&id)?);
            self.execute(
                "INSERT INTO relay_search VALUES (?1, ?2) ON CONFLICT DO UPDATE SET words = ?2",
                params![id, words.as_bytes()],
            )?;
            self.execute(
                "UPDATE sessions SET relay_indexed_at = updated_at WHERE id = ?",
                [&id],
            )?;
        }
        Ok(())
    }

    /// For a write that has added many sessions.
    pub fn index_all(&self) -> Result<()> {
        self.index(u32::MAX)
    }
}

/// The first line with the most of the words, starting near its first match.
fn best_line(texts: &[String], words: &[&str]) -> Option<String> {
    let mut best: Option<(usize, &str)> = None;
    for line in texts.iter().flat_map(|text| text.lines()) {
        let folded = fold(line);
        let score = words.iter().filter(|word| folded.contains(**word)).count();
        if score > best.map_or(0, |(best_score, _)| best_score) {
            best = Some((score, line));
        }
        if score == words.len() {
            break;
        }
    }
    let line: Vec<&str> = best?.1.split_whitespace().collect();
    let is_match = |part: &&str| words.iter().any(|word| fold(part).contains(word));
    let first_match = line.iter().position(is_match).unwrap_or(0);
    let lead = |start: &usize| {
        line[*start..first_match]
            .iter()
            .map(|part| part.chars().count() + 1)
            .sum::<usize>()
    };
    let start = (0..=first_match)
        .rev()
        .take_while(|start| lead(start) <= LEAD)
        .last()
        .unwrap_or(first_match);
    let ellipsis = if start > 0 { "…" } else { "" };
    Some(clip::one_line(
        &format!("{ellipsis}{}", line[start..].join(" ")),
        MAX_LINE,
    ))
}
