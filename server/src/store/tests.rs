//! The rules of retention, of a wrong clock and of wiping, and a store for other modules' tests.

use std::cell::Cell;

use app::api::Paging;
use app::{AgentKind, Lang, Session};
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::{Change, Filter, NewSession, SessionRef, Store};
use crate::system::paths;
use crate::{Config, DataDir, hook, work};

/// A store with a clock of its own, which moves on a second at each use.
pub(crate) struct Desk {
    pub folder: tempfile::TempDir,
    pub config: Config,
    /// Where its sessions work.
    pub project: String,
    pub now: Cell<DateTime<Utc>>,
}

pub(crate) fn named(id: &str) -> SessionRef {
    SessionRef {
        id: id.to_owned(),
        provider: None,
    }
}

pub(crate) fn note(text: &str) -> Change {
    Change {
        summary: Some(text.to_owned()),
        ..Change::default()
    }
}

fn new_session(id: &str, summary: &str) -> NewSession {
    NewSession {
        provider: "anthropic".to_owned(),
        agent: "claude-code".to_owned(),
        session_id: id.to_owned(),
        summary: summary.to_owned(),
        ..NewSession::default()
    }
}

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = folder.path().join("shop");
        std::fs::create_dir(&project).unwrap();
        Self {
            project: paths::real(&paths::from_native(&project).unwrap()),
            folder,
            config: Config::default(),
            now: Cell::new("2026-03-02T09:00:00Z".parse().unwrap()),
        }
    }

    pub fn wait(&self, time: TimeDelta) {
        self.now.set(self.now.get() + time);
    }

    pub fn store(&self) -> Store {
        self.wait(TimeDelta::seconds(1));
        let path = self.folder.path().join("data");
        let dir = DataDir::new("test", path.to_str().unwrap()).unwrap();
        Store::new(dir, self.config.clone()).at(self.now.get())
    }

    pub fn hook(&self, id: &str, event: &str, mut payload: Value) {
        payload["session_id"] = json!(id);
        payload["cwd"] = json!(self.project);
        payload["hook_event_name"] = json!(event);
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(5);
        let store = self.store().for_hook(deadline);
        let invocation = hook::Invocation::new(AgentKind::Claude, Lang::En);
        hook::run(&store, &invocation, &payload).unwrap();
        assert_eq!(crate::capture::log::entries(store.dir()), []);
    }

    pub fn say(&self, id: &str, prompt: &str) {
        self.hook(id, "UserPromptSubmit", json!({ "prompt": prompt }));
    }

    pub fn answer(&self, id: &str, answer: &str) {
        self.hook(id, "Stop", json!({ "last_assistant_message": answer }));
    }

    pub fn record(&self, id: &str, summary: &str) {
        let new = new_session(id, summary);
        let store = self.store();
        store
            .write(|writer| writer.record_session(new, &self.project))
            .unwrap();
    }

    pub fn update(&self, id: &str, change: Change) {
        let store = self.store();
        store
            .write(|writer| writer.update(&named(id), change))
            .unwrap();
    }

    pub fn pin(&self, id: &str, pinned: bool) {
        let store = self.store();
        store
            .write(|writer| writer.set_pinned(&named(id), pinned))
            .unwrap();
    }

    /// Says whether the store allowed it.
    pub fn link(&self, parent: &str, child: &str) -> bool {
        let (parent, child) = (named(parent), new_session(child, "Took over"));
        let store = self.store();
        let linked = store.write(|writer| writer.take_over(&parent, child, None));
        linked.is_ok()
    }

    pub fn delete(&self, id: &str) {
        assert!(self.store().delete(&named(id), true).unwrap().wiped);
    }

    pub fn session(&self, id: &str) -> Session {
        self.store().read(|view| view.find(&named(id))).unwrap()
    }

    pub fn parent_of(&self, id: &str) -> Option<String> {
        let parent = self.store().read(|view| view.parent(&self.session(id)));
        parent.unwrap().map(|parent| parent.provider_session_id)
    }

    /// Newest first.
    pub fn ids(&self) -> Vec<String> {
        let listed = self
            .store()
            .read(|view| work::list(view, &Filter::default(), Paging::first(1000)));
        let sessions = listed.unwrap().items.into_iter();
        sessions.map(|it| it.provider_session_id).collect()
    }

    pub fn holds(&self, text: &str) -> bool {
        let files = walkdir::WalkDir::new(self.store().dir().path());
        let mut contents = (files.into_iter().flatten()).flat_map(|it| std::fs::read(it.path()));
        contents.any(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
    }

    /// As another program opens it.
    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.store().dir().database()).unwrap()
    }
}

