//! How Relay works, its terms, and what to try when it does not.

use leptos::prelude::*;

use crate::ui::parts::{
    agent_name, all, badge, block, code, drawn, facts, paragraph, section, span, with_code,
};
use crate::ui::state::Ui;
use crate::{AGENTS, Agent};

/// English and Korean. What stands between backticks is code.
type Pair = (&'static str, &'static str);

const STEPS: [(Pair, Pair); 4] = [
    (
        ("Connect once", "한 번만 연결"),
        (
            "Run `relay install`. It says if an agent needs you to trust the new hooks.",
            "`relay install` 명령을 실행하세요. 에이전트에서 새 훅을 신뢰해야 하면 알려 줍니다.",
        ),
    ),
    (
        ("Work as usual", "평소처럼 작업"),
        (
            "Hooks keep what you asked, the answers, the plan, the edited files and the failing check.",
            "훅이 요청과 답변, 계획, 수정한 파일, 실패한 검사를 기록합니다.",
        ),
    ),
    (
        ("Type “continue”", "“이어서 해줘” 입력"),
        (
            "When one agent stops, say so to another in the same folder, in your own words. Or run `relay pass`.",
            "에이전트가 멈추면 같은 폴더의 다른 에이전트에게 편하게 말하세요. `relay pass` 명령도 됩니다.",
        ),
    ),
    (
        ("It checks, then goes on", "확인하고 이어서 작업"),
        (
            "The next agent tests the handoff against the real files, and asks `relay recall` for the rest.",
            "다음 에이전트는 인계 문서를 실제 파일과 대조하고, 빠진 내용은 `relay recall` 명령으로 찾습니다.",
        ),
    ),
];

const WARNING: Pair = (
    "Masking can miss. Relay hides what looks like a key or a password before it stores anything, but not every secret looks like one. Read a handoff before you paste it elsewhere. `relay forget` removes sentences, `relay delete` a session, `<private>…</private>` keeps a part of a prompt out, and `ignore` in `config.json` a folder.",
    "가리기는 놓칠 수 있습니다. Relay는 키나 비밀번호로 보이는 값을 저장 전에 가리지만, 모든 비밀 값을 알아보지는 못합니다. 인계 문서를 다른 곳에 붙여 넣기 전에 읽어 보세요. `relay forget` 명령은 문장을, `relay delete` 명령은 세션을 지웁니다. 프롬프트의 `<private>…</private>` 부분은 저장하지 않고, `config.json`의 `ignore`는 폴더를 제외합니다.",
);

