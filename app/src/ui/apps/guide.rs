//! How Relay works, its terms, and what to try when it does not.

use leptos::prelude::*;

use super::{facts, section};
use crate::ui::format::badge;
use crate::ui::state::Ui;

type Pair = (&'static str, &'static str);

const STEPS: [(Pair, Pair); 4] = [
    (
        ("Connect once", "한 번만 연결"),
        (
            "Run relay install. In Codex, trust the new hooks under /hooks.",
            "relay install을 실행하세요. Codex에서는 /hooks에서 새 훅을 신뢰해야 합니다.",
        ),
    ),
    (
        ("Work as usual", "평소처럼 작업"),
        (
            "Hooks keep the request, the edited files, the open to-dos and the failing command.",
            "훅이 요청, 수정한 파일, 남은 할 일, 실패한 명령을 기록합니다.",
        ),
    ),
    (
        ("Type “continue”", "“이어서 해줘” 입력"),
        (
            "When one agent stops, open another in the same folder. Relay links the two and hands over.",
            "에이전트가 멈추면 같은 폴더에서 다른 에이전트를 여세요. Relay가 둘을 연결하고 인계합니다.",
        ),
    ),
    (
        ("It checks, then goes on", "확인하고 이어서 작업"),
        (
            "The next agent tests the clues against the real files before it relies on them.",
            "다음 에이전트는 단서를 실제 파일과 대조한 뒤 작업을 계속합니다.",
        ),
    ),
];

const TERMS: [(Pair, Pair); 7] = [
    (
        ("Clues", "단서"),
        (
            "What hooks saw, at most 16 KB a session and with secrets masked. Never the transcript.",
            "훅이 본 내용입니다. 세션당 16 KB 이하이고 비밀 값은 가립니다. 대화 기록은 복사하지 않습니다.",
        ),
    ),
    (
        ("Note", "메모"),
        (
            "What an agent or you wrote about the work. The history keeps every one.",
            "에이전트나 사용자가 작업에 대해 적은 글입니다. 모두 이력에 남습니다.",
        ),
    ),
    (
        ("Handoff", "인계 문서"),
        (
            "A short document, made from clues and notes, for the next agent.",
            "단서와 메모로 만든, 다음 에이전트를 위한 짧은 문서입니다.",
        ),
    ),
    (
        ("Session context", "세션 컨텍스트"),
        (
            "One line that asks an agent to read a session. Pasting it links nothing.",
            "에이전트에게 세션을 읽어 달라고 하는 한 줄입니다. 붙여 넣어도 연결되지는 않습니다.",
        ),
    ),
    (
        ("Agent Session ID", "Agent Session ID"),
        (
            "The agent's own ID, which commands take. The Relay ID (ses_…) is for addresses.",
            "명령에 쓰는, 에이전트 자신의 ID입니다. Relay ID(ses_…)는 주소에 씁니다.",
        ),
    ),
    (
        ("State", "상태"),
        (
            "What Relay observed: active, usage limit, interrupted, ended, or silent for six hours.",
            "Relay가 관찰한 것입니다: 진행 중, 사용 한도, 중단됨, 종료됨, 6시간 동안 활동 없음.",
        ),
    ),
    (
        ("Status", "진행 표시"),
        (
            "What an agent declared: working, blocked, handoff or done.",
            "에이전트가 밝힌 것입니다: 작업 중, 막힘, 인계 대기, 완료.",
        ),
    ),
];

const TROUBLES: [(Pair, Pair); 5] = [
    (
        ("No session appears", "세션이 보이지 않음"),
        (
            "Run relay doctor. Agents run no hooks in a folder that you have not trusted.",
            "relay doctor를 실행하세요. 신뢰하지 않은 폴더에서는 에이전트가 훅을 실행하지 않습니다.",
        ),
    ),
    (
        ("Codex records nothing", "Codex만 기록되지 않음"),
        (
            "Type /hooks in Codex and trust Relay's entries.",
            "Codex에서 /hooks를 입력하고 Relay 항목을 신뢰하세요.",
        ),
    ),
    (
        ("“continue” finds nothing", "이어받을 세션을 못 찾음"),
        (
            "It looks a week back, in the same worktree, on the first prompt only. Use relay pass for any other session.",
            "첫 프롬프트에서만, 같은 워크트리의 최근 일주일을 찾습니다. 그 밖의 세션은 relay pass를 쓰세요.",
        ),
    ),
    (
        ("A sandbox refuses a note", "샌드박스가 메모를 막음"),
        (
            "Have the agent use Relay's MCP tools, or run relay install --allow.",
            "에이전트가 Relay의 MCP 도구를 쓰게 하거나 relay install --allow를 실행하세요.",
        ),
    ),
    (
        ("An old session has gone", "오래된 세션이 사라짐"),
        (
            "Sessions expire after 30 days unless pinned. Set retentionDays in config.json.",
            "고정하지 않은 세션은 30일 뒤 만료됩니다. config.json의 retentionDays로 바꿀 수 있습니다.",
        ),
    ),
];

pub fn guide(ui: Ui) -> AnyView {
    let say = move |(en, ko): Pair| ui.t(en, ko);
    let list = |rows: &[(Pair, Pair)]| {
        facts(
            "facts",
            rows.iter()
                .map(|(term, meaning)| (say(*term), Some(say(*meaning).to_owned()))),
        )
    };
    let stop = |mark: AnyView, name: &'static str, doing: Pair| view! { <div class="stop">{mark}<strong>{name}</strong><span>{say(doing)}</span></div> };
    let leg = |carried: Pair| view! { <div class="leg">{say(carried)}</div> };
    view! {
        <p class="lead">{ui.t("Pick up where the last agent stopped.", "앞 에이전트가 멈춘 곳에서 이어 갑니다.")}</p>
        <figure class="relay-picture">
            {stop(badge("anthropic", "claude-code"), "Claude Code", ("hits its limit", "사용 한도에 걸림"))}
            {leg(("clues", "단서"))}
            {stop(view! { <img src=ui.asset("icons/relay.svg") alt="" /> }.into_any(), "Relay", ("on this machine", "내 컴퓨터에 보관"))}
            {leg(("handoff", "인계 문서"))}
            {stop(badge("openai", "codex"), "Codex", ("“continue”", "“이어서 해줘”"))}
        </figure>
        <ol class="steps">{STEPS.map(|(title, text)| view! { <li><strong>{say(title)}</strong>{say(text)}</li> })}</ol>
        {section(ui.t("Terms", "용어"), list(&TERMS))}
        {section(ui.t("Troubleshooting", "문제 해결"), list(&TROUBLES))}
    }
    .into_any()
}
