use app::{State, Status};
use serde_json::json;

use super::Decision;
use crate::session::Progress;
use crate::session::progress::PendingMessage;
use crate::text::prompt::pass_prompt;
use crate::work;
use crate::work::scene::{Scene, Window, login_at_limit};

const HANDOFF: &str = "<relay-handoff>";

fn busy_with_docs(scene: &Scene) -> Window<'_> {
    let codex = scene.window("codex-docs");
    codex
        .ask("Write the docs")
        .edit("README.md")
        .answer("Half.")
}

#[track_caller]
fn assert_one_line(told: &str) {
    let names_it = told.contains("relay handoff claude-login");
    assert!(names_it && told.lines().count() == 1, "{told}");
}

#[test]
fn a_window_with_no_task_yet_takes_waiting_work() {
    let scene = Scene::new();
    let codex = scene
        .window("codex-open")
        .ask("hi")
        .answer("How can I help?");
    login_at_limit(&scene);
    assert_eq!(codex.say("how do I list worktrees?"), "");
    codex.answer("With git worktree list.");
    assert_eq!(scene.waiting(), ["claude-login"]);
    assert!(codex.say("continue").contains("Fix the login"));
    assert_eq!(codex.parent().as_deref(), Some("claude-login"));
    assert!(scene.waiting().is_empty());
}

#[test]
fn a_window_under_way_takes_nothing_that_does_not_wait() {
    let scene = Scene::new();
    let codex = scene.window("codex-open").ask("hi").answer("Hello.");
    scene.window("claude-other").ask("Drop the old tables");
    assert_eq!(codex.say("continue"), "");
    assert_eq!(codex.parent(), None);
}

