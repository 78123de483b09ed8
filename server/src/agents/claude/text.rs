//! The text that Claude Code writes in the user's role.

use crate::text::json::Json;

pub(super) const PLAN_OPENING: &str = "Implement the following plan:";
const TRANSCRIPT_REMARK: &str = "If you need specific details from before";
const REFUSAL_OPENING: &str = "The user doesn't want to proceed with this tool use.";
const HOST_OPENINGS: [&str; 14] = [
    "<task-notification>",
    "<teammate-message",
    "<cross-session-message",
    "Another Claude session sent a message",
    "A session-scoped Stop hook is now active",
    "<local-command-",
    // Commands that never reach the model, such as `/clear` and `!ls`.
    "<command-name>",
    "<bash-input>",
    "<bash-stdout>",
    "Caveat: The messages below were generated",
    "Stop hook feedback:",
    "Your claude.ai usage limit has reset",
    "This session is being continued from a previous conversation",
    "[Request interrupted by user",
];
/// The parts of a compaction summary that quote files, or say what the story has word for word.
const UNWANTED_SECTIONS: [&str; 3] = [
    "Files and Code Sections",
    "Key Technical Concepts",
    "All user messages",
];

pub(super) fn is_hosts(prompt: &str) -> bool {
    let prompt = prompt.trim_start();
    HOST_OPENINGS
        .iter()
        .any(|opening| prompt.starts_with(opening))
        || is_task_notice(prompt)
}

/// Some versions tell of a background task in JSON.
pub(super) fn is_task_notice(prompt: &str) -> bool {
    let [task, kind, call] = Json(prompt).pick(["task_id", "task_type", "tool_use_id"]);
    task.exists() && (kind.exists() || call.exists())
}

/// None for the words that end a goal.
pub(super) fn goal_in(arguments: &str) -> Option<&str> {
    let endings = ["", "clear", "stop", "off", "reset", "none", "cancel"];
    Some(arguments.trim()).filter(|goal| !endings.contains(goal))
}

pub(super) fn without_transcript_remark(text: &str) -> &str {
    text.rsplit_once(TRANSCRIPT_REMARK)
        .map_or(text, |(before, _)| before)
        .trim()
}

/// The session whose transcript the closing remark of an accepted plan points at.
pub(super) fn transcript_named_in(text: &str) -> Option<&str> {
    let (path, _) = text
        .rsplit_once(TRANSCRIPT_REMARK)?
        .1
        .split_once(".jsonl")?;
    path.rsplit(['/', '\\']).next()
}

pub(super) fn refusal_words(error: &str) -> Option<&str> {
    let (_, words) = error
        .strip_prefix(REFUSAL_OPENING)?
        .split_once("the user said:")?;
    Some(
        words
            .split("\n\nNote: The user's next message")
            .next()?
            .trim(),
    )
}

pub(super) fn compaction_summary(message: &str) -> String {
    let summary = without_transcript_remark(message);
    let summary = match summary.split_once("\nSummary:") {
        Some((_, summary)) => summary,
        None => summary
            .split_once('\n')
            .filter(|_| is_hosts(summary))
            .map_or(summary, |(_, rest)| rest),
    };
    let mut is_wanted = true;
    let lines = summary.lines().filter(|line| {
        let heading = line.trim_start_matches(['#', '*']).trim_start();
        if !line.starts_with(' ')
            && heading.starts_with(|first: char| first.is_ascii_digit())
            && heading.len() < 60
        {
            is_wanted = !UNWANTED_SECTIONS
                .iter()
                .any(|section| heading.contains(section));
        }
        is_wanted && !line.starts_with("Please continue the conversation")
    });
    lines.collect::<Vec<_>>().join("\n")
}
