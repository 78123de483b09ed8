//! The rules by which two stores' copies of a session merge.

use app::{Clues, Status};
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::{Checked, Packer, PathMap, Tally};
use crate::session::Record;
use crate::store::Replica;
use crate::store::tests::{Desk, named, note};
use crate::store::{Change, Filter};
use crate::work;

fn exported(desk: &Desk) -> String {
    let mut file = String::new();
    let add = |line: &str| {
        file.extend([line, "\n"]);
        Ok(())
    };
    let store = desk.store();
    store
        .read(|view| Packer::new(&store, false).export(view, &Filter::default(), add))
        .unwrap();
    file
}

/// In format 1, which had clues, and no story or stamps.
fn as_version_1(file: &str) -> String {
    let older = |line: &str| {
        let Replica { story, work, .. } = serde_json::from_str(line).unwrap();
        let mut record = Record {
            story,
            work,
            ..Record::default()
        };
        record.settle();
        let line: Value = serde_json::from_str(line).unwrap();
        let awaits_answer = record.story.summary().awaits_answer;
        let notebook = json!({ "clues": record.clues(), "turn": record.work.turn, "awaitsAnswer": awaits_answer });
        let mut older = json!({ "schemaVersion": 1, "notebook": notebook });
        for key in ["session", "parent", "worktree", "history"] {
            older[key] = line[key].clone();
        }
        format!("{older}\n")
    };
    file.lines().map(older).collect()
}

fn import_with(desk: &Desk, file: &str, rules: &[&str]) -> Tally {
    let rules: Vec<String> = rules.iter().map(|rule| (*rule).to_owned()).collect();
    let map = PathMap::parse("--map", &rules).unwrap();
    let checked = Checked::read("file", file.as_bytes()).unwrap();
    checked.import(&desk.store(), &map, |_| ()).unwrap()
}

fn import(desk: &Desk, file: &str) -> Tally {
    import_with(desk, file, &[])
}

/// Two stores that both have the session `s`.
fn pair() -> (Desk, Desk) {
    let (desk, laptop) = (Desk::new(), Desk::new());
    desk.say("s", "Fix the login");
    desk.update("s", note("Old note"));
    laptop.now.set(desk.now.get());
    import(&laptop, &exported(&desk));
    (desk, laptop)
}

fn later_than(desk: &Desk, other: &Desk) {
    desk.now.set(other.now.get() + TimeDelta::minutes(1));
}

fn exchange(one: &Desk, other: &Desk) {
    let latest = one.now.get().max(other.now.get());
    one.now.set(latest);
    other.now.set(latest);
    let (ones, others) = (exported(one), exported(other));
    for (desk, file) in [(one, &others), (other, &ones)] {
        import(desk, file);
        let again = import(desk, file);
        assert_eq!((again.added, again.updated), (0, 0));
    }
}

fn clues(desk: &Desk) -> Clues {
    let detail = desk
        .store()
        .read(|view| work::detail(view, view.find(&named("s"))?));
    detail.unwrap().clues
}

fn told(desk: &Desk) -> Vec<String> {
    let story = desk
        .store()
        .read(|view| work::story(view, &desk.session("s")));
    story.unwrap().into_iter().map(|entry| entry.text).collect()
}

fn status(status: Status) -> Change {
    Change {
        status: Some(status),
        ..Change::default()
    }
}

fn name(name: &str) -> Change {
    Change {
        name: Some(name.to_owned()),
        ..Change::default()
    }
}

#[test]
fn a_later_status_erases_no_newer_work_in_either_version() {
    for saved in [str::to_owned, as_version_1] {
        let (desk, laptop) = pair();
        desk.say("s", "Also fix Safari");
        desk.answer("s", "Safari is fixed");
        desk.update("s", note("New note"));
        later_than(&laptop, &desk);
        laptop.update("s", status(Status::Handoff));
        let (desks, laptops) = (saved(&exported(&desk)), saved(&exported(&laptop)));
        for (side, file) in [(&desk, laptops), (&laptop, desks)] {
            assert_eq!(import(side, &file).updated, 1);
            assert_eq!(import(side, &file).unchanged, 1);
            let session = side.session("s");
            assert_eq!(
                (&*session.summary, session.status),
                ("New note", Some(Status::Handoff))
            );
            assert_eq!(clues(side).last_answer.as_deref(), Some("Safari is fixed"));
            assert_eq!(
                told(side),
                ["Fix the login", "Also fix Safari", "Safari is fixed"]
            );
        }
    }
}

#[test]
fn each_part_goes_to_the_side_that_changed_it_last() {
    let (desk, laptop) = pair();
    laptop.update("s", status(Status::Blocked));
    laptop.pin("s", true);
    later_than(&desk, &laptop);
    desk.update("s", status(Status::Done));
    desk.update("s", name("At the desk"));
    // It is not pinned here, and saying so is still the last word.
    desk.pin("s", false);
    later_than(&laptop, &desk);
    laptop.update("s", name("On the train"));
    exchange(&desk, &laptop);
    for session in [desk.session("s"), laptop.session("s")] {
        let parts = (
            session.session_name.as_deref(),
            session.status,
            session.pinned,
        );
        assert_eq!(parts, (Some("On the train"), Some(Status::Done), false));
    }
}

#[test]
fn stories_join_and_are_masked_on_the_way_in() {
    let (desk, laptop) = pair();
    desk.say("s", "Use the PLACEHOLDER");
    later_than(&laptop, &desk);
    laptop.say("s", "Now the basket");
    import(
        &laptop,
        &exported(&desk).replace("PLACEHOLDER", "password=hunter2hunter2"),
    );
    assert_eq!(
        told(&laptop),
        [
            "Fix the login",
            "Use the password=[masked]",
            "Now the basket"
        ]
    );
    assert!(!laptop.holds("hunter2"));
}