const YEAR: TimeDelta = TimeDelta::days(365);

#[test]
fn an_afternoon_with_the_clock_a_year_ahead_expires_nothing() {
    let desk = Desk::new();
    desk.say("today", "Fix the login");
    desk.wait(YEAR);
    for _ in 0..4 {
        desk.say("ahead", "Add a basket");
        desk.update("ahead", note("Under way"));
        desk.wait(TimeDelta::hours(1));
    }
    desk.wait(-YEAR);
    desk.say("after", "Write the docs");
    assert_eq!(desk.ids(), ["after", "ahead", "today"]);
    desk.wait(YEAR);
    desk.say("again", "The same fault once more");
    assert_eq!(desk.ids().len(), 4);
}

#[test]
fn a_store_of_format_1_trusts_no_leap_either() {
    let desk = Desk::new();
    desk.record("today", "x");
    let forget_the_clock = "DELETE FROM relay_meta WHERE key = 'clock'";
    assert_eq!(desk.database().execute(forget_the_clock, []).unwrap(), 1);
    desk.wait(YEAR);
    desk.say("ahead", "Add a basket");
    assert_eq!(desk.ids(), ["ahead", "today"]);
}

#[test]
fn after_a_real_absence_expiry_is_a_day_late() {
    let desk = Desk::new();
    desk.record("old", "x");
    desk.wait(TimeDelta::days(60));
    desk.record("back", "x");
    assert_eq!(desk.ids(), ["back", "old"]);
    desk.wait(TimeDelta::days(1));
    desk.update("back", note("y"));
    assert_eq!(desk.ids(), ["back"]);
}

#[test]
fn daily_use_expires_on_time() {
    let desk = Desk::new();
    desk.record("old", "x");
    desk.record("daily", "x");
    let days = (1..40).find(|_| {
        desk.wait(TimeDelta::hours(23));
        desk.update("daily", note("y"));
        desk.ids() == ["daily"]
    });
    assert_eq!(days, Some(32));
}

#[test]
fn work_done_while_the_clock_was_behind_is_kept_its_full_time() {
    let desk = Desk::new();
    desk.record("one", "x");
    desk.record("two", "x");
    let before = desk.session("one").updated_at;
    desk.wait(-YEAR);
    desk.record("behind", "x");
    assert_eq!(desk.session("one").updated_at, before);
    desk.wait(YEAR);
    let days = (1..40).find(|_| {
        desk.update("two", note("y"));
        desk.wait(TimeDelta::days(1));
        !desk.ids().contains(&"behind".to_owned())
    });
    assert!(days > Some(29), "{days:?}");
}

#[test]
fn a_session_dated_in_the_future_does_not_outrank_newer_work() {
    for lead in [TimeDelta::hours(9), YEAR] {
        let desk = Desk::new();
        desk.wait(lead);
        desk.record("fast", "x");
        desk.wait(-lead);
        desk.say("newer", "Add a basket");
        assert_eq!(desk.ids(), ["newer", "fast"]);
    }
}

#[test]
fn retention_frees_a_bounded_number_of_bytes_in_one_write() {
    let desk = Desk::new();
    desk.record("mine", "x");
    let long_sessions = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12)
        INSERT INTO sessions (id, provider, agent, provider_session_id, working_directory, summary, created_at, updated_at)
        SELECT i, 'p', 'a', i, '/old', hex(zeroblob(550000)), '2020', '2020' FROM n";
    desk.database().execute(long_sessions, []).unwrap();
    desk.say("mine", "Go on with it");
    let count = "SELECT count(*) FROM sessions";
    let left: u32 = desk
        .database()
        .query_row(count, [], |row| row.get(0))
        .unwrap();
    assert_eq!(left, 9);
}

/// Too large to be rebuilt, with the secret in pages that another program freed without wiping.
fn large_store_with_a_secret() -> Desk {
    let desk = Desk::new();
    desk.say("secret", "Keep the marzipan recipe quiet");
    desk.answer("secret", "The marzipan is safe");
    desk.record("other", "x");
    let work = "PRAGMA secure_delete = OFF;
        CREATE TABLE theirs (data); INSERT INTO theirs VALUES (zeroblob(9000000));
        CREATE TABLE copied AS SELECT replace(hex(zeroblob(600000)), '00', 'marzi' || 'pan');
        DROP TABLE copied";
    desk.database().execute_batch(work).unwrap();
    assert!(desk.holds("marzipan"));
    desk
}

