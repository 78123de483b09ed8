//! What the user's words ask for.

use super::{cues, intent, paste};

pub(crate) const PASS_OPENING: &str = "Continue the work of Relay session ";
const PASS_CLOSING: &str = " If you have not been given its handoff, run relay handoff ";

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

/// The Agent Session ID that Relay's reply to a start gave the agent as its own.
pub(crate) fn briefed_session(reply: &str) -> Option<&str> {
    let (_, briefing) = reply.split_once("<relay-context>")?;
    let (_, rest) = briefing.split_once("`relay update --session-id ")?;
    Some(rest.split_once(' ')?.0).filter(|id| id.len() <= crate::text::input::MAX_SESSION_ID)
}

const NOD_BYTES: usize = 60;
/// A go-ahead may add a condition: "go ahead, but skip the last step".
const GO_AHEAD_CHARS: usize = 120;
const NODS: cues::Classes = cues::NOD | cues::YES | cues::GO_AHEAD;

/// Whether a prompt is no more than a nod, which means something only beside what it answers.
pub fn is_filler(prompt: &str) -> bool {
    prompt.len() <= NOD_BYTES && cues::is_all(prompt, NODS | cues::CLOSING)
}

/// Whether a prompt only thanks the agent or says goodbye.
pub fn is_closing(prompt: &str) -> bool {
    is_filler(prompt) && cues::has(prompt, cues::CLOSING) && !cues::has(prompt, cues::GO_AHEAD)
}

/// Whether a short prompt accepts what the agent has proposed.
pub fn gives_go_ahead(prompt: &str) -> bool {
    if prompt.chars().nth(GO_AHEAD_CHARS).is_some() || prompt.trim_end().ends_with('?') {
        return false;
    }
    let first_clause = prompt
        .split([',', '.', '!', '\n'])
        .next()
        .unwrap_or_default();
    let accepts =
        |text: &str, any| cues::is_all(text, NODS | cues::CLOSING) && cues::has(text, any);
    // "Yes, but skip step 3", "ok do 1 and 2".
    let words = cues::words(prompt);
    let only_picks_steps = words
        .first()
        .is_some_and(|it| it.is(cues::YES | cues::GO_AHEAD))
        && words.iter().any(is_number)
        && words
            .iter()
            .all(|it| it.is(NODS | cues::JOINER | cues::EXCLUSION) || is_number(it));
    let has_go_ahead = || words.iter().any(|word| word.opens_as(cues::GO_AHEAD));
    (accepts(prompt, cues::YES | cues::GO_AHEAD) && !is_closing(prompt))
        || only_picks_steps
        || (words.is_empty() && prompt.contains(['👍', '👌', '✅']))
        || accepts(first_clause, cues::GO_AHEAD)
        || (accepts(first_clause, cues::YES) && has_go_ahead())
}

fn is_number(word: &cues::Word<'_>) -> bool {
    word.text.starts_with(|first: char| first.is_ascii_digit())
}

/// With spaces in the place of what it refuses: of "not 2, do 3", only "do 3" stays.
pub fn without_refused(prompt: &str) -> String {
    let (words, mut kept) = (cues::words(prompt), prompt.to_owned());
    let refuses = |word: &cues::Word<'_>| word.is(cues::EXCLUSION | cues::BAN);
    let (mut clause, mut is_refused) = (0, false);
    for (at, word) in words.iter().enumerate() {
        // "Skip 2, 3 and 4" is one clause.
        let goes_on = at > 0
            && (refuses(&words[at - 1])
                || (is_number(word) && words[clause..at].iter().any(is_number)));
        if word.is(cues::OPENS) && !goes_on && !(word.is(cues::JOINER) && is_refused) {
            (clause, is_refused) = (at, false);
        }
        let is_korean = refuses(word) && !word.text.is_ascii();
        is_refused |= refuses(word) && !is_korean;
        for gone in
            &words[if is_korean { clause } else { at }..at + usize::from(is_korean || is_refused)]
        {
            let start = gone.text.as_ptr().addr() - prompt.as_ptr().addr();
            kept.replace_range(start..start + gone.text.len(), &" ".repeat(gone.text.len()));
        }
    }
    kept
}

/// A nod, a rule or a bare slash command. It stands for the task only until there is a better request.
pub fn is_no_task(prompt: &str) -> bool {
    let is_command = |name: &str| {
        !name.contains(|character: char| character.is_whitespace() || character == '/')
    };
    is_filler(prompt)
        || prompt == super::private::MARK
        || super::rule_prompt::split(prompt).is_some_and(|(_, rest)| rest.is_empty())
        || prompt.strip_prefix('/').is_some_and(is_command)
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
    let goes_on = reading.kind == intent::Wish::TakeOver;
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

/// The line of a request that can stand as its title: what was typed, if that says enough.
pub fn headline(request: &str) -> String {
    let typed = paste::typed(request).replace(paste::IMAGE_MARK, "");
    let line = paste::first_words(&typed);
    let line = match request.split_once('\n') {
        Some((lead, rest)) if lead.trim_end().ends_with(" plan:") => paste::first_words(rest),
        _ if line.split_whitespace().nth(1).is_none() => paste::first_words(request),
        _ => line,
    };
    line.trim_start_matches("Plan: ").to_owned()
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
            assert!(task_in(prompt, true).is_none(), "{prompt}");
            assert!(
                task_in(&prompt.nfd().collect::<String>(), true).is_none(),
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
            let reading = intent::read(prompt);
            let says_more = reading.instruction.is_some() || !reading.topic.is_empty();
            assert!(
                reading.kind != intent::Wish::TakeOver || says_more,
                "{prompt}"
            );
        }
    }

    #[test]
    fn a_go_ahead_is_told_from_a_doubt_and_a_goodbye() {
        for prompt in [
            "ok",
            "Implement that plan",
            "Looks good, go ahead",
            "Proceed, but skip step 3",
            "좋아 진행해줘",
        ] {
            assert!(gives_go_ahead(prompt), "{prompt}");
        }
        for prompt in [
            "ok, but why a queue?",
            "Don't implement it yet",
            "ok thanks",
            "Implement the footer",
            "hi",
        ] {
            assert!(!gives_go_ahead(prompt), "{prompt}");
        }
        for prompt in [
            "Thanks, that is all",
            "great, thank you!",
            "고마워, 오늘은 여기까지",
        ] {
            assert!(is_closing(prompt) && is_no_task(prompt), "{prompt}");
        }
    }

    #[test]
    fn a_title_skips_what_only_introduces_it() {
        for (request, title) in [
            (
                "Implement the following plan:\n\n# Plan: Cache the feed\n\nSteps",
                "Cache the feed",
            ),
            ("<task>\nFix the login\n</task>", "Fix the login"),
            ("Fix this error:\nENOENT", "Fix this error:"),
        ] {
            assert_eq!(headline(request), title);
        }
    }
}
