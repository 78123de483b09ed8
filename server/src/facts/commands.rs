//! Says what a shell command's end means for the next agent: a check that passed, one that is red,
//! or a slip. A *check* is a test, a build or a lint. What is known of programs and of their
//! output is in `commands/tables/`.

mod coverage;
mod excerpt;
mod output;
mod runners;
mod scope;
mod script;
mod shell;
mod signs;
mod status;
#[cfg(test)]
mod tests;
mod verdict;

pub use coverage::{settles, settles_together};
use script::{Role, Script};
pub use verdict::{Verdict, judge_lazily, red_in};

use crate::text::table::Lists;

static WORDS: Lists = Lists::new(include_str!("commands/tables/words.txt"));

/// Whether a list in `words.txt` has the word.
fn is(list: &str, word: &str) -> bool {
    WORDS.has(list, word)
}

/// False for a command that only looks around. Such a command fails when it finds nothing, and
/// what it prints may be an old log.
pub fn matters(command: &str) -> bool {
    Script::read(command).matters()
}

/// Whether the command runs a test, a build or a lint.
pub fn is_check(command: &str) -> bool {
    Script::read(command).checks().next().is_some()
}

/// Whether the command changes files, the repository or anything else that outlasts it.
pub fn changes_state(command: &str) -> bool {
    Script::read(command).steps.iter().any(|step| {
        let mut words = step.arguments.iter().filter(|word| !word.starts_with('-'));
        let has_verb = words
            .by_ref()
            .take(3)
            .any(|word| is("changing-verb", word.split(' ').next().unwrap_or(word)));
        step.edits_files()
            || is("changes-files", &step.program)
            || (has_verb
                && matches!(step.role, Role::Chore | Role::Program)
                && !step.arguments.iter().any(|word| word == "list"))
    })
}