fn assert_wiped_and_sound(desk: &Desk) {
    assert!(!desk.holds("marzipan"));
    let findings = desk.store().read(|view| {
        let leftovers = "SELECT name FROM sqlite_schema WHERE name = 'relay_filler'
                         UNION SELECT key FROM relay_meta WHERE key = 'wipe'";
        Ok([view.damage()?, view.column(leftovers, [])?].concat())
    });
    assert_eq!(findings.unwrap(), Vec::<String>::new());
}

#[test]
fn delete_wipes_free_pages_and_the_wal_without_rebuilding_a_large_store() {
    let desk = large_store_with_a_secret();
    let size = || desk.store().dir().database().metadata().unwrap().len();
    let before = size();
    desk.delete("secret");
    assert_wiped_and_sound(&desk);
    assert!(size().abs_diff(before) < 100_000);
}

#[test]
fn hooks_finish_a_wipe_that_was_interrupted() {
    let desk = large_store_with_a_secret();
    desk.store()
        .delete_unwiped(&named("secret"), false)
        .unwrap();
    desk.say("other", "Go on with it");
    assert!(desk.holds("marzipan"), "one hook does only part of it");
    for _ in 0..5 {
        desk.say("other", "Go on with it");
    }
    assert_wiped_and_sound(&desk);
}

#[test]
fn repeating_an_interrupted_delete_finishes_its_wipe() {
    let desk = large_store_with_a_secret();
    desk.store()
        .delete_unwiped(&named("secret"), false)
        .unwrap();
    assert!(desk.store().delete(&named("secret"), false).is_err());
    assert_wiped_and_sound(&desk);
}

#[test]
fn a_long_job_commits_as_it_goes_and_lets_another_writer_in() {
    let desk = Desk::new();
    desk.record("a", "x");
    let store = desk.store();
    let has_got_in = std::thread::scope(|scope| {
        let (mut rival, mut has_got_in) = (None, false);
        let job = store.write_in_slices(0..400, |writer, _| {
            let write = || store.write(|writer| writer.set_meta("rival", "")).unwrap();
            rival.get_or_insert_with(|| scope.spawn(write));
            has_got_in |= writer.meta("rival")?.is_some();
            if !has_got_in {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            Ok(())
        });
        job.map(|()| has_got_in)
    });
    assert!(has_got_in.unwrap());
}

#[test]
fn a_note_from_outside_leaves_a_limit_standing() {
    let desk = Desk::new();
    desk.say("a", "Fix the login");
    desk.hook("a", "StopFailure", json!({ "error": "rate_limit" }));
    let store = desk.store();
    let noted = store.write(|writer| writer.update(&named("a"), note("Look")));
    assert_eq!(noted.unwrap().state, app::State::Limit);
    desk.update(
        "a",
        Change {
            is_own: true,
            ..note("Working again")
        },
    );
    assert_eq!(desk.session("a").state, app::State::Active);
}

#[test]
fn waiting_work_is_found_with_and_without_its_index() {
    let desk = Desk::new();
    desk.say("cut", "Fix the login");
    desk.hook("cut", "StopFailure", json!({ "error": "rate_limit" }));
    desk.record("settled", "x");
    let look = || {
        let found = desk.store().read(|view| {
            let counts =
                [Some(&*desk.project), None].map(|it| view.unsettled(it, 9).unwrap().len());
            Ok((view.unsettled_index()?, counts))
        });
        let (index, counts) = found.unwrap();
        assert_eq!(counts, [1, 1]);
        index
    };
    let drop_it = format!("DROP INDEX {}", look().unwrap());
    desk.database().execute_batch(&drop_it).unwrap();
    assert_eq!(look(), None);
    desk.store().index_all().unwrap();
    assert!(look().is_some());
}

#[test]
fn a_search_that_is_spread_over_threads_misses_no_session() {
    let desk = Desk::new();
    let record_all = |writer: &super::Writer<'_>| {
        (0..1003).try_for_each(|number| {
            let new = new_session(&format!("s{number}"), ["marzipan", "nougat"][number % 2]);
            writer.record_session(new, &desk.project).map(drop)
        })
    };
    desk.store().write(record_all).unwrap();
    desk.store().index_all().unwrap();
    let total = |word: &str| {
        let filter = Filter {
            words: Some(word.to_owned()),
            ..Filter::default()
        };
        let found = desk
            .store()
            .read(|view| work::list(view, &filter, Paging::first(1)));
        found.unwrap().page.total
    };
    assert_eq!([total("marzipan"), total("nougat")], [502, 501]);
}
