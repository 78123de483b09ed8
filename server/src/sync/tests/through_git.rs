use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process::Command;

use app::api::Paging;
use app::{Result, Status};
use chrono::TimeDelta;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::store::Change;
use crate::store::tests::{Desk, note};
use crate::sync::{self, Enrolment, Options, Report, Step};
use crate::transfer::backup::{self, Checked};
use crate::work;

fn options(progress: &dyn Fn(Step)) -> Options<'_> {
    Options {
        may_prompt: false,
        asks_git: true,
        map: &[],
        progress,
    }
}

struct Circle<const N: usize> {
    remote: tempfile::TempDir,
    desks: [Desk; N],
}

impl<const N: usize> Circle<N> {
    fn new() -> Self {
        let circle = Self {
            remote: tempfile::tempdir().unwrap(),
            desks: std::array::from_fn(|_| Desk::new()),
        };
        circle.git(&["init", "--bare"]);
        sync::init(
            &circle.desks[0].store(),
            &circle.enrolment(),
            &options(&|_| ()),
        )
        .unwrap();
        for desk in &circle.desks[1..] {
            circle.join(desk);
        }
        circle
    }

    fn enrolment(&self) -> Enrolment<'_> {
        Enrolment {
            url: self.remote.path().to_str().unwrap(),
            cwd: "/",
            name: None,
        }
    }

    fn join(&self, desk: &Desk) -> Report {
        let key = sync::key(self.desks[0].store().dir()).unwrap();
        sync::join(&desk.store(), &self.enrolment(), &key, &options(&|_| ())).unwrap()
    }

    fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        let output = git
            .current_dir(&self.remote)
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn own_ref(&self, desk: &Desk) -> String {
        let id = crate::transfer::machine::here(desk.store().dir()).id;
        format!("refs/relay/{id}")
    }

    fn commits(&self, desk: &Desk) -> usize {
        self.git(&["rev-list", &self.own_ref(desk)]).lines().count()
    }
}

fn try_sync(desk: &Desk) -> Result<Report> {
    sync::run(&desk.store(), &options(&|_| ()))
}

fn synced(desk: &Desk) -> Report {
    try_sync(desk).unwrap()
}

fn sync_in_turn<const N: usize>(desks: [&Desk; N]) {
    for desk in desks {
        synced(desk);
    }
}

/// Everything that should be the same on every machine.
fn contents(desk: &Desk) -> BTreeMap<String, Value> {
    let whole = |id: String| {
        let session = desk.session(&id);
        let read = desk.store().read(|view| {
            let history = view.history(&session.id, Paging::first(1000))?.items;
            let history: Vec<_> = history.into_iter().map(|it| (it.id, it.summary)).collect();
            Ok(json!({
                "name": session.session_name, "note": session.summary, "status": session.status,
                "pinned": session.pinned, "ended": session.ended_at, "title": session.title,
                "parent": desk.parent_of(&id), "history": history,
                "links": view.links(&session.id)?, "takenUp": session.taken_up,
                "clues": view.record(session.clone())?.work,
                "story": work::story(view, &session)?,
            }))
        });
        (id, read.unwrap())
    };
    desk.ids().into_iter().map(whole).collect()
}

#[derive(Clone, Copy, Debug)]
enum Act {
    Say,
    Answer,
    End,
    Note,
    Name,
    Status(Status),
    Pin(bool),
    Continue(usize),
    /// Links it as a hook does, so that a later `Continue` corrects it.
    Guess(usize),
    Delete,
    Backup,
    Restore,
    Sync,
    /// At this step of its progress.
    KilledSync(usize),
}

fn acts() -> impl Strategy<Value = Vec<(usize, usize, Act)>> {
    let act = prop_oneof![
        5 => Just(Act::Say),
        2 => Just(Act::Answer),
        1 => Just(Act::End),
        2 => Just(Act::Note),
        2 => Just(Act::Name),
        2 => prop::sample::select(&Status::ALL[..]).prop_map(Act::Status),
        2 => any::<bool>().prop_map(Act::Pin),
        3 => (0..4_usize).prop_map(Act::Continue),
        3 => (0..4_usize).prop_map(Act::Guess),
        2 => Just(Act::Delete),
        2 => Just(Act::Backup),
        2 => Just(Act::Restore),
        5 => Just(Act::Sync),
        3 => (1..7_usize).prop_map(Act::KilledSync),
    ];
    prop::collection::vec((0..3_usize, 0..4_usize, act), 40..70)
}

