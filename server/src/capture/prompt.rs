//! Tells the user's own words from what a host or Relay put in a prompt, and what they ask for.

use app::{AGENTS, Agent};
use unicode_normalization::UnicodeNormalization;

use crate::agents::hooks::all_host_tags;

/// Release 1's list; see [`all_host_tags`].
#[doc(hidden)]
pub const HOST_TAGS: [&str; 17] = [
    "relay-handoff",
    "relay-context",
    "hook_context",
    "session_context",
    "task-notification",
    "system-reminder",
    "environment_context",
    "user_instructions",
    "subagent_notification",
    "turn_aborted",
    "local-command-stdout",
    "local-command-caveat",
    "command-message",
    "bash-stdout",
    "bash-stderr",
    "ide_opened_file",
    "ide_selection",
];

const PASS_OPENING: &str = "Continue the work of Relay session ";
const PASS_CLOSING: &str = " If you have not been given its handoff, run relay handoff ";

/// A prompt as a hook is given it.
#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// See [`own_words`].
    pub words: Option<String>,
    /// The Relay ID, in a prompt of `relay pass`.
    pub passed_session: Option<String>,
    /// Whether the host wrote all of it, to start a turn by itself.
    pub is_hosts: bool,
}

impl Prompt {
    pub fn new(whole: &str) -> Self {
        let words = own_words(whole);
        let passed_session = passed_session(whole).filter(|_| words.is_none());
        Self {
            is_hosts: words.is_none()
                && passed_session.is_none()
                && whole.trim_end().ends_with('>'),
            passed_session: passed_session.map(str::to_owned),
            words,
        }
    }
}

/// The first prompt of `relay pass`. It holds nothing that any shell treats specially.
pub fn pass_prompt(relay_id: &str) -> String {
    format!("{PASS_OPENING}{relay_id}.{PASS_CLOSING}{relay_id}")
}

/// The Relay ID that a [`pass_prompt`] names.
pub fn passed_session(prompt: &str) -> Option<&str> {
    let (_, rest) = prompt.split_once(PASS_OPENING)?;
    Some(rest.split_once(PASS_CLOSING)?.0.trim_end_matches('.'))
        .filter(|id| id.starts_with("ses_") && id.len() <= 64)
}

/// What is left of a prompt without the text that a host or Relay wrote.
pub fn own_words(prompt: &str) -> Option<String> {
    let mut words = prompt.to_owned();
    if words.contains('<') {
        for tag in all_host_tags() {
            words = without_element(&words, tag);
        }
    }
    let words = without_context_line(words.trim());
    let is_relays = words.starts_with(PASS_OPENING) || words.starts_with("/relay-session");
    (!words.is_empty() && !is_relays).then(|| words.to_owned())
}

fn without_element(text: &str, tag: &str) -> String {
    let (opening, closing) = (format!("<{tag}>"), format!("</{tag}>"));
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once(&opening) {
        let Some((_, after)) = inside.split_once(&closing) else {
            break;
        };
        kept.push_str(before);
        rest = after;
    }
    kept + rest
}

/// Drops a pasted [`app::lines::context_line`], keeping whatever the user added after it.
fn without_context_line(text: &str) -> &str {
    let is_pasted = app::lines::CONTEXT_OPENINGS
        .iter()
        .any(|opening| text.starts_with(opening));
    text.split_once(" --json")
        .filter(|_| is_pasted)
        .map_or(text, |(_, after)| after.trim_start())
}

const GO_ON: [&str; 24] = [
    "continue",
    "resume",
    "proceed",
    "goon",
    "goahead",
    "keepgoing",
    "keepworking",
    "carryon",
    "pickup",
    "pickitup",
    "takeover",
    "takeitover",
    "계속",
    "이어서",
    "이어",
    "이어가",
    "이어받아",
    "이어받아서",
    "마저",
    "재개",
    "진행",
    "컨티뉴",
    "ㄱㄱ",
    "고고",
];

const POLITE_WORDS: [&str; 76] = [
    "please",
    "pls",
    "ok",
    "okay",
    "just",
    "now",
    "lets",
    "can",
    "could",
    "you",
    "we",
    "i",
    "it",
    "the",
    "my",
    "our",
    "this",
    "that",
    "work",
    "working",
    "task",
    "job",
    "session",
    "previous",
    "last",
    "where",
    "from",
    "with",
    "on",
    "left",
    "off",
    "stopped",
    "what",
    "was",
    "were",
    "doing",
    "thanks",
    "해",
    "줘",
    "주세요",
    "줄래",
    "주라",
    "하자",
    "하세요",
    "합시다",
    "해라",
    "할게",
    "하기",
    "요",
    "봐",
    "자",
    "좀",
    "작업",
    "하던",
    "거",
    "것",
    "걸",
    "일",
    "이전",
    "아까",
    "지난",
    "세션",
    "부탁해",
    "부탁합니다",
    "부탁드립니다",
    "부탁드려요",
    "을",
    "를",
    "가",
    "이",
    "에서",
    "부터",
    "그럼",
    "code",
    "cli",
    "s",
];

