//! Tells the user's own words from what a host or Relay put in a prompt, and what they ask for.

use app::{AGENTS, Agent};

use crate::agents::hooks::all_host_tags;
use crate::{agents, intent};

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
        for tag in AGENTS
            .iter()
            .flat_map(|agent| agents::of(agent.kind).paste_tags())
        {
            words = without_tags(&words, tag);
        }
    }
    let words = without_context_line(words.trim());
    let is_relays = words.starts_with(PASS_OPENING) || words.starts_with("/relay-session");
    (!words.is_empty() && !is_relays).then(|| words.to_owned())
}

fn without_tags(text: &str, tag: &str) -> String {
    let text = text.replace(&format!("</{tag}"), &format!("<{tag}"));
    let opening = format!("<{tag}");
    let mut parts = text.split(&opening);
    let before = parts.next().unwrap_or_default().to_owned();
    parts.fold(before, |kept, part| {
        kept + part.split_once('>').map_or(part, |(_, rest)| rest)
    })
}

pub(crate) fn without_element(text: &str, tag: &str) -> String {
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

/// Assent, thanks and greetings, and the commonest ways to say "go on".
const NODS: &str = "ok okay k kk y yes yep yeah yup ya sure fine good great nice cool perfect right alright correct \
    lgtm thanks thank you thx ty please pls do it that this go ahead on continue proceed sounds looks lets let s hi hello hey \
    응 어 네 넵 예 그래 좋아 좋아요 좋습니다 오케이 ㅇㅇ ㅇㅋ ㄱㄱ 고고 고마워 감사 감사합니다 해줘 해 줘 해주세요 그렇게 진행 진행해 진행해줘 \
    계속 계속해 이어서 맞아 안녕 안녕하세요";

/// Whether a prompt is no more than a nod, which means something only beside what it answers.
pub fn is_filler(prompt: &str) -> bool {
    let mut words = prompt
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty());
    prompt.len() <= 40
        && words.all(|word| {
            NODS.split_ascii_whitespace()
                .any(|nod| nod.eq_ignore_ascii_case(word))
        })
}

/// A nod or a bare slash command. It stands for the task only until there is a better request.
pub fn is_no_task(prompt: &str) -> bool {
    let is_command = |name: &str| {
        !name.contains(|character: char| character.is_whitespace() || character == '/')
    };
    is_filler(prompt) || prompt.strip_prefix('/').is_some_and(is_command)
}

pub struct Task {
    pub words: String,
    /// Whether the words only add to work that is taken over.
    pub goes_on: bool,
}

/// What a prompt asks for. Asking to go on is never itself the task, but in a session that took
/// nothing over, "finish the README" is one.
pub fn task_in(prompt: &str, is_linked: bool) -> Option<Task> {
    let reading = intent::read(prompt);
    let goes_on = reading.kind == intent::Kind::TakeOver;
    let words = match reading.instruction {
        _ if !reading.topic.is_empty() && !is_linked && reading.agent.is_none() => {
            prompt.to_owned()
        }
        Some(instruction) if goes_on => instruction,
        Some(_) => prompt.to_owned(),
        None => return None,
    };
    Some(Task { words, goes_on })
}

/// The line of a request that can stand as its title.
pub fn headline(request: &str) -> &str {
    let request = AGENTS
        .iter()
        .find_map(|agent| agents::of(agent.kind).accepted_plan(request))
        .unwrap_or(request);
    let is_wrapper = |line: &str| {
        line.starts_with("```")
            || (line.starts_with('<') && line.ends_with('>') && !line.contains("</"))
    };
    let mut lines = request.lines().map(|line| {
        line.trim()
            .trim_start_matches("# ")
            .trim_start_matches("## ")
    });
    let line = lines.find(|line| line.contains(char::is_alphanumeric) && !is_wrapper(line));
    line.unwrap_or(request).trim_start_matches("Plan: ")
}

/// Whether a prompt asks for the work to go on and for nothing else.
pub fn only_says_go_on(prompt: &str) -> bool {
    let reading = intent::read(prompt);
    reading.kind == intent::Kind::TakeOver
        && reading.instruction.is_none()
        && reading.topic.is_empty()
}

/// The agent in a prompt such as "continue from Codex".
pub fn named_agent(prompt: &str) -> Option<&'static Agent> {
    intent::read(prompt).agent.map(|kind| kind.agent())
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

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
