use app::api::AgentStatus;
use app::{AgentKind, ErrorCode, State, Status};
use chrono::TimeDelta;
use serde_json::json;

use super::scene::{Scene, ids, login_at_limit};
use super::*;
use crate::session::Record;
use crate::store::SessionRef;
use crate::system::git::Identity;
use crate::work;

fn chosen_for(scene: &Scene, wanted: &Wanted<'_>) -> String {
    match scene.read(|view| choose(view, &scene.place(), wanted)) {
        Choice::Take(session) => session.provider_session_id,
        Choice::Unclear(sessions) => format!("one of {}", ids(&sessions).join(" ")),
        Choice::Elsewhere(sessions) => format!("elsewhere {}", ids(&sessions).join(" ")),
        Choice::Distant(session) => format!("distant {}", session.provider_session_id),
        Choice::Nothing => "nothing".to_owned(),
    }
}

fn chosen(scene: &Scene) -> String {
    chosen_for(scene, &Wanted::default())
}

#[test]
fn waiting_work_beats_a_question_and_a_running_task_but_not_later_edits() {
    let scene = Scene::new();
    assert_eq!(chosen(&scene), "nothing");
    login_at_limit(&scene);
    let aside = scene.window("codex-aside");
    aside.ask("how do I list worktrees?").answer("With git.");
    assert_eq!(chosen(&scene), "claude-login");
    let docs = scene.window("codex-docs");
    docs.ask("Write the docs").edit("README.md");
    assert_eq!(chosen(&scene), "claude-login");
    docs.answer("Written.");
    assert_eq!(chosen(&scene), "one of codex-docs claude-login");
    let folder = scene.path("shop");
    let error = scene
        .store()
        .read(|view| work::latest_work(view, &folder, &[]));
    assert_eq!(error.unwrap_err().code, ErrorCode::AmbiguousSessionId);
    docs.mark(Status::Done);
    assert_eq!(chosen(&scene), "claude-login");
}

#[test]
fn with_nothing_waiting_the_latest_is_taken_even_in_mid_turn() {
    let scene = Scene::new();
    login_at_limit(&scene).mark(Status::Done);
    let docs = scene.window("codex-docs").ask("Write the docs");
    assert_eq!(chosen(&scene), "codex-docs");
    docs.answer("Written.");
    scene.wait(TimeDelta::days(8));
    assert_eq!(chosen(&scene), "distant codex-docs");
}

#[test]
fn work_that_was_left_for_days_of_other_edits_gives_way() {
    let scene = Scene::new();
    login_at_limit(&scene);
    scene.wait(TimeDelta::days(2));
    let docs = scene.window("codex-docs");
    docs.ask("Write the docs").edit("README.md").answer("Done.");
    assert_eq!(chosen(&scene), "codex-docs");
    docs.ask("Add a changelog").hit_limit();
    assert_eq!(chosen(&scene), "codex-docs");
}

#[test]
fn a_topic_or_an_agent_chooses() {
    let scene = Scene::new();
    login_at_limit(&scene);
    let coupons = scene.window("codex-coupons");
    coupons.ask("쿠폰 기능 추가").edit("src/api.js").hit_limit();
    for (topic, agent, expected) in [
        ("", None, "one of codex-coupons claude-login"),
        ("logins", None, "claude-login"),
        ("쿠폰", None, "codex-coupons"),
        ("api", None, "codex-coupons"),
        ("pi", None, "one of codex-coupons claude-login"),
        ("", Some(AgentKind::Claude), "claude-login"),
        ("", Some(AgentKind::Gemini), "nothing"),
    ] {
        let topic: Vec<String> = topic.split_whitespace().map(str::to_owned).collect();
        let wanted = Wanted {
            topic: &topic,
            agent,
            ..Wanted::default()
        };
        assert_eq!(chosen_for(&scene, &wanted), expected, "{topic:?}");
    }
}

#[test]
fn a_run_gives_way_to_the_session_that_started_it() {
    let scene = Scene::new();
    let outer = scene.window("claude-outer");
    outer.ask("Build the coupons").answer("A review runs.");
    let variable = (AgentKind::Claude, "claude-outer".to_owned());
    scene.inherited.replace(vec![variable]);
    let review = scene.window("codex-review");
    review.ask("Judge this diff").edit("notes.md").hit_limit();
    assert_eq!(chosen(&scene), "claude-outer");
    assert!(scene.waiting().is_empty());
    let look = Wanted {
        reach: Reach::Latest,
        ..Wanted::default()
    };
    assert_eq!(chosen_for(&scene, &look), "codex-review");
    // A shared server may keep the variable of a session that is long over.
    outer.event("SessionEnd", json!({}));
    scene.window("codex-later").ask("Write the docs");
    assert_eq!(chosen(&scene), "codex-later");
}

