//! The two version numbers of a store: the TypeScript Relay's `user_version`, which we never
//! change, and ours in `relay_meta`.

use std::ops::RangeInclusive;

use app::{Error, ErrorCode, Result, text};
use rusqlite::Connection;

use super::failure::OrStorageError;
use crate::DataDir;

const SUPPORTED_BASE: RangeInclusive<i64> = 3..=11;
/// From this `user_version` on, the store has `status` and `pinned` columns of its own.
const BASE_WITH_MARKS: i64 = 4;
const BASE: &str = include_str!("typescript_v3.sql");
/// Append only. After the first they only add tables and columns: that takes no time in a hook, and
/// [`add_stand_ins`] can do the same for a read.
const MIGRATIONS: [&str; 3] = [
    include_str!("migrations/1.sql"),
    concat!(
        include_str!("migrations/2-story.sql"),
        include_str!("migrations/2-work.sql"),
        include_str!("migrations/2-transfer.sql"),
    ),
    concat!(
        include_str!("migrations/3-story.sql"),
        include_str!("migrations/3-arrivals.sql"),
        include_str!("migrations/3-items.sql"),
    ),
];

/// Lets a store that no Relay of ours has written be read with the same queries, and no write.
const STAND_INS: &str = "
    CREATE TEMP VIEW sessions AS SELECT *, NULL AS relay_project, NULL AS relay_worktree,
      NULL AS relay_status, 0 AS relay_pinned, NULL AS relay_title, NULL AS relay_last_clue,
      0 AS relay_worked, NULL AS relay_turn, NULL AS relay_resets_at, NULL AS relay_indexed_at
      FROM main.sessions;
    CREATE TEMP VIEW session_updates AS SELECT *, NULL AS relay_status FROM main.session_updates;
    CREATE TEMP TABLE relay_meta (key, value);
    CREATE TEMP TABLE relay_clues (session_id, notebook_json, progress_json);
    CREATE TEMP TABLE relay_search (session_id, words);
    CREATE TEMP TABLE relay_deleted (identity);";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// `user_version`; 0 for a store that has no tables yet.
    pub base: i64,
    /// How many of our migrations it has had.
    pub ours: usize,
}

impl Layout {
    /// Refuses a store that this Relay cannot use.
    pub(super) fn of(connection: &Connection, dir: &DataDir) -> Result<Self> {
        let (layout, has_tables) = Self::read(connection).or_read_error(dir)?;
        let Self { base, ours } = layout;
        let database = dir.database();
        let path = database.display();
        let (message, hint) = if base > *SUPPORTED_BASE.end() || ours > MIGRATIONS.len() {
            (
                text!(
                    "{path} was written by a newer Relay (version {base}.{ours})",
                    "{path}은(는) 더 새로운 Relay가 기록한 저장소입니다(버전 {base}.{ours})"
                ),
                text!(
                    "Upgrade Relay, or use another store with --data-dir. The file was not changed.",
                    "Relay를 업그레이드하거나 --data-dir로 다른 저장소를 쓰세요. 파일은 바뀌지 않았습니다."
                ),
            )
        } else if SUPPORTED_BASE.contains(&base) || (base == 0 && !has_tables) {
            return Ok(layout);
        } else if base > 0 {
            (
                text!(
                    "{path} has the old store version {base}",
                    "{path}은(는) 오래된 저장소 버전 {base}입니다"
                ),
                text!(
                    "Run `relay list` once with the TypeScript Relay 0.8 to upgrade it to version 3. The file was not changed.",
                    "TypeScript Relay 0.8로 `relay list`를 한 번 실행해 버전 3으로 올리세요. 파일은 바뀌지 않았습니다."
                ),
            )
        } else {
            (
                text!(
                    "{path} is not a Relay store",
                    "{path}은(는) Relay 저장소가 아닙니다"
                ),
                text!(
                    "Move it away, or use another folder with --data-dir. The file was not changed.",
                    "파일을 옮기거나 --data-dir로 다른 폴더를 쓰세요. 파일은 바뀌지 않았습니다."
                ),
            )
        };
        Err(Error::new(ErrorCode::SchemaMismatch, message).with_hint(hint))
    }

