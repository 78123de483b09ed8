//! The `<state_snapshot>` that Gemini CLI and its forks write as a compaction's summary.

use crate::facts::reading::between;

/// Without the tags of its sections.
pub fn text(summary: &str) -> String {
    let snapshot = between(summary, "<state_snapshot>", "</state_snapshot>").unwrap_or(summary);
    let is_tag = |line: &&str| line.starts_with('<') && line.ends_with('>') && !line.contains(' ');
    let lines = snapshot.lines().map(str::trim);
    Vec::from_iter(lines.filter(|line| !is_tag(line))).join("\n")
}