#[test]
fn a_run_is_known_by_its_shell_where_no_id_is_inherited() {
    let scene = Scene::new();
    scene.window("claude-outer").ask("Build the coupons");
    scene
        .variable
        .set(|name| (name == "CLAUDE_CODE_EXECPATH").then(|| "claude".to_owned()));
    scene
        .window("claude-review")
        .ask("Judge this diff")
        .answer("Fine.");
    assert_eq!(chosen(&scene), "claude-outer");
}

#[test]
fn a_time_in_the_future_does_not_outrank_newer_work() {
    let scene = Scene::new();
    scene.wait(TimeDelta::hours(9));
    scene.window("claude-fast").ask("Old task").answer("Done.");
    scene.wait(TimeDelta::hours(-9));
    scene.window("codex-now").ask("New task").answer("Done.");
    assert_eq!(chosen(&scene), "codex-now");
}

#[test]
fn what_waits_in_another_worktree_is_only_named() {
    let scene = Scene::new();
    scene.repository("shop", "git@example.com:acme/shop");
    scene.worktree("fix", "shop");
    scene.enter("fix");
    login_at_limit(&scene);
    scene.enter("shop");
    assert_eq!(chosen(&scene), "elsewhere claude-login");
    assert_eq!(scene.waiting(), ["claude-login"]);
    let codex = scene.window("codex-main");
    let told = codex.say("continue");
    assert!(told.contains("claude-login") && told.contains(&scene.path("fix")));
    assert_eq!(codex.parent(), None);
}

#[test]
fn a_renamed_folder_keeps_its_work_and_a_copy_does_not_share_it() {
    let scene = Scene::new();
    scene.repository("shop", "git@example.com:acme/shop");
    scene.enter("shop/web");
    let login = login_at_limit(&scene);
    scene.repository("copy", "https://example.com/acme/shop.git");
    scene.enter("copy");
    assert_eq!(chosen(&scene), "nothing");
    std::fs::rename(scene.path("shop"), scene.path("store")).unwrap();
    scene.enter("store");
    let folder = scene.path("store");
    let read = scene.read(|view| work::latest_work(view, &folder, &[]));
    assert_eq!(read.working_directory, scene.path("store/web"));
    let briefing = scene.window("codex-next").event("SessionStart", json!({}));
    assert!(briefing.to_string().contains("claude-login"));
    assert_eq!(login.session(), read);
    assert_eq!(read.display_name(), "Fix the login");
}

#[cfg(unix)]
#[test]
fn another_repository_at_the_same_path_gets_none_of_its_work() {
    let scene = Scene::new();
    scene.repository("shop", "git@example.com:acme/shop");
    login_at_limit(&scene);
    std::fs::rename(scene.path("shop"), scene.path("old")).unwrap();
    scene.repository("shop", "git@example.com:acme/blog");
    assert_eq!(chosen(&scene), "nothing");
    scene.window("codex-blog").ask("Write a post");
    assert_eq!(chosen(&scene), "codex-blog");
    scene.enter("old");
    assert_eq!(chosen(&scene), "claude-login");
}

#[test]
fn a_clone_finds_what_was_filed_under_another_machines_path() {
    let scene = Scene::new();
    let project = "laptop:/code/shop";
    let store = scene.store();
    let now = store.now().into();
    let mut record = Record::new("xai", "grok", "there", "/code/shop/web", now);
    record.session.summary = "Half done".to_owned();
    (record.session.project, record.worktree) = (project.to_owned(), project.to_owned());
    let identity = Identity {
        remotes: vec!["example.com/acme/shop".to_owned()],
        root: None,
    };
    let filed = store.write(|writer| {
        writer.save(&mut record)?;
        writer.know_project(project, &identity.into())
    });
    filed.unwrap();
    scene.repository("shop", "ssh://git@example.com/acme/shop.git");
    let folder = scene.path("shop");
    let found = scene.read(|view| work::latest_work(view, &folder, &[]));
    assert_eq!(found.working_directory, scene.path("shop/web"));
}

#[test]
fn the_overview_tells_what_waits_from_what_runs() {
    let scene = Scene::new();
    login_at_limit(&scene);
    let marked = scene.window("codex-marked");
    marked.ask("Plan it").answer("Here.").mark(Status::Handoff);
    scene.window("codex-busy").ask("Write the docs");
    let over = scene.window("codex-over").ask("Tidy up").answer("Done.");
    over.event("SessionEnd", json!({}));
    scene.window("claude-idle").event("SessionStart", json!({}));
    scene.enter("blog");
    scene.window("claude-blog").ask("Write a post").hit_limit();
    assert_eq!(scene.waiting(), ["claude-blog"]);
    let all = scene.read(|view| status(view, &Scope::default()));
    let waiting = ["claude-blog", "codex-marked", "claude-login"];
    assert_eq!(ids(&all.waiting), waiting);
    assert_eq!(ids(&all.running), ["codex-busy"]);
}