fn backup_of(desk: &Desk) -> std::path::PathBuf {
    desk.folder.path().join("backup.db")
}

fn back_up(desk: &Desk) {
    let _ = std::fs::remove_file(backup_of(desk));
    backup::save(&desk.store(), &backup_of(desk)).unwrap();
}

fn restore(desk: &Desk) {
    let store = desk.store();
    sync::restore(&store, Checked::of(&store, &backup_of(desk)).unwrap()).unwrap();
}

fn guess(desk: &Desk, parent: &str, child: &str) {
    let (parent, child) = (desk.session(parent), desk.session(child));
    let guessed = desk.store().write(|writer| {
        if child.parent_session_id.is_some() || writer.descends_from(&parent.id, &child.id)? {
            return Ok(());
        }
        let mut record = writer.record(child)?;
        record.link_to(&parent);
        record.progress.linked_automatically = true;
        writer.save(&mut record)?;
        writer.add_takeover(&parent.id, &record.session.id, &writer.now().into())
    });
    guessed.unwrap();
}

/// Returns the field of [`contents`] that it set, and to what.
fn perform(desk: &Desk, id: &str, act: Act, text: String) -> Option<(&'static str, Value)> {
    let ids = desk.ids();
    let change = |change: Change| desk.update(id, change);
    match act {
        Act::Sync => drop(synced(desk)),
        Act::KilledSync(at) => {
            let steps = Cell::new(0);
            let die = |_| {
                if steps.replace(steps.get() + 1) == at {
                    resume_unwind(Box::new(()))
                }
            };
            let sync = || sync::run(&desk.store(), &options(&die)).unwrap();
            assert_eq!(
                catch_unwind(AssertUnwindSafe(sync)).is_err(),
                steps.get() > at
            );
        }
        Act::Backup => back_up(desk),
        Act::Restore if backup_of(desk).exists() => {
            restore(desk);
            return Some(("restored", Value::Null));
        }
        Act::Restore => {}
        Act::Say => desk.say(id, &format!("Add the page about {text}")),
        _ if !ids.iter().any(|known| known == id) => {}
        Act::Answer => desk.answer(id, &text),
        Act::End => desk.hook(id, "SessionEnd", json!({ "reason": "other" })),
        Act::Note => {
            change(note(&text));
            return Some(("history", json!(text)));
        }
        Act::Name => {
            change(Change {
                name: Some(text.clone()),
                ..Change::default()
            });
            return Some(("name", json!(text)));
        }
        Act::Status(status) => change(Change {
            status: Some(status),
            ..Change::default()
        }),
        Act::Pin(pinned) => {
            desk.pin(id, pinned);
            return Some(("pinned", json!(pinned)));
        }
        Act::Continue(parent) => drop(desk.link(&parent.to_string(), id)),
        Act::Guess(parent) if ids.contains(&parent.to_string()) => {
            guess(desk, &parent.to_string(), id)
        }
        Act::Guess(_) => {}
        Act::Delete => {
            desk.delete(id);
            return Some(("deleted", Value::Null));
        }
    }
    None
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(4, |cases| cases.parse().unwrap()),
        max_shrink_iters: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn three_stores_end_equal(acts in acts(), hours_ahead in prop::sample::select(&[0, 0, 9, 9000][..])) {
        let Circle { remote: _remote, desks } = Circle::<3>::new();
        let mut now = desks[0].now.get();
        let mut set_clocks = |hours_ahead: i64| {
            now += TimeDelta::minutes(2);
            for (desk, lead) in desks.iter().zip([0, 0, hours_ahead]) {
                desk.now.set(now + TimeDelta::hours(lead));
            }
        };
        let mut changes = Vec::new();
        for (number, (desk, session, act)) in acts.iter().enumerate() {
            set_clocks(if number < acts.len() / 2 { hours_ahead } else { 0 });
            let id = session.to_string();
            let change = perform(&desks[*desk], &id, *act, format!("number {number}"));
            changes.extend(change.map(|(field, value)| (id, field, value)));
        }
        for desk in desks.iter().cycle().take(9) {
            set_clocks(0);
            synced(desk);
        }
        let all = contents(&desks[0]);
        for desk in &desks {
            prop_assert_eq!(&contents(desk), &all);
            let report = synced(desk);
            prop_assert_eq!((report.sent, report.added, report.updated), (0, 0, 0));
        }
        // A restore drops the changes that had not been sent.
        let restored = changes.iter().rposition(|it| it.1 == "restored");
        let was_deleted = |id: &String| changes.iter().any(|it| it.0 == *id && it.1 == "deleted");
        let mut last = BTreeMap::new();
        for (id, field, value) in changes.iter().skip(restored.map_or(0, |at| at + 1)).filter(|change| !was_deleted(&change.0)) {
            match *field {
                "history" => prop_assert!(all[id][field].to_string().contains(&value.to_string())),
                _ => drop(last.insert((id, *field), value)),
            }
        }
        for ((id, field), value) in last.into_iter().filter(|_| hours_ahead == 0) {
            prop_assert_eq!(&all[id][field], value);
        }
    }
}