const KOREAN_NAMES: [(&str, &str); 5] = [
    ("클로드", "claude"),
    ("코덱스", "codex"),
    ("그록", "grok"),
    ("제미나이", "gemini"),
    ("커서", "cursor"),
];

/// Whether a prompt asks for the work to go on and for nothing else.
pub fn only_says_go_on(prompt: &str) -> bool {
    // A question mark is allowed ("continue?"), a long text is a task of its own.
    if prompt.len() > 200 {
        return false;
    }
    // Spaces are dropped because Korean spacing varies: 이어서 해 줘, 이어서해줘.
    let letters = letters(prompt);
    let names = AGENTS
        .iter()
        .map(|agent| agent.alias)
        .chain(KOREAN_NAMES.map(|(name, _)| name));
    let words: Vec<(&str, bool)> = GO_ON
        .map(|word| (word, true))
        .into_iter()
        .chain(
            POLITE_WORDS
                .into_iter()
                .chain(names)
                .map(|word| (word, false)),
        )
        .collect();
    // For each length: whether that much can be read as known words, and with a "go on" among them.
    let mut reached: Vec<Option<bool>> = vec![None; letters.len() + 1];
    reached[0] = Some(false);
    for (start, _) in letters.char_indices() {
        let Some(goes_on) = reached[start] else {
            continue;
        };
        for (word, means_go_on) in words
            .iter()
            .filter(|(word, _)| letters[start..].starts_with(word))
        {
            let end = &mut reached[start + word.len()];
            *end = (*end).max(Some(goes_on || *means_go_on));
        }
    }
    reached[letters.len()] == Some(true)
}

/// The agent in a prompt such as "continue from Codex".
pub fn named_agent(prompt: &str) -> Option<&'static Agent> {
    let letters = letters(prompt);
    let korean = KOREAN_NAMES.iter().find(|(name, _)| letters.contains(name));
    AGENTS.iter().find(|agent| {
        letters.contains(agent.alias) || korean.is_some_and(|(_, alias)| *alias == agent.alias)
    })
}

fn letters(prompt: &str) -> String {
    prompt
        .nfc()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recognises_go_on() {
        for prompt in [
            "continue",
            "Continue.",
            "please continue!",
            "go on",
            "keep going",
            "Let's pick up where we left off",
            "continue where Claude Code stopped",
            "resume the previous task",
            "이어서 해줘",
            "이어서해 줘",
            "계속",
            "계속 진행해 주세요",
            "하던 거 마저 해줘",
            "클로드가 하던 작업 이어서 해줘",
            "계속해요~",
        ] {
            assert!(only_says_go_on(prompt), "{prompt}");
            assert!(
                only_says_go_on(&prompt.nfd().collect::<String>()),
                "{prompt} decomposed"
            );
        }
    }

    #[test]
    fn anything_more_is_a_request() {
        for prompt in [
            "",
            "ok",
            "please",
            "continue the login fix",
            "don't continue",
            "what does continue do",
            "look at the last session",
            "update my resume",
            "계속 에러가 나",
            "이전 세션 봐줘",
            "계속하지 마",
            "진행 상황 알려줘",
            "continue 2",
        ] {
            assert!(!only_says_go_on(prompt), "{prompt}");
        }
    }

    #[test]
    fn host_text_is_not_the_users() {
        let session = app::Session {
            provider_session_id: "a".into(),
            ..Default::default()
        };
        let pasted = app::lines::context_line(&session, "/data", app::Shell::Bash, app::Lang::Ko);
        for (prompt, words) in [
            (
                "<hook_context>Relay: x</hook_context>\n\nFix it",
                Some("Fix it"),
            ),
            (
                "<task-notification>\n<status>done</status></task-notification>",
                None,
            ),
            (
                "Why is <system-reminder> in my log?",
                Some("Why is <system-reminder> in my log?"),
            ),
            ("Make <div> blue", Some("Make <div> blue")),
            (&pass_prompt("ses_1"), None),
            (&pasted, None),
            (&format!("{pasted} then fix it"), Some("then fix it")),
        ] {
            assert_eq!(own_words(prompt).as_deref(), words, "{prompt}");
        }
        assert_eq!(passed_session(&pass_prompt("ses_1")), Some("ses_1"));
    }
}
