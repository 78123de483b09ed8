//! Saying which work is meant, and correcting the choice.

use serde_json::json;

use crate::support::Sandbox;

fn two_tasks() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.hit_limit("login", "Fix the Safari login, 사파리 로그인");
    sandbox.hit_limit("csv", "Add the CSV export");
    sandbox
}

#[test]
fn an_answer_to_the_question_links_the_work_and_is_no_task() {
    for (answer, meant) in [
        ("the csv one", Some("csv")),
        ("the first", Some("csv")),
        ("두 번째", Some("login")),
        ("2", Some("login")),
        ("safari", Some("login")),
        ("사파리 거", Some("login")),
        ("continue the last one", Some("login")),
        ("option 2", Some("login")),
        ("number two", Some("login")),
        ("csv 건이요", Some("csv")),
        ("not the login one, the csv", Some("csv")),
        ("not the csv one", None),
        ("First, run the tests", None),
        ("csv 말고", None),
        ("Add a second csv column to the report", None),
        ("네", None),
        ("the third", None),
    ] {
        let sandbox = two_tasks();
        assert!(
            sandbox
                .prompt("codex", "new", "continue")
                .to_string()
                .contains("Say which")
        );
        sandbox.answer("codex", "new", "Which do you mean?");
        let told = sandbox.prompt("codex", "new", answer).to_string();
        assert_eq!(sandbox.parent_of("new").as_deref(), meant, "{answer}");
        if let Some(meant) = meant {
            assert!(told.contains("<relay-handoff>"));
            assert_eq!(
                sandbox.session("new")["title"],
                sandbox.session(meant)["title"]
            );
            let task = sandbox.run(&["handoff", "new"]).stdout;
            assert!(
                !task.contains(&format!("> {answer}\n")) && !task.contains("Which do"),
                "{task}"
            );
        }
    }
}

#[test]
fn a_choice_may_follow_a_question_and_come_with_an_instruction() {
    for answer in ["the csv one, but don't commit", "the first, and add tests"] {
        let sandbox = two_tasks();
        for prompt in ["continue", "which is further along?", answer] {
            sandbox.prompt("codex", "new", prompt);
        }
        assert_eq!(sandbox.parent_of("new").as_deref(), Some("csv"), "{answer}");
        assert!(sandbox.run(&["handoff", "new"]).stdout.contains(answer));
    }
}

#[test]
fn a_correction_may_name_work_that_does_not_wait() {
    let sandbox = Sandbox::new();
    sandbox.prompt("claude", "login", "Fix the Safari login");
    sandbox.answer("claude", "login", "Half done.");
    sandbox.hit_limit("csv", "Add the CSV export");
    for prompt in ["continue", "wrong one, continue the safari login"] {
        sandbox.prompt("codex", "new", prompt);
    }
    assert_eq!(sandbox.parent_of("new").as_deref(), Some("login"));
}

#[test]
fn a_correction_moves_the_link_and_the_first_task_waits_again() {
    let by_command = [
        "continue",
        "login",
        "--provider=anthropic",
        "--agent=claude-code",
        "--session-id=new",
        "--summary=On it",
    ];
    for correction in [
        "No, wrong one, continue the safari login instead",
        "not the csv one, I meant the login",
        "wrong one, the other one",
        "no, the safari login",
        "sorry, not that one. the login one",
        "actually continue the safari login",
        "no, fix the safari login instead",
        "아니 그거 말고 사파리 로그인 이어서 해줘",
        "",
    ] {
        let sandbox = two_tasks();
        sandbox.prompt("claude", "new", "continue the csv export");
        sandbox.edit("new", "export.js");
        sandbox.answer("claude", "new", "The CSV header is written.");
        assert_eq!(sandbox.waiting(), ["login"]);
        match correction {
            "" => drop(sandbox.json(&by_command)),
            words => assert!(
                sandbox
                    .prompt("claude", "new", words)
                    .to_string()
                    .contains("Fix the Safari"),
                "{words}"
            ),
        }
        assert_eq!(
            (sandbox.parent_of("new").unwrap(), sandbox.waiting()),
            ("login".into(), vec!["csv".into()])
        );
        let handoff = sandbox.run(&["handoff", "new"]).stdout;
        assert!(
            handoff.contains("Fix the Safari") && !handoff.to_lowercase().contains("csv"),
            "{handoff}"
        );
    }
}

#[test]
fn a_no_about_the_work_itself_moves_nothing() {
    let sandbox = two_tasks();
    sandbox.prompt("claude", "new", "continue the csv export");
    for prompt in [
        "no, use semicolons instead",
        "No, fix the login column first",
        "no, the login is wrong",
    ] {
        sandbox.prompt("claude", "new", prompt);
        assert_eq!(sandbox.parent_of("new").as_deref(), Some("csv"), "{prompt}");
    }
}

#[test]
fn pass_takes_a_topic_and_done_ends_the_waiting() {
    let sandbox = two_tasks();
    let passed = sandbox.json(&["pass", "codex", "Safari", "login", "--print"]);
    assert_eq!(passed["sessionId"], sandbox.session("login")["id"]);
    sandbox
        .run_json(&["pass", "codex", "billing", "--print"])
        .error(3, "SESSION_NOT_FOUND");
    sandbox.run_json(&["done"]).error(4, "AMBIGUOUS_SESSION_ID");
    sandbox.json(&["done", "csv"]);
    assert_eq!(
        sandbox.json(&["done"])["session"]["providerSessionId"],
        "login"
    );
    assert_eq!(sandbox.json(&["status"])["waiting"], json!([]));
    sandbox.run_json(&["done"]).error(3, "SESSION_NOT_FOUND");
}

#[test]
fn the_help_has_every_command_in_one_group() {
    let sandbox = Sandbox::new();
    let (help, completions) = (
        sandbox.run(&["--help"]).stdout,
        sandbox.run(&["completions", "fish"]).stdout,
    );
    let offered = completions
        .lines()
        .filter(|line| line.contains("needs_command"));
    let names =
        Vec::from_iter(offered.filter_map(|line| line.split_once(" -a \"")?.1.split('"').next()));
    assert!(
        names.len() > 30 && help.find("Every day") < help.find("Set up"),
        "{names:?}"
    );
    for name in names {
        assert_eq!(
            help.matches(&format!("\n  {name} ")).count(),
            1,
            "{name}: {help}"
        );
    }
}