#[test]
fn a_deletion_beats_later_edits_and_squashes_every_ref_that_had_the_session() {
    let circle = Circle::<3>::new();
    let [desk, laptop, offline] = &circle.desks;
    desk.say("s", "Keep the marzipan recipe quiet");
    desk.link("s", "child");
    sync_in_turn([desk, laptop, offline]);
    laptop.update("s", note("More marzipan"));
    sync_in_turn([laptop, desk]);
    assert_eq!([desk, laptop].map(|it| circle.commits(it)), [2, 2]);
    laptop.delete("s");
    offline.wait(TimeDelta::hours(1));
    offline.update("s", note("Marzipan, later still"));
    assert_eq!(synced(laptop).deletions_sent, 1);
    assert_eq!([offline, desk].map(|it| synced(it).deleted), [1, 1]);
    synced(laptop);
    for side in &circle.desks {
        assert_eq!(
            (side.ids(), circle.commits(side)),
            (vec!["child".to_owned()], 1)
        );
        assert!(!side.holds("arzipan"));
    }
    let newcomer = Desk::new();
    assert_eq!(circle.join(&newcomer).added, 1);
    assert!(!newcomer.holds("arzipan"));
}

#[test]
fn a_session_that_goes_on_after_its_deletion_travels_without_its_past() {
    let circle = Circle::<2>::new();
    let [desk, laptop] = &circle.desks;
    desk.say("s", "Keep the marzipan recipe quiet");
    sync_in_turn([desk, laptop]);
    desk.delete("s");
    desk.say("s", "Now add a basket");
    sync_in_turn([desk, laptop]);
    assert_eq!(laptop.session("s").title.unwrap(), "Now add a basket");
    assert!(!laptop.holds("marzipan"));
}

#[test]
fn a_corrected_link_is_corrected_everywhere_and_can_be_made_again() {
    let circle = Circle::<2>::new();
    let [desk, laptop] = &circle.desks;
    for id in ["meant", "wrong", "taker"] {
        desk.say(id, "Write the docs");
    }
    guess(desk, "wrong", "taker");
    sync_in_turn([desk, laptop]);
    assert!(laptop.session("wrong").taken_up && desk.link("meant", "taker"));
    laptop.pin("taker", true);
    sync_in_turn([laptop, desk, laptop, desk]);
    for side in [desk, laptop] {
        assert!(!side.session("wrong").taken_up && side.session("meant").taken_up);
    }
    let (wrong, taker) = (desk.session("wrong"), desk.session("taker"));
    let store = desk.store();
    let again = store.write(|writer| {
        let undone = writer.links(&taker.id)?.into_iter().find(|it| it.is_undone);
        writer.add_takeover(&wrong.id, &taker.id, &undone.unwrap().at)
    });
    again.unwrap();
    desk.pin("taker", false);
    sync_in_turn([desk, laptop]);
    assert!(laptop.session("wrong").taken_up);
}

