//! Every command, with lines ready to paste for the selected session.

use leptos::prelude::*;

use super::{section, settings};
use crate::ui::copy::{self, Copyable};
use crate::ui::state::Ui;
use crate::{AgentKind, Session, Shell, lines, t};

/// A line, and what it does in English and in Korean.
type Example = (&'static str, &'static str, &'static str);

const GROUPS: [(&str, &str, &[Example]); 5] = [
    (
        "Hand over",
        "넘기기",
        &[
            (
                "pass {next} {session}",
                "Start another agent on this work",
                "다른 에이전트를 실행해 이 작업을 넘깁니다",
            ),
            (
                "handoff {session}",
                "Print the handoff document",
                "인계 문서를 출력합니다",
            ),
            (
                "continue {parent}",
                "From inside an agent: take this session over",
                "에이전트 안에서 이 세션을 이어받습니다",
            ),
        ],
    ),
    (
        "Look",
        "찾아보기",
        &[
            (
                "list --project {folder}",
                "List this project's sessions",
                "이 프로젝트의 세션을 나열합니다",
            ),
            (
                "search {words}",
                "Find words in notes, clues and files",
                "메모, 단서, 파일에서 단어를 찾습니다",
            ),
            (
                "show {session} --history",
                "Show a session with every note",
                "세션과 모든 메모를 봅니다",
            ),
            (
                "latest {alias}",
                "Show an agent's latest session",
                "에이전트의 최근 세션을 봅니다",
            ),
            (
                "chain {session}",
                "Show what came before and after",
                "앞뒤로 이어진 세션을 봅니다",
            ),
            (
                "web --open",
                "Open this desktop; --headless and --close run it in the background",
                "이 데스크톱을 엽니다. --headless, --close로 백그라운드 실행과 종료",
            ),
            (
                "demo",
                "Open the desktop on made-up sessions",
                "예시 세션으로 데스크톱을 엽니다",
            ),
        ],
    ),
    (
        "Write",
        "기록하기",
        &[
            (
                "update --session-id {id} --provider {provider} --summary {note}",
                "Leave a note",
                "메모를 남깁니다",
            ),
            (
                "record --provider {provider} --agent {agent} --session-id 'NEW_ID' --summary {note}",
                "Record a session by hand",
                "세션을 직접 기록합니다",
            ),
            (
                "pin {session}",
                "Keep it from expiring",
                "만료되지 않게 고정합니다",
            ),
            (
                "unpin {session}",
                "Let it expire again",
                "고정을 해제합니다",
            ),
            (
                "delete {session}",
                "Delete it and wipe its text",
                "세션을 삭제하고 내용을 지웁니다",
            ),
        ],
    ),
    (
        "Move data",
        "데이터 옮기기",
        &[
            (
                "scan --days 30",
                "Add sessions from before Relay was installed",
                "Relay 설치 전의 세션을 가져옵니다",
            ),
            (
                "export --output sessions.jsonl",
                "Write sessions to a file",
                "세션을 파일로 내보냅니다",
            ),
            (
                "import sessions.jsonl",
                "Merge such a file into this store",
                "내보낸 파일을 이 저장소에 합칩니다",
            ),
        ],
    ),
    (
        "Set up",
        "설치와 점검",
        &[
            (
                "install",
                "Connect the agents on this machine",
                "이 컴퓨터의 에이전트를 연결합니다",
            ),
            ("install-hooks", "Add only the hooks", "훅만 추가합니다"),
            ("install-skills", "Add only the skill", "스킬만 추가합니다"),
            ("doctor", "Check the set-up", "설치 상태를 점검합니다"),
            (
                "completions {shell}",
                "Print a completion script",
                "자동 완성 스크립트를 출력합니다",
            ),
            (
                "uninstall",
                "Take Relay out of the agents' settings",
                "에이전트 설정에서 Relay를 제거합니다",
            ),
            (
                "mcp",
                "Serve tools to an agent, which starts it itself",
                "에이전트에 도구를 제공합니다. 에이전트가 직접 실행합니다",
            ),
            (
                "hook {alias}",
                "Take an event from an agent, which calls it itself",
                "에이전트의 이벤트를 받습니다. 에이전트가 직접 호출합니다",
            ),
        ],
    ),
];

/// Only the example is searched for blanks, so braces in stored text stay as they are.
pub fn filled(example: &str, session: Option<&Session>, shell: Shell) -> String {
    let stand_in = Session {
        provider_session_id: "SESSION_ID".to_owned(),
        provider: "anthropic".to_owned(),
        agent: "claude-code".to_owned(),
        project: ".".to_owned(),
        ..Session::default()
    };
    let session = session.unwrap_or(&stand_in);
    let own = session.known_agent().unwrap_or(AgentKind::Claude.agent());
    let word = |word: &str| match word {
        "{next}" => if own.kind == AgentKind::Codex {
            "claude"
        } else {
            "codex"
        }
        .to_owned(),
        "{alias}" => own.alias.to_owned(),
        "{shell}" => shell.as_str().to_owned(),
        "{id}" => shell.quote(&session.provider_session_id),
        "{provider}" => shell.quote(&session.provider),
        "{agent}" => shell.quote(&session.agent),
        "{folder}" => shell.quote(&session.project),
        "{words}" => shell.quote(session.project_name().trim_start_matches('-')),
        "{note}" => shell.quote("Goal; state; next step"),
        plain => plain.to_owned(),
    };
    let words = |text: &str| text.split(' ').map(word).collect::<Vec<_>>().join(" ");
    match example.split_once(" {session}") {
        Some((verb, flags)) => lines::command_on(&words(verb), session, flags, shell),
        None if example.ends_with("{parent}") => {
            let dashes = if session.provider_session_id.starts_with('-') {
                "-- "
            } else {
                ""
            };
            words(&format!(
                "relay continue --summary {{note}} --parent-provider {{provider}} {dashes}{{id}}"
            ))
        }
        None => format!("relay {}", words(example)),
    }
}

pub fn commands(ui: Ui) -> AnyView {
    let row = move |&(line, en, ko): &Example| {
        let what = Copyable::Example(line);
        view! { <li><p>{ui.t(en, ko)}</p><div class="line"><code>{move || what.text(ui)}</code>{copy::button(ui, what, "bare", ())}</div></li> }
    };
    let subject = move || match ui
        .session()
        .map(|session| session.display_name().to_owned())
    {
        Some(name) => t!(ui.lang(), "Filled in for “{name}”", "“{name}” 세션 기준"),
        None => t!(
            ui.lang(),
            "Select a session to fill these in",
            "세션을 선택하면 값이 채워집니다"
        ),
    };
    view! {
        <div class="setting"><span class="grow">{subject}</span>{settings::shell_choice(ui, "commands-shell")}</div>
        {GROUPS.map(|(en, ko, examples)| section(ui.t(en, ko), view! { <ul class="examples">{examples.iter().map(row).collect_view()}</ul> }))}
    }
    .into_any()
}
