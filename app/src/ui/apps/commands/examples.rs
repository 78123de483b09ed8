//! The lines that the Commands app offers.

/// A line, and what it does in English and in Korean. Relay fills in a `{blank}`, and the reader a
/// `<placeholder>`, which no shell will run as it stands. Bash takes it for a file to read, so its
/// name is one that no project has.
pub type Example = (&'static str, &'static str, &'static str);

pub const GROUPS: [(&str, &str, &[Example]); 6] = [
    (
        "Hand over",
        "넘기기",
        &[
            (
                "status --all",
                "See what waits, and who can take it",
                "대기 중인 작업과 이어받을 에이전트를 봅니다",
            ),
            (
                "pass {next} {session}",
                "Start another agent on this work",
                "다른 에이전트를 실행해 이 작업을 넘깁니다",
            ),
            (
                "pass {next} {session} --message <added-instruction>",
                "The same, with a word from you",
                "지시를 덧붙여 넘깁니다",
            ),
            (
                "pass --wait",
                "In a project: wait for a limit and a free agent, then pass the work on",
                "프로젝트에서: 한도에 걸린 작업과 쓸 수 있는 에이전트가 생길 때까지 기다렸다 넘깁니다",
            ),
            (
                "apply {session}",
                "Bring in its unfinished code from another machine",
                "다른 컴퓨터에서 작업 중이던 코드를 가져옵니다",
            ),
            (
                "done {session}",
                "Mark it as done, so that it no longer waits",
                "완료로 표시해 대기를 끝냅니다",
            ),
            (
                "handoff {session}",
                "Print the handoff document",
                "인계 문서를 출력합니다",
            ),
            (
                "continue --summary <note-text> {--parent-provider} {store} {parent}",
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
                "search <search-words>",
                "Find words in stories, notes, files and branches",
                "이야기, 메모, 파일, 브랜치에서 단어를 찾습니다",
            ),
            (
                "show {session} --history",
                "Show a session with every note",
                "세션과 모든 메모를 봅니다",
            ),
            (
                "recall --session {id} {--provider} <search-words>",
                "Find what was said, beyond the handoff",
                "인계 문서에 없는 대화 내용을 찾습니다",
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
                "web --open --port {port}",
                "Open this desktop. With --headless it runs in the background",
                "이 데스크톱을 엽니다. --headless를 붙이면 백그라운드에서 실행합니다",
            ),
            (
                "web --close --port {port}",
                "Stop its server",
                "데스크톱 서버를 종료합니다",
            ),
            (
                "demo",
                "Open the desktop on made-up sessions",
                "예시 세션으로 데스크톱을 엽니다",
            ),
        ],
    ),
    (
        "Rules",
        "규칙",
        &[
            (
                "rules --session {id} {--provider}",
                "List the project's rules, and those found in this work",
                "프로젝트 규칙과 이 작업에서 찾은 규칙을 봅니다",
            ),
            (
                "rules add <rule-text> --session {id} {--provider}",
                "Give every later session of the project a rule",
                "이 프로젝트의 이후 모든 세션에 규칙을 줍니다",
            ),
            (
                "rules keep <rule-ID> --session {id} {--provider}",
                "Make a found rule the project's",
                "찾은 규칙을 프로젝트 규칙으로 만듭니다",
            ),
            (
                "rules drop <rule-ID> --session {id} {--provider}",
                "End a rule",
                "규칙을 없앱니다",
            ),
        ],
    ),
    (
        "Write",
        "기록하기",
        &[
            (
                "update --session-id {id} {--provider} --summary <note-text>",
                "Leave a note",
                "메모를 남깁니다",
            ),
            (
                "record --provider {provider} --agent {agent} --session-id <new-ID> --summary <note-text>",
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
                "forget --session {id} {--provider}",
                "Remove some sentences; it asks for their words",
                "일부 문장만 지웁니다. 단어는 실행한 뒤에 묻습니다",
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
                "import <export-file>",
                "Merge such a file into this store",
                "내보낸 파일을 이 저장소에 합칩니다",
            ),
            (
                "backup relay-backup.db",
                "Copy the store safely",
                "저장소를 안전하게 복사합니다",
            ),
            (
                "restore <backup-file>",
                "Put such a copy in the store's place",
                "그 사본으로 저장소를 되돌립니다",
            ),
            (
                "sync init <git-URL>",
                "Start carrying sessions through your own git remote",
                "내 git 원격 저장소로 동기화를 시작합니다",
            ),
            (
                "sync key",
                "Print the key, for the next machine",
                "다음 컴퓨터에 쓸 키를 출력합니다",
            ),
            (
                "sync join <git-URL>",
                "Join from the next machine",
                "다음 컴퓨터에서 동기화에 참여합니다",
            ),
            ("sync", "Send and fetch now", "지금 보내고 받습니다"),
            (
                "sync leave",
                "Stop, and keep the sessions here",
                "동기화를 그만두고 세션은 남깁니다",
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
            (
                "install --quota",
                "The same, and read Claude Code's quota through its status line",
                "연결하면서 Claude Code의 상태 표시줄로 사용량도 읽습니다",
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

/// These would be no different with another store.
pub const WITHOUT_A_STORE: [&str; 2] = ["demo", "completions"];
/// These would tie the user's real agents to a store that is about to be removed.
pub const NOT_FOR_THE_DEMO: [&str; 2] = ["install", "uninstall"];