#[test]
fn a_restored_session_outlives_every_earlier_deletion_and_no_later_one() {
    // Who deletes it, and whether the machine that restores has heard of that.
    for (deleter, is_heard) in [(0, true), (0, false), (1, true), (1, false)] {
        let circle = Circle::<2>::new();
        let [desk, laptop] = &circle.desks;
        desk.say("s", "Fix the login");
        desk.link("s", "child");
        sync_in_turn([desk, laptop]);
        back_up(desk);
        desk.say("secret", "Keep the marzipan recipe quiet");
        sync_in_turn([desk, laptop]);
        desk.delete("secret");
        circle.desks[deleter].delete("s");
        if is_heard {
            sync_in_turn([laptop, desk, laptop]);
        }
        desk.wait(TimeDelta::hours(1));
        restore(desk);
        desk.update("s", note("A day of new work"));
        sync_in_turn([desk, laptop, desk, laptop]);
        assert_eq!(contents(desk), contents(laptop));
        assert_eq!(laptop.session("s").summary, "A day of new work");
        assert_eq!(laptop.parent_of("child").as_deref(), Some("s"));
        assert_eq!(laptop.ids().len(), 2);
        laptop.wait(TimeDelta::hours(2));
        laptop.delete("s");
        sync_in_turn([laptop, desk]);
        assert_eq!(desk.ids(), ["child"]);
    }
}

#[test]
fn a_session_that_comes_to_be_kept_brings_the_ancestors_that_were_passed_over() {
    let mut circle = Circle::<2>::new();
    circle.desks[0].config.retention_days = 0;
    let [desk, laptop] = &circle.desks;
    for (root, middle) in [("a", "b"), ("x", "y")] {
        desk.record(root, "x");
        desk.link(root, middle);
    }
    synced(desk);
    for days in [50, 1, 1] {
        for side in [desk, laptop] {
            side.wait(TimeDelta::days(days));
            side.record(&format!("{}", side.now.get().timestamp()), "Time passes");
        }
    }
    assert_eq!(synced(laptop).expired, 4);
    desk.link("b", "c");
    desk.pin("y", true);
    sync_in_turn([desk, laptop]);
    let parents = ["c", "b", "y"].map(|id| laptop.parent_of(id).unwrap());
    assert_eq!(parents, ["b", "a", "x"]);
}

#[test]
fn the_clone_of_a_whole_disk_parts_from_its_twin() {
    let circle = Circle::<2>::new();
    let [desk, laptop] = &circle.desks;
    let (data, image) = (
        desk.folder.path().join("data"),
        desk.folder.path().join("image"),
    );
    let copied = Command::new("cp").arg("-R").args([&data, &image]).status();
    assert!(copied.unwrap().success());
    let shared = circle.own_ref(desk);
    desk.say("first", "Fix the login");
    synced(desk);
    std::fs::remove_dir_all(&data).unwrap();
    std::fs::rename(&image, &data).unwrap();
    desk.say("second", "Write the docs");
    assert_eq!(synced(desk).other_machines, 2);
    assert!(circle.own_ref(desk) != shared && desk.session("first").machine.is_some());
    assert_eq!(synced(laptop).added, 2);
}

