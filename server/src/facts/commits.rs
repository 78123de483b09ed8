//! The commits and pull requests that a command's output announces. Git tells only of those in this
//! worktree on this machine.

use app::story::EntryKind;

use super::Fact;

const MAX_PER_COMMAND: usize = 8;

/// Whether the output is worth reading.
pub(super) fn may_commit(command: &str) -> bool {
    (command.contains("git") && command.contains(" commit")) || opens_request(command)
}

fn opens_request(command: &str) -> bool {
    command.contains("pr create") || command.contains("mr create")
}

pub(super) fn announced(command: &str, output: &str) -> Vec<Fact> {
    let commit = |line: &str| {
        // `[main (root-commit) 9f2c1ab] Subject`
        let (place, subject) = line.strip_prefix('[')?.split_once("] ")?;
        let (_, hash) = place.rsplit_once(' ')?;
        let is_hash = hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| format!("{hash} {subject}"))
    };
    let request = |line: &str| {
        let (list, number) = line.strip_prefix("https://")?.rsplit_once('/')?;
        let is_request = list.ends_with("/pull") || list.ends_with("/merge_requests");
        (is_request && number.parse::<u32>().is_ok() && opens_request(command))
            .then(|| line.to_owned())
    };
    let lines = output.lines().map(str::trim);
    let found = lines.filter_map(|line| commit(line).or_else(|| request(line)));
    (found
        .take(MAX_PER_COMMAND)
        .map(|text| Fact::Said(EntryKind::Commit, text)))
    .collect()
}