#[test]
fn a_window_with_its_own_task_hears_one_line_once() {
    let own_tasks: [fn(Window<'_>) -> Window<'_>; 7] = [
        |it| it.ask("Write the docs").edit("README.md").answer("Half."),
        |it| it.ask("Write the docs").hit_limit(),
        |it| it.ask("Write the docs"),
        |it| it.ask("Plan the docs").answer(&"A step. ".repeat(300)),
        |it| {
            it.ask("Plan the docs")
                .answer("Two pages. Shall I go ahead?")
        },
        |it| it.ask(&"Think about this. ".repeat(30)).answer("Well."),
        |it| {
            ["a?", "b?", "x?", "d?"]
                .iter()
                .fold(it, |it, ask| it.ask(ask).answer("Yes."))
        },
    ];
    for own_task in own_tasks {
        let scene = Scene::new();
        let codex = own_task(scene.window("codex-own"));
        login_at_limit(&scene);
        assert_one_line(&codex.say("continue"));
        assert_eq!(codex.edit("more.md").answer("More.").say("continue"), "");
        assert_eq!((codex.parent(), scene.waiting().len()), (None, 1));
    }
}

#[test]
fn naming_the_work_or_its_agent_takes_it_from_any_window() {
    for prompt in ["Claude hit its limit, continue", "continue the login work"] {
        let scene = Scene::new();
        let codex = busy_with_docs(&scene);
        login_at_limit(&scene);
        assert_one_line(&codex.say("continue the docs"));
        assert!(
            codex.answer("More.").say(prompt).contains(HANDOFF),
            "{prompt}"
        );
        assert!(scene.waiting().is_empty());
    }
}

#[test]
fn work_is_taken_up_where_the_link_cannot_change() {
    let scene = Scene::new();
    busy_with_docs(&scene).hit_limit();
    let taker = scene.window("codex-taker").ask("continue").edit("a.md");
    let login = login_at_limit(&scene);
    let told = taker.answer("Done.").say("take over from claude");
    assert!(told.contains("Fix the login") && login.session().taken_up);
    assert_eq!(taker.parent().as_deref(), Some("codex-docs"));
    taker.edit("session.js").answer("Fixed.");
    assert!(login.say("Is it fixed now?").contains("session.js"));
}

#[test]
fn two_windows_go_back_and_forth_with_asides() {
    let scene = Scene::new();
    let (mut giver, mut taker) = (login_at_limit(&scene), scene.window("codex-open"));
    let mut last_file = "login.js".to_owned();
    for round in 0..5 {
        let mut told = String::new();
        if round % 3 != 1 {
            told += &taker.say("how do I list worktrees?");
            taker.answer("With git.");
        }
        assert_eq!(scene.waiting(), [giver.session().provider_session_id]);
        told += &taker.say("continue");
        assert!(told.contains(&last_file), "{round}: {told}");
        assert!(scene.waiting().is_empty(), "{round}");
        last_file = format!("round-{round}.js");
        assert_eq!(taker.edit(&last_file).answer("More.").say("continue"), "");
        taker.hit_limit();
        (giver, taker) = (taker, giver);
    }
}

#[test]
fn an_edit_after_the_news_takes_the_work_back() {
    let scene = Scene::new();
    let claude = login_at_limit(&scene);
    let codex = scene.window("codex-next");
    codex.ask("continue").edit("safari.js").hit_limit();
    assert!(claude.say("Add a test for Safari").contains("safari.js"));
    assert_eq!(scene.waiting(), ["codex-next"]);
    claude.edit("safari.test.js");
    assert!(scene.waiting().is_empty());
}

#[test]
fn a_second_taker_is_told_of_the_first() {
    let scene = Scene::new();
    login_at_limit(&scene);
    scene
        .window("codex-aside")
        .ask("what is a rebase?")
        .answer("This.");
    scene.window("codex-first").ask("continue").answer("On it.");
    let second = scene.window("claude-second");
    let told = second.say("continue");
    assert!(told.contains("Fix the login") && told.contains("codex-first"));
    assert_eq!(second.parent().as_deref(), Some("claude-login"));
}

#[test]
fn a_look_delivers_and_links_nothing() {
    let scene = Scene::new();
    let docs = busy_with_docs(&scene);
    login_at_limit(&scene);
    assert_one_line(&docs.say("where were we?"));
    for (window, prompt) in [
        (docs, "review what claude just did"),
        (scene.window("codex-new"), "where were we?"),
    ] {
        let told = window.say(prompt);
        assert!(told.contains("login.js") && told.contains("Nothing is linked"));
        assert_eq!(window.parent(), None);
    }
    assert_eq!(scene.waiting(), ["claude-login"]);
}

#[test]
fn its_own_task_gets_nothing_and_an_unsure_prompt_one_line() {
    let scene = Scene::new();
    login_at_limit(&scene);
    assert_eq!(scene.window("codex-own").say("add a continue button"), "");
    let unsure = scene.window("codex-unsure");
    assert_one_line(&unsure.say("Claude hit its limit"));
    assert_eq!(unsure.parent(), None);
}

#[test]
fn a_list_of_choices_can_be_answered() {
    let scene = Scene::new();
    login_at_limit(&scene);
    busy_with_docs(&scene);
    let asker = scene.window("claude-new");
    let told = asker.say("continue");
    assert!(told.contains("codex-docs") && told.contains("claude-login"));
    assert!(!told.contains(HANDOFF));
    asker.answer("Which one?").say("continue the docs work");
    assert_eq!(asker.parent().as_deref(), Some("codex-docs"));
}

#[test]
fn handoff_and_done_last_until_the_session_edits_in_a_later_turn() {
    for status in [Status::Handoff, Status::Done] {
        let scene = Scene::new();
        let codex = scene.window("codex-own").ask("Write the docs");
        codex.mark(status).edit("README.md").answer("Done.");
        codex.ask("Thanks").answer("Welcome.");
        assert_eq!(codex.session().status, Some(status));
        codex.ask("Now the changelog").edit("CHANGES.md");
        assert_eq!(codex.session().status, Some(Status::Working));
        assert!(codex.hit_limit().session().waiting);
    }
}

#[test]
fn the_message_of_a_pass_is_masked_delivered_once_and_kept_as_a_request() {
    let scene = Scene::new();
    let id = login_at_limit(&scene).session().id;
    let secret = format!("ghp_{}", "a1B2".repeat(9));
    let message = format!("Do not commit. Use {secret}");
    let store = scene.store();
    store
        .write(|it| it.set_pass_message(&id, Some(&message)))
        .unwrap();
    let codex = scene.window("codex-next");
    let told = codex.say(&pass_prompt(&id));
    assert!(told.contains("> Do not commit.") && !told.contains(&secret));
    let session = codex.session();
    let clues = scene.read(|view| work::detail(view, session)).clues;
    assert!(clues.last_request().unwrap().starts_with("Do not commit."));
    assert_eq!(scene.read(|view| view.pass_message(&id)), None);
}

#[test]
fn past_90_percent_the_agent_and_the_user_are_told_once() {
    let scene = Scene::new();
    let codex = scene.window("codex-own");
    codex.event("SessionStart", json!({}));
    let reset = scene.store().now().timestamp() + 3600;
    let mut transcript = String::new();
    for (used, is_warned) in [(89, false), (92, true), (97, false)] {
        let limits = json!({ "primary": { "used_percent": used, "resets_at": reset } });
        let payload = json!({ "type": "token_count", "rate_limits": limits });
        transcript += &format!("{}\n", json!({ "type": "event_msg", "payload": payload }));
        scene.write("rollout.jsonl", &transcript);
        let prompt =
            json!({ "prompt": "Add a test", "transcript_path": scene.path("rollout.jsonl") });
        let reply = codex.event("UserPromptSubmit", prompt);
        let notice = reply["systemMessage"].as_str().unwrap_or_default();
        let asks_for_note = reply
            .to_string()
            .contains("relay update --session-id codex-own");
        assert_eq!(
            (notice.contains("92%"), asks_for_note),
            (is_warned, is_warned)
        );
    }
    let statuses = scene.read(|view| crate::work::agent_statuses(view, &[]));
    assert_eq!(statuses[0].used_percent, Some(97));
}

#[test]
fn a_turn_whose_process_has_died_is_interrupted_at_once() {
    let scene = Scene::new();
    scene
        .variable
        .set(|name| (name == "CLAUDE_PID").then(|| std::process::id().to_string()));
    let alive = scene.window("claude-alive").ask("Write the docs");
    scene
        .variable
        .set(|name| (name == "CLAUDE_PID").then(|| "2000000000".to_owned()));
    let dead = scene.window("claude-dead").ask("Fix the login");
    let states = [alive, dead].map(|window| window.session().state);
    assert_eq!(states, [State::Active, State::Interrupted]);
    assert_eq!(scene.waiting(), ["claude-dead"]);
}

#[test]
fn what_format_1_stored_still_reads() {
    let owed =
        json!(["briefing", "recap", { "handoff": "a" }, { "choice": ["a"] }, { "successor": "b" }]);
    let decision = json!({ "linkTo": "a", "toldUntil": "", "stillOwed": owed });
    let decision: Decision = serde_json::from_value(decision).unwrap();
    let progress: Progress = serde_json::from_value(json!({ "owed": owed })).unwrap();
    assert_eq!(decision.pending, progress.pending);
    assert_eq!(
        progress.pending[4],
        PendingMessage::Successor("b".to_owned())
    );
    assert_eq!(decision.link_to.as_deref(), Some("a"));
}

#[test]
fn hooks_that_run_side_by_side_keep_what_the_other_owes_or_has_delivered() {
    use PendingMessage::{Briefing, Handoff};
    let handoff = || Handoff("a".to_owned());
    let settled = |before: Vec<PendingMessage>, planned: Vec<PendingMessage>, mut stored| {
        let decision = json!({ "owedBefore": before, "stillOwed": planned });
        let decision: Decision = serde_json::from_value(decision).unwrap();
        decision.settle(&mut stored);
        stored
    };
    let late_start = settled(vec![], vec![Briefing], vec![Briefing, handoff()]);
    assert_eq!(late_start, [handoff(), Briefing]);
    let late_delivery = settled(vec![Briefing], vec![], vec![Briefing, handoff()]);
    assert_eq!(late_delivery, [handoff()]);
    let after_delivery = settled(vec![handoff()], vec![handoff()], vec![]);
    assert_eq!(after_delivery, []);
}

#[test]
fn older_work_is_not_taken_while_a_fetch_may_bring_newer() {
    let scene = Scene::new();
    scene
        .window("claude-old")
        .ask("Write the docs")
        .edit("README.md")
        .answer("Done.");
    let dir = scene.store().dir().clone();
    std::fs::create_dir_all(dir.sync()).unwrap();
    std::fs::write(dir.sync_settings(), "{}").unwrap();
    let fetch = std::fs::File::create(dir.sync().join("fetching")).unwrap();
    fetch.lock().unwrap();

    let codex = scene.window("codex-new");
    assert!(codex.say("continue").contains("still fetching"));
    assert_eq!(codex.parent(), None);

    let codex = codex.answer("I will wait.");
    login_at_limit(&scene);
    fetch.unlock().unwrap();
    assert!(codex.say("continue").contains("Fix the login"));
}
