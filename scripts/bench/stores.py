"""Large stores. Relay itself makes the first 200 sessions from transcripts, and SQL copies them."""

import contextlib
import shutil
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

from machine import Machine, relay
from text import Text
from transcripts import KINDS, TURNS_OF_A_FULL_STORY, Transcript, timestamp

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
PROJECTS = 40
ORIGINALS = 200
# What sync remembers of a session. Without it, a copy counts as made here and not yet sent.
NOT_COPIED = ("relay_stamps", "relay_exchange")
IDENTIFIERS = ("id", "session_id", "provider_session_id", "parent_session_id")
TIMES = ("created_at", "updated_at", "ended_at", "relay_indexed_at")


def fill(machine: Machine, size: int, full_story_every: int) -> list[Transcript]:
    """Sessions over 25 days in 40 projects, each with three notes, and a full story or one of three turns."""
    text, originals, count = Text(machine.root.name), [], min(size, ORIGINALS)
    machine.output(relay("install-hooks"))
    for number in range(count):
        project = machine.project if number % PROJECTS == 0 else machine.root / f"project-{number % PROJECTS}"
        started = datetime.now(UTC) - timedelta(days=25) * (count - number) / count
        originals.append(KINDS[number // PROJECTS % len(KINDS)](machine.home, project, text, started))
        originals[-1].add_turns(TURNS_OF_A_FULL_STORY if number % full_story_every == 0 else 3)
    machine.output(relay("scan", "--json", expect=f'"added":{count}'))
    with contextlib.closing(sqlite3.connect(machine.database)) as database, database:
        _add_notes_and_links(database, text)
    # Writes the search words of the notes.
    machine.output(relay("scan"))
    with contextlib.closing(sqlite3.connect(machine.database, isolation_level=None)) as database:
        _copy_sessions(database, size // count - 1)
    machine.output(relay("list", "--json", expect=f'"total":{size}'))
    return originals


def _add_notes(database: sqlite3.Connection, text: Text, session_id: str, at: str) -> None:
    (last,) = database.execute(
        "SELECT coalesce(max(sequence), 0) FROM session_updates WHERE session_id = ?", [session_id]
    ).fetchone()
    notes = [(f"upd_{text.identifier()}", session_id, last + number, text.sentences(3), at) for number in (1, 2, 3)]
    database.executemany(
        "INSERT INTO session_updates (id, session_id, sequence, summary, created_at) VALUES (?, ?, ?, ?, ?)", notes
    )
    database.execute("UPDATE sessions SET summary = ? WHERE id = ?", [notes[-1][3], session_id])


def _add_notes_and_links(database: sqlite3.Connection, text: Text) -> None:
    sessions = database.execute("SELECT id, updated_at FROM sessions ORDER BY created_at").fetchall()
    for number, (session_id, at) in enumerate(sessions):
        _add_notes(database, text, session_id, at)
        parent = sessions[number - PROJECTS][0] if number >= PROJECTS and number % 3 == 0 else None
        database.execute("UPDATE sessions SET parent_session_id = ?, relay_indexed_at = NULL WHERE id = ?", [parent, session_id])


def _copied(column: str) -> str:
    """Copy number n of a session has IDs that end in n, and is n seconds older."""
    if column in IDENTIFIERS:
        return f"substr({column}, 1, length({column}) - 6) || printf('%06x', n)"
    return f"strftime('%Y-%m-%dT%H:%M:%fZ', {column}, -n || ' seconds')" if column in TIMES else column


def _copy_sessions(database: sqlite3.Connection, copies: int) -> None:
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000")
    database.execute("BEGIN")
    database.execute("CREATE TEMP TABLE copies (n)")
    database.executemany("INSERT INTO copies VALUES (?)", [[number + 1] for number in range(copies)])
    for (table,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
        columns = [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])]
        if table not in NOT_COPIED and (table == "sessions" or "session_id" in columns):
            database.execute(f"INSERT INTO {table} SELECT {', '.join(map(_copied, columns))} FROM copies CROSS JOIN {table}")
    database.execute("COMMIT")
    database.execute("PRAGMA journal_mode = WAL")


def fill_as_typescript_relay(machine: Machine, size: int) -> None:
    """Rows with three notes each, in a store that only the TypeScript Relay has written."""
    text, now, count = Text("typescript"), datetime.now(UTC), min(size, ORIGINALS)
    shutil.copyfile(FIXTURES / "ts-relay/relay.db", machine.database)
    columns = "id, provider, agent, provider_session_id, working_directory, summary, created_at, updated_at"
    with contextlib.closing(sqlite3.connect(machine.database, isolation_level=None)) as database:
        database.executescript("BEGIN; DELETE FROM session_updates; DELETE FROM sessions")
        for number in range(count):
            session_id, at = f"ses_{text.identifier()}", timestamp(now - timedelta(hours=number))
            row = [session_id, "openai", "codex", text.identifier(), f"/code/project-{number % PROJECTS}", "", at, at]
            database.execute(f"INSERT INTO sessions ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
            _add_notes(database, text, session_id, at)
        database.execute("COMMIT")
        _copy_sessions(database, size // count - 1)
