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
use script::Script;
pub use verdict::{Verdict, judge_lazily};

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
