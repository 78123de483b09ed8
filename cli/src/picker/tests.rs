use app::api::{Chain, Detail, History, List, Paging};
use app::clues::{Failure, Todo};
use app::session::{AUTOMATIC_SUMMARY, Git, Update};
use app::story::{Entry, EntryKind};
use app::{AGENTS, AgentKind, Clues, Lang, Session, State, Status, Timestamp};
use chrono::{Local, TimeZone};
use crossterm::event::{Event, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use server::store::Filter;

use super::choice::Choice;
use super::draw::draw;
use super::loader::{Full, Loaded};
use super::marker::Mark;
use super::state::{Exit, Picker};
use crate::render::text::width;

/// A local time, so that the screens read the same in every time zone.
fn at(hour: u32) -> Timestamp {
    Local
        .with_ymd_and_hms(2026, 9, 17, hour, 0, 0)
        .unwrap()
        .to_utc()
        .into()
}

fn session(number: u32, kind: AgentKind, state: State, title: &str, summary: &str) -> Session {
    Session {
        id: format!("ses_{number}"),
        provider: kind.agent().provider.into(),
        agent: kind.agent().agent.into(),
        provider_session_id: format!("{number:02}c0ffee-0001-4a5b-8c7d-000000000001"),
        working_directory: "/code/쇼핑몰".into(),
        project: "/code/쇼핑몰".into(),
        summary: summary.into(),
        title: Some(title.into()),
        created_at: at(9),
        updated_at: at(18),
        state,
        git: Some(Git {
            branch: Some(["feature/login-redirect", "main"][usize::from(number > 1)].into()),
            commit: None,
            dirty: None,
            at: at(18),
        }),
        ..Session::default()
    }
}

fn sessions() -> Vec<Session> {
    vec![
        session(
            1,
            AgentKind::Claude,
            State::Limit,
            "로그인 리다이렉트 수정 🚀",
            "모바일만 남았습니다. Safari에서 쿠키가 사라집니다.",
        ),
        session(
            2,
            AgentKind::Codex,
            State::Active,
            "Retry failed webhooks",
            AUTOMATIC_SUMMARY,
        ),
        session(
            3,
            AgentKind::Gemini,
            State::Ended,
            "\x1b]0;owned\x07\x1b[2J 👨‍👩‍👧",
            "line one\nline two",
        ),
    ]
}

fn loaded(items: Vec<Session>, paging: Paging, total: u64) -> Loaded {
    let session = sessions().remove(0);
    let clues = Clues {
        first_request: Some("로그인 뒤 원래 페이지로 돌아가게 해 줘".into()),
        files: vec!["src/login.js".into()],
        todos: vec![Todo {
            text: "Check Safari".into(),
            ..Todo::default()
        }],
        last_failure: Some(Failure {
            command: "npm test".into(),
            exit_code: Some(1),
            output: "FAIL login.test.js".into(),
        }),
        ..Clues::default()
    };
    let update = Update {
        id: "upd_1".into(),
        session_id: session.id.clone(),
        sequence: 1,
        summary: AUTOMATIC_SUMMARY.into(),
        created_at: at(9),
        status: None,
    };
    let entry = |kind, hour, text: &str| {
        Entry::new(format!("0123456789{hour:02}"), at(hour), kind, text.into())
    };
    let full = Full {
        story: Some(vec![
            entry(
                EntryKind::Request,
                9,
                "로그인 뒤 원래 페이지로 돌아가게 해 줘",
            ),
            entry(
                EntryKind::Plan,
                10,
                "1. Keep the address in a cookie\n2. Redirect to it",
            ),
            entry(EntryKind::Refusal, 11, "No new \u{202e}dependency\x1b[2J"),
            entry(EntryKind::Narration, 12, "Checking Safari next."),
        ]),
        history: History {
            items: vec![update],
            page: Paging::default().of(1),
        },
        chain: Chain {
            items: Vec::new(),
            truncated: false,
        },
        detail: Detail {
            session,
            parent_session: None,
            children: Vec::new(),
            children_page: Paging::default().of(0),
            clues,
        },
    };
    Loaded {
        list: Some((
            Filter::default(),
            List {
                items,
                page: paging.of(total),
            },
        )),
        full: Some(full),
        ..Loaded::default()
    }
}

fn picker(lang: Lang) -> Picker {
    let mut picker = Picker::new(Filter::default(), 0, None, lang);
    picker.is_installed = |agent| ["claude", "codex", "gemini", "grok"].contains(&agent.alias);
    picker.take(loaded(sessions(), Paging::default(), 3));
    picker
}

fn type_keys(picker: &mut Picker, keys: &str) {
    keys.chars()
        .for_each(|key| picker.handle(&Event::Key(KeyCode::Char(key).into())));
}

fn screen(picker: &mut Picker, columns: u16, rows: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
    let frame = terminal.draw(|frame| draw(frame, picker)).unwrap();
    let line = |y| {
        let mut line = String::new();
        while width(&line) < usize::from(columns) {
            line += frame.buffer[(width(&line) as u16, y)].symbol();
        }
        assert_eq!(width(&line), usize::from(columns), "{line}");
        line.trim_end().to_owned()
    };
    (0..rows).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn screens() {
    for lang in [Lang::En, Lang::Ko] {
        for columns in [40, 80, 140] {
            let views =
                [("", 28), (" ", 36), ("s", 20), ("p", 8), ("?", 23)].map(|(keys, rows)| {
                    let mut picker = picker(lang);
                    type_keys(&mut picker, keys);
                    screen(&mut picker, columns, rows)
                });
            insta::assert_snapshot!(
                format!("{}-{columns}", lang.tag()),
                views.join("\n========\n")
            );
        }
    }
}

#[test]
fn every_size_draws_and_shows_no_escape() {
    for keys in [
        "",
        "G",
        " G",
        "sG",
        "jjd*",
        "pjjjj",
        "?",
        "/로그인 아주 긴 검색어를 끝까지 입력합니다",
    ] {
        let mut picker = picker(Lang::Ko);
        type_keys(&mut picker, keys);
        for (columns, rows) in (1..150)
            .step_by(3)
            .flat_map(|columns| [1, 5, 30].map(|rows| (columns, rows)))
        {
            assert!(!screen(&mut picker, columns, rows).contains(['\x1b', '\x07', '\u{202e}']));
        }
    }
}

#[test]
fn columns_go_in_the_stated_order() {
    let mut gone = Vec::new();
    for columns in (20..200).rev() {
        let screen = screen(&mut picker(Lang::En), columns, 5);
        let header = screen
            .lines()
            .nth(1)
            .unwrap()
            .replace("Agent Session ID", "ID");
        assert!(header.contains("Name") && header.contains("ID"), "{header}");
        let hidden = [
            "Project", "Agent", "Branch", "Updated", "Created", "Summary",
        ]
        .into_iter()
        .filter(|title| !header.contains(title));
        gone.extend(
            hidden
                .filter(|title| !gone.contains(title))
                .collect::<Vec<_>>(),
        );
    }
    assert_eq!(
        gone,
        [
            "Summary", "Created", "Updated", "Branch", "Agent", "Project"
        ]
    );
}

#[test]
fn korean_letters_are_their_keys() {
    let mut picker = picker(Lang::Ko);
    type_keys(&mut picker, "ㅓㅓㅏ");
    assert_eq!(picker.selected, 1);
    type_keys(&mut picker, "ㅓ허ㅗ");
    assert_eq!(
        picker.exit,
        Some(Exit::Choose(
            Box::new(sessions().remove(1)),
            Choice::Handoff
        ))
    );
}

#[test]
fn two_keys_pass_to_another_agent() {
    let mut picker = picker(Lang::En);
    type_keys(&mut picker, "p ");
    assert_eq!(
        picker.exit,
        Some(Exit::Choose(
            Box::new(sessions().remove(0)),
            Choice::Pass(AgentKind::Codex.agent())
        ))
    );
}

#[test]
fn new_work_leaves_the_selection_on_its_session() {
    let mut picker = picker(Lang::En);
    type_keys(&mut picker, "j");
    let newer = session(9, AgentKind::Grok, State::Active, "New", "New");
    picker.take(loaded(
        [vec![newer], sessions()].concat(),
        Paging::default(),
        4,
    ));
    assert_eq!(
        (picker.selected, picker.current().unwrap().id.as_str()),
        (2, "ses_2")
    );
}

#[test]
fn the_end_of_a_long_list_is_one_read_away() {
    let mut picker = picker(Lang::En);
    picker.take(loaded(sessions(), Paging::default(), 20_000));
    type_keys(&mut picker, "G");
    assert_eq!(
        picker.request().paging,
        Paging {
            limit: 300,
            offset: 19_800
        }
    );
}

#[test]
fn every_agent_has_a_key_and_its_whole_name() {
    for (index, _) in AGENTS.iter().enumerate() {
        let mut picker = picker(Lang::En);
        picker.is_installed = |_| true;
        type_keys(&mut picker, "p");
        let menu = screen(&mut picker, 40, 16);
        // Past the ten digits, there are the arrows.
        let digit = if index < 10 {
            ((index + 1) % 10).to_string()
        } else {
            " ".to_owned()
        };
        let steps = if index < 10 {
            digit.clone()
        } else {
            "j".repeat(index) + "p"
        };
        type_keys(&mut picker, &steps);
        let Some(Exit::Choose(_, Choice::Pass(agent))) = picker.exit else {
            panic!("no agent for {}", index + 1);
        };
        assert!(menu.contains(&format!("{digit} {}", agent.name)), "{menu}");
    }
}

#[test]
fn the_same_key_takes_a_mark_back() {
    let mut picker = picker(Lang::En);
    type_keys(&mut picker, "jㅇ*");
    assert!(screen(&mut picker, 80, 6).contains("✓ ★ Retry failed webhooks"));
    type_keys(&mut picker, "d*");
    assert!(
        picker
            .marks
            .iter()
            .all(|(target, _)| target.id.starts_with("02c0ffee"))
    );
    assert_eq!(
        Vec::from_iter(picker.marks.iter().map(|(_, mark)| *mark)),
        [
            Mark::Status(Status::Done),
            Mark::Pinned(true),
            Mark::Status(Status::Working),
            Mark::Pinned(false)
        ]
    );
}

#[test]
fn the_story_is_read_only_while_it_is_shown() {
    let mut picker = picker(Lang::En);
    for (keys, with_story) in [("", false), ("s", true), ("s", false), ("s", true)] {
        type_keys(&mut picker, keys);
        assert_eq!(picker.request().with_story, with_story);
    }
    picker.handle(&Event::Key(KeyCode::Esc.into()));
    assert!(!picker.request().with_story);
}

#[test]
fn another_machines_session_is_named_and_not_resumed() {
    let mut picker = picker(Lang::En);
    let mut rows = sessions();
    rows[0].machine = Some("laptop".into());
    picker.take(loaded(rows, Paging::default(), 3));
    type_keys(&mut picker, "r");
    let screen = screen(&mut picker, 100, 28);
    assert_eq!(picker.exit, None);
    for text in [
        "Machine",
        "Usage limit · on laptop",
        "resumed only on laptop",
    ] {
        assert!(screen.contains(text), "{screen}");
    }
}