#[test]
fn retention_is_each_machines_own() {
    let mut circle = Circle::<2>::new();
    circle.desks[0].config.retention_days = 0;
    let [desk, laptop] = &circle.desks;
    for id in ["old", "ancestor", "pinned", "doomed"] {
        desk.record(id, "x");
    }
    desk.pin("pinned", true);
    sync_in_turn([desk, laptop]);
    for days in [50, 1] {
        circle
            .desks
            .iter()
            .for_each(|it| it.wait(TimeDelta::days(days)));
        desk.link("ancestor", "new");
        sync_in_turn([desk, laptop]);
        laptop.pin("new", false);
    }
    desk.delete("doomed");
    synced(desk);
    let report = synced(laptop);
    assert_eq!((report.added, report.expired), (0, 1));
    synced(desk);
    let newcomer = Desk::new();
    newcomer.now.set(desk.now.get());
    assert_eq!(circle.join(&newcomer).added, 3);
    assert_eq!((desk.ids().len(), laptop.ids().len()), (4, 3));
    circle.desks[1].config.retention_days = 90;
    assert_eq!(synced(&circle.desks[1]).added, 1);
}

#[test]
fn ignored_folders_are_neither_sent_nor_taken_in_until_that_changes() {
    let mut circle = Circle::<2>::new();
    let ignored = vec![circle.desks[0].project.clone()];
    circle.desks[0].record("s", "x");
    circle
        .desks
        .iter_mut()
        .for_each(|it| it.config.ignore.clone_from(&ignored));
    assert_eq!(synced(&circle.desks[0]).sent, 0);
    circle.desks[0].config.ignore.clear();
    assert_eq!(synced(&circle.desks[0]).sent, 1);
    assert_eq!(synced(&circle.desks[1]).ignored, 1);
    assert!(circle.desks[1].ids().is_empty());
    circle.desks[1].config.ignore.clear();
    assert_eq!(synced(&circle.desks[1]).added, 1);
}

#[test]
fn a_lost_store_a_lost_ref_and_a_lost_cache_are_all_made_good() {
    let circle = Circle::<2>::new();
    let [desk, laptop] = &circle.desks;
    desk.record("desks", "x");
    laptop.record("laptops", "x");
    sync_in_turn([desk, laptop, desk]);
    let dir = desk.store().dir().clone();
    for file in ["relay.db", "relay.db-wal", "relay.db-shm"] {
        std::fs::remove_file(dir.path().join(file)).unwrap();
    }
    std::fs::remove_dir_all(dir.sync().join("repository.git/objects")).unwrap();
    assert_eq!(synced(desk).added, 2);
    assert_eq!(desk.session("desks").machine, None);
    circle.git(&["update-ref", "-d", &circle.own_ref(laptop)]);
    synced(desk);
    assert_eq!(circle.join(&Desk::new()).added, 2);
}

#[test]
fn what_the_typescript_relay_writes_is_sent_too_and_arrives_masked() {
    let circle = Circle::<2>::new();
    let [desk, laptop] = &circle.desks;
    let insert = "INSERT INTO sessions (id, provider, agent, provider_session_id, working_directory, summary, created_at, updated_at)
        VALUES ('ses_1', 'xai', 'grok', 'theirs', 'D:/work/shop', 'password=hunter2hunter2', ?1, ?1)";
    let database = desk.database();
    let now = app::Timestamp::from(desk.now.get());
    database.execute(insert, [now.as_str()]).unwrap();
    assert_eq!([desk, desk].map(|it| synced(it).sent), [1, 0]);
    synced(laptop);
    assert_eq!(laptop.session("theirs").summary, "password=[masked]");
    let rules = [format!(r"d:\work\shop={}", laptop.project)];
    let mapped = Options {
        map: &rules,
        ..options(&|_| ())
    };
    assert_eq!(sync::run(&laptop.store(), &mapped).unwrap().updated, 1);
    assert_eq!(laptop.session("theirs").project, laptop.project);
}

#[test]
fn a_ref_that_has_grown_is_squashed() {
    let circle = Circle::<1>::new();
    let [desk] = &circle.desks;
    let grow = "UPDATE relay_exchange SET value = json_set(value, '$.appended.files', 499) WHERE key = 'sync'";
    assert_eq!(desk.database().execute(grow, []).unwrap(), 1);
    let commits = ["a", "b", "c"].map(|id| {
        desk.record(id, "x");
        synced(desk);
        circle.commits(desk)
    });
    assert_eq!(commits, [2, 1, 2]);
    assert_eq!(circle.join(&Desk::new()).added, 3);
}