const TERMS: [(Pair, Pair); 11] = [
    (
        ("Today", "오늘"),
        (
            "The work that waits and runs, each agent's quota, and the past week. `relay status` tells the same in a terminal.",
            "대기 중이거나 진행 중인 작업, 에이전트별 사용량, 지난 일주일입니다. 터미널에서는 `relay status` 명령으로 봅니다.",
        ),
    ),
    (
        ("Waiting", "대기 중"),
        (
            "Cut short or marked for handoff, and neither taken up nor ended with `relay done`.",
            "도중에 끊겼거나 인계 대기로 표시됐고, 아직 이어받거나 `relay done` 명령으로 끝내지 않은 작업입니다.",
        ),
    ),
    (
        ("Rule", "규칙"),
        (
            "A standing instruction of yours. One that Relay finds in your words follows that work. One that you start with `rule:` reaches every session of the project. `relay rules` lists both.",
            "계속 지켜야 할 사용자의 지시입니다. Relay가 대화에서 찾은 규칙은 그 작업을 따라가고, `규칙:`으로 시작해 입력한 규칙은 프로젝트의 모든 세션에 전달됩니다. `relay rules` 명령으로 봅니다.",
        ),
    ),
    (
        ("Story", "이야기"),
        (
            "What you and the agent said, in order, at most 64 KB a session. It holds no file contents.",
            "사용자와 에이전트가 한 말을 순서대로 모은 것입니다. 세션당 64 KB 이하이고 파일 내용은 담지 않습니다.",
        ),
    ),
    (
        ("Clues", "단서"),
        (
            "The edited files, the open to-dos and the failing check.",
            "수정한 파일, 남은 할 일, 실패한 검사입니다.",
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
            "A short document for the next agent, made from the story, the clues and the notes.",
            "이야기, 단서, 메모로 만든, 다음 에이전트를 위한 짧은 문서입니다.",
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
            "The agent's own ID, which commands take. The Relay ID (`ses_…`) is for addresses.",
            "명령에 쓰는, 에이전트 자신의 ID입니다. Relay ID(`ses_…`)는 주소에 씁니다.",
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

const TROUBLES: [(Pair, Pair); 9] = [
    (
        ("No session appears", "세션이 보이지 않음"),
        (
            "Run `relay doctor`. Agents run no hooks in a folder that you have not trusted.",
            "`relay doctor` 명령을 실행하세요. 신뢰하지 않은 폴더에서는 에이전트가 훅을 실행하지 않습니다.",
        ),
    ),
    (
        ("One agent records nothing", "한 에이전트만 기록되지 않음"),
        (
            "It may be waiting for you to trust Relay's entries under `/hooks`.",
            "`/hooks`에서 Relay 항목을 신뢰해야 할 수 있습니다.",
        ),
    ),
    (
        ("“continue” takes other work", "다른 작업을 이어받음"),
        (
            "It takes what waits in the same worktree. Say “no, continue the login instead”, and the link moves. Or use “Pass to”.",
            "같은 워크트리에서 대기 중인 작업을 고릅니다. “아니, 로그인 작업을 이어서 해줘”라고 하면 연결이 바뀝니다. “넘기기”를 써도 됩니다.",
        ),
    ),
    (
        (
            "The work is on another machine",
            "작업이 다른 컴퓨터에 있음",
        ),
        (
            "Run `relay sync init` on one and `relay sync join` on the other. Sessions then travel encrypted through your own git remote.",
            "한쪽에서 `relay sync init`, 다른 쪽에서 `relay sync join` 명령을 실행하세요. 세션이 내 git 원격 저장소를 거쳐 암호화되어 옮겨집니다.",
        ),
    ),
    (
        (
            "The half-written code stayed there",
            "작성 중이던 코드가 그쪽에 남음",
        ),
        (
            "Set `\"syncCode\": true` in `config.json` there. `relay apply` then brings it here.",
            "그 컴퓨터의 `config.json`에 `\"syncCode\": true`를 넣으세요. 그러면 `relay apply` 명령으로 가져올 수 있습니다.",
        ),
    ),
    (
        ("Every agent is at its limit", "모든 에이전트가 한도에 걸림"),
        (
            "`relay pass --wait` passes the work on as soon as one is free.",
            "`relay pass --wait` 명령은 에이전트 하나가 풀리는 대로 작업을 넘깁니다.",
        ),
    ),
    (
        (
            "Claude Code shows no quota",
            "Claude Code 사용량이 보이지 않음",
        ),
        (
            "Run `relay install --quota`. Your own status line stays as it is.",
            "`relay install --quota` 명령을 실행하세요. 쓰던 상태 표시줄은 그대로 유지됩니다.",
        ),
    ),
    (
        ("A sandbox refuses a note", "샌드박스가 메모를 막음"),
        (
            "Have the agent use Relay's MCP tools, or run `relay install --allow`.",
            "에이전트가 Relay의 MCP 도구를 쓰게 하거나 `relay install --allow` 명령을 실행하세요.",
        ),
    ),
    (
        ("An old session has gone", "오래된 세션이 사라짐"),
        (
            "Sessions expire after 30 days, unless they are pinned or their work waits. Set `retentionDays` in `config.json`.",
            "고정하지 않았고 대기 중이지도 않은 세션은 30일 뒤 만료됩니다. `config.json`의 `retentionDays`로 바꿀 수 있습니다.",
        ),
    ),
];

#[component]
pub fn Guide() -> AnyView {
    let ui = Ui::get();
    let say = move |(en, ko): Pair| drawn(move || with_code(ui.t(en, ko)));
    let list = |rows: &'static [(Pair, Pair)]| {
        let row = move |(term, meaning): &(Pair, Pair)| {
            (
                ui.t(term.0, term.1).to_owned(),
                with_code(ui.t(meaning.0, meaning.1)),
            )
        };
        drawn(move || facts("facts", rows.iter().map(row).collect()))
    };
    let stop = |mark: AnyView, name: &str, doing: Pair| {
        block(
            "stop",
            [mark, span("name", name), paragraph("quiet", say(doing))],
        )
    };
    let leg = |carried: Pair| paragraph("leg", say(carried));
    let [giver, taker, ..] = &AGENTS;
    let picture = all([
        stop(
            badge(Some(giver), ""),
            giver.name,
            ("hits its limit", "사용 한도에 걸림"),
        ),
        leg(("story", "이야기")),
        stop(
            view! { <img src=ui.asset("icons/relay.svg") alt="" /> }.into_any(),
            "Relay",
            ("on this machine", "내 컴퓨터에 보관"),
        ),
        leg(("handoff", "인계 문서")),
        stop(
            badge(Some(taker), ""),
            taker.name,
            ("“continue”", "“이어서 해줘”"),
        ),
    ]);
    let step = |(title, text): (Pair, Pair)| {
        view! { <li><strong>{say(title)}</strong>{say(text)}</li> }.into_any()
    };
    let agent = |agent: &'static Agent| {
        paragraph(
            "",
            all([
                badge(Some(agent), ""),
                agent_name(Some(agent), ""),
                code(agent.alias),
            ]),
        )
    };
    let config = drawn(move || {
        let folder = ui.store.get().unwrap_or_default().data_directory.clone();
        let words = ui.t(
            "Settings go into this file. Create it if it is not there: ",
            "설정은 이 파일에 적습니다. 없으면 새로 만드세요: ",
        );
        paragraph(
            "",
            all([span("", words), code(&format!("{folder}/config.json"))]),
        )
    });
    let agents = block("roster", AGENTS.iter().map(agent));
    view! {
        {paragraph("lead", say(("Pick up where the last agent stopped.", "앞 에이전트가 멈춘 곳에서 이어 갑니다.")))}
        <figure class="relay-picture">{picture}</figure>
        <ol class="steps">{all(STEPS.map(step))}</ol>
        {all([
            section(ui, "Agents, and what commands call them", "에이전트와 명령에서 쓰는 이름", agents),
            section(ui, "Secrets", "비밀 값", paragraph("warning", say(WARNING))),
            section(ui, "Where config.json lies", "config.json의 위치", config),
            section(ui, "Terms", "용어", list(&TERMS)),
            section(ui, "Troubleshooting", "문제 해결", list(&TROUBLES)),
        ])}
    }
    .into_any()
}