    fn read(connection: &Connection) -> rusqlite::Result<(Self, bool)> {
        let base = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        // Kept prepared, since a hook asks in each of its transactions.
        let tables = "SELECT count(*) > 0 AS has_tables, total(name = 'relay_meta') > 0 AS has_meta FROM sqlite_schema";
        let (has_tables, has_meta) = connection
            .prepare_cached(tables)?
            .query_row([], |row| Ok((row.get("has_tables")?, row.get("has_meta")?)))?;
        let version =
            "SELECT CAST(value AS INTEGER) AS version FROM relay_meta WHERE key = 'version'";
        let ours: u32 = match has_meta {
            true => connection
                .prepare_cached(version)?
                .query_row([], |row| row.get("version"))?,
            false => 0,
        };
        Ok((
            Self {
                base,
                ours: ours as usize,
            },
            has_tables,
        ))
    }

    fn has_marks(self) -> bool {
        self.base >= BASE_WITH_MARKS
    }

    /// The columns that a status and a pin are written to.
    pub(super) fn mark_columns(self) -> (&'static str, &'static str) {
        if self.has_marks() {
            ("status", "pinned")
        } else {
            ("relay_status", "relay_pinned")
        }
    }

    /// A row's status. Ours still counts after the TypeScript Relay has upgraded the store.
    pub(super) fn status(self) -> &'static str {
        if self.has_marks() {
            "coalesce(status, relay_status)"
        } else {
            "relay_status"
        }
    }

    pub(super) fn story_details(self) -> &'static str {
        if self.ours < 3 { "NULL" } else { "details" }
    }

    pub(super) fn pinned(self) -> &'static str {
        if self.has_marks() {
            "(pinned OR relay_pinned)"
        } else {
            "relay_pinned"
        }
    }
}

pub(super) fn add_stand_ins(connection: &Connection, layout: Layout) -> rusqlite::Result<()> {
    if layout.base == 0 {
        connection.execute_batch(
            &BASE
                .replace("CREATE TABLE", "CREATE TEMP TABLE")
                .replace("PRAGMA ", "PRAGMA temp."),
        )?;
    } else if layout.ours == 0 {
        connection.execute_batch(STAND_INS)?;
    }
    let done = if layout.base == 0 {
        0
    } else {
        layout.ours.max(1)
    };
    let statements = MIGRATIONS[done..].iter().flat_map(|sql| sql.split(";\n"));
    // A column cannot be added to a stored table, so a query asks the layout for it.
    let mut possible = statements.filter(|sql| done < 2 || sql.contains("CREATE TABLE"));
    possible.try_for_each(|sql| {
        connection.execute_batch(&sql.replace("CREATE TABLE", "CREATE TEMP TABLE"))
    })
}

/// Runs inside the write's own transaction, so a kill leaves the store as it was.
pub(super) fn migrate(connection: &Connection, mut layout: Layout) -> rusqlite::Result<Layout> {
    if layout.base == 0 {
        connection.execute_batch(BASE)?;
        layout.base = *SUPPORTED_BASE.start();
    }
    let is_migrating = layout.ours < MIGRATIONS.len();
    for migration in &MIGRATIONS[layout.ours..] {
        connection.execute_batch(migration)?;
        layout.ours += 1;
        connection.execute(
            "REPLACE INTO relay_meta VALUES ('version', ?)",
            [layout.ours.to_string()],
        )?;
    }
    if is_migrating {
        super::unsettled::build_if_small(connection, layout)?;
    }
    if layout.has_marks()
        && connection.execute(
            "INSERT OR IGNORE INTO relay_meta VALUES ('marks moved', '')",
            [],
        )? > 0
    {
        // The TypeScript Relay has upgraded the store, and its retention knows only its own column.
        connection.execute_batch(
            "UPDATE sessions SET pinned = pinned OR relay_pinned, status = coalesce(status, relay_status),
               relay_pinned = 0, relay_status = NULL WHERE relay_pinned OR relay_status IS NOT NULL",
        )?;
    }
    Ok(layout)
}