#[test]
fn a_limit_holds_until_it_passes_or_a_turn_gets_through() {
    let scene = Scene::new();
    let at_limit = || {
        let statuses = scene.read(|view| agent_statuses(view, &[AgentKind::Gemini]));
        let limited = statuses.iter().filter(|status| status.at_limit);
        assert!(statuses.iter().any(|status| status.alias == "gemini"));
        Vec::from_iter(limited.map(|status| status.alias.clone()))
    };
    let earlier = scene
        .window("claude-earlier")
        .ask("Tidy up")
        .answer("Done.");
    let login = login_at_limit(&scene);
    earlier.mark(Status::Done);
    scene.window("claude-trying").ask("Are you back?");
    assert_eq!(at_limit(), ["claude"]);
    scene.window("claude-trying").answer("Yes.");
    assert!(at_limit().is_empty());
    login.ask("Go further").hit_limit();
    assert_eq!(at_limit(), ["claude"]);
    scene.wait(TimeDelta::hours(6));
    assert!(at_limit().is_empty());
}

#[test]
fn the_best_taker_is_another_agent_with_room() {
    let scene = Scene::new();
    let session = login_at_limit(&scene).session();
    let status = |alias: &str, at_limit: bool, used: u8| AgentStatus {
        alias: alias.to_owned(),
        at_limit,
        used_percent: Some(used),
        limit_resets_at: None,
        can_start: true,
    };
    let mut agents = vec![
        status("grok", true, 0),
        status("claude", false, 0),
        status("codex", false, 95),
        status("gemini", false, 10),
    ];
    for expected in [Some("gemini"), Some("codex"), Some("claude"), None] {
        let best = AgentStatus::best_for(&session, &agents);
        assert_eq!(best.map(|agent| agent.alias), expected);
        agents.pop();
    }
}

#[test]
fn the_week_keeps_limits_that_have_passed_and_each_handover() {
    let scene = Scene::new();
    let claude = login_at_limit(&scene);
    let codex = scene.window("codex-next");
    codex.ask("continue").edit("a.js").hit_limit();
    claude.ask("continue").answer("Finished.");
    let week = scene.read(week);
    let (claude, codex) = (claude.session().id, codex.session().id);
    let limits = Vec::from_iter(week.limits.iter().map(|limit| &limit.session_id));
    assert_eq!(limits, [&claude, &codex]);
    let handovers = Vec::from_iter(week.handovers.iter().map(|it| (&it.from, &it.to)));
    assert_eq!(handovers, [(&claude, &codex), (&codex, &claude)]);
    let states = Vec::from_iter(week.sessions.iter().map(|span| span.state));
    assert_eq!(states, [State::Active, State::Limit]);
}

#[test]
fn a_uuid_may_be_shortened_but_an_exact_id_wins() {
    let scene = Scene::new();
    let stored = [
        "0123abcd-0000-4000-8000-000000000001",
        "0123abcd-1111-4000-8000-000000000002",
        "0123abcd-0",
        "FEDCBA98-0000-4000-8000-000000000003",
        "deadbeef-is-no-uuid",
    ];
    let store = scene.store();
    for id in stored {
        let mut record = Record::new("xai", "grok", id, "/code", store.now().into());
        store.write(|writer| writer.save(&mut record)).unwrap();
    }
    for (given, expected) in [
        ("0123abcd-1", Ok(stored[1])),
        ("0123ABCD-00", Ok(stored[0])),
        ("0123abcd-0", Ok(stored[2])),
        ("fedcba98", Ok(stored[3])),
        ("0123abcd", Err(ErrorCode::AmbiguousSessionId)),
        ("fedcba9", Err(ErrorCode::SessionNotFound)),
        ("deadbeef", Err(ErrorCode::SessionNotFound)),
    ] {
        let target = SessionRef {
            id: given.to_owned(),
            provider: None,
        };
        let found = store.read(|view| view.find(&target));
        let found = found.as_ref().map(|it| it.provider_session_id.as_str());
        assert_eq!(found.map_err(|error| error.code), expected, "{given}");
    }
}

#[test]
fn the_root_is_found_past_200_ancestors() {
    let scene = Scene::new();
    let store = scene.store();
    let chain = store.write(|writer| {
        let mut last = None;
        for number in 0..250 {
            let now = store.now().into();
            let mut record = Record::new("xai", "grok", &number.to_string(), "/code", now);
            last.iter().for_each(|parent| record.link_to(parent));
            writer.save(&mut record)?;
            last = Some(record.session);
        }
        writer.oldest_ancestors(&last.unwrap(), 2)
    });
    assert_eq!(ids(&chain.unwrap()), ["0", "1"]);
}