#[test]
fn in_version_1_a_pin_on_either_side_stays() {
    let (desk, laptop) = pair();
    let unpinned = as_version_1(&exported(&laptop));
    laptop.pin("s", true);
    later_than(&desk, &laptop);
    desk.pin("s", false);
    for file in [as_version_1(&exported(&laptop)), unpinned] {
        import(&desk, &file);
        assert!(desk.session("s").pinned);
    }
}

#[test]
fn a_change_made_after_one_from_the_future_wins() {
    let (desk, laptop) = pair();
    laptop.wait(TimeDelta::days(365));
    laptop.update("s", name("From the future"));
    let future = exported(&laptop);
    import(&desk, &future);
    assert!(desk.session("s").updated_at <= desk.now.get().into());
    desk.update("s", name("From the present"));
    assert_eq!(import(&desk, &future).unchanged, 1);
    import(&laptop, &exported(&desk));
    for side in [&desk, &laptop] {
        assert_eq!(side.session("s").session_name.unwrap(), "From the present");
    }
}

#[test]
fn work_after_an_end_elsewhere_reopens_the_session() {
    let (desk, laptop) = pair();
    desk.hook("s", "SessionEnd", json!({ "reason": "other" }));
    later_than(&laptop, &desk);
    laptop.say("s", "Now the basket");
    exchange(&desk, &laptop);
    let (at_desk, on_laptop) = (desk.session("s"), laptop.session("s"));
    assert_eq!((at_desk.ended_at, on_laptop.ended_at), (None, None));
    assert!(at_desk.machine.is_some() && on_laptop.machine.is_none());
}

#[test]
fn of_two_links_that_would_loop_the_newer_stays() {
    let (desk, laptop) = pair();
    desk.record("t", "x");
    exchange(&desk, &laptop);
    assert!(desk.link("s", "t"));
    later_than(&laptop, &desk);
    assert!(laptop.link("t", "s"));
    exchange(&desk, &laptop);
    for side in [&desk, &laptop] {
        assert_eq!(
            (side.parent_of("s"), side.parent_of("t")),
            (Some("t".to_owned()), None)
        );
    }
}

#[test]
fn an_import_brings_back_a_deleted_session_with_its_links() {
    let (desk, _) = pair();
    desk.link("s", "child");
    let file = exported(&desk);
    desk.delete("s");
    assert_eq!(import(&desk, &file).added, 1);
    assert_eq!(desk.parent_of("child").as_deref(), Some("s"));
    assert_eq!(desk.session("s").machine, None);
}

#[test]
fn what_the_typescript_relay_changed_counts_from_its_time() {
    let (desk, laptop) = pair();
    laptop.update("s", name("Earlier"));
    let rename = "UPDATE sessions SET session_name = 'Theirs', updated_at = ?";
    later_than(&desk, &laptop);
    let now = app::Timestamp::from(desk.now.get());
    desk.database().execute(rename, [now.as_str()]).unwrap();
    exchange(&desk, &laptop);
    for side in [&desk, &laptop] {
        assert_eq!(side.session("s").session_name.unwrap(), "Theirs");
    }
}

#[test]
fn repeating_an_import_with_a_map_corrects_it() {
    let (desk, laptop) = pair();
    let file = exported(&desk);
    for folder in ["/mistyped/place", &laptop.project] {
        let rule = format!("{}={folder}", desk.project);
        assert_eq!(import_with(&laptop, &file, &[&rule]).updated, 1);
        let session = laptop.session("s");
        assert_eq!(
            (&*session.working_directory, &*session.project),
            (folder, folder)
        );
        assert_eq!(session.display_name(), "Fix the login");
    }
    assert_eq!(import(&laptop, &file).unchanged, 1);
    assert_eq!(import(&desk, &exported(&laptop)).unchanged, 1);
    assert_eq!(desk.session("s").working_directory, desk.project);
}

#[test]
fn an_old_ancestor_outlasts_the_hooks_that_fire_during_an_import() {
    let (desk, laptop) = (Desk::new(), Desk::new());
    desk.record("ancestor", "x");
    let old = exported(&desk);
    desk.wait(TimeDelta::days(90));
    desk.link("ancestor", "child");
    laptop.now.set(desk.now.get());
    // Enough of it to fill a batch, so that the child comes in a later one.
    let padded = old.replace(
        "\"summary\":\"x\"",
        &format!("\"summary\":\"{}\"", "x ".repeat(7000)),
    );
    let file = padded.repeat(40) + exported(&desk).lines().last().unwrap();
    let checked = Checked::read("file", file.as_bytes()).unwrap();
    let hook = |_| laptop.say("running", "Add a basket");
    checked
        .import(&laptop.store(), &PathMap::default(), hook)
        .unwrap();
    assert_eq!(laptop.parent_of("child").as_deref(), Some("ancestor"));
}

#[test]
fn a_transcript_named_in_an_import_is_never_read() {
    let (desk, laptop) = (Desk::new(), Desk::new());
    let transcript = desk.folder.path().join("s.jsonl");
    std::fs::write(&transcript, "").unwrap();
    let payload = json!({ "prompt": "Fix the login", "transcript_path": transcript });
    desk.hook("s", "UserPromptSubmit", payload);
    import(&laptop, &exported(&desk));
    let said = json!({ "type": "assistant", "message": { "stop_reason": "end_turn", "content": [{ "type": "text", "text": "Private" }] } });
    std::fs::write(&transcript, format!("{said}\n")).unwrap();
    assert!(exported(&desk).contains("Private") && !exported(&laptop).contains("Private"));
}
