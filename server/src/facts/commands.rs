//! Says what a shell command's end means for the next agent: a check that passed, one that is red,
//! or a slip. A *check* is a test, a build or a lint.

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

use app::clues::Failure;

use super::Fact;
pub use coverage::{settles, settles_together};
use script::{Role, Script};
pub use verdict::{Verdict, judge, judge_lazily};

/// False for a command that only looks around. Such a command fails when it finds nothing, and
/// what it prints may be an old log.
pub fn matters(command: &str) -> bool {
    Script::read(command).matters()
}

/// Whether the command runs a test, a build or a lint.
pub fn is_check(command: &str) -> bool {
    let steps = Script::read(command).steps;
    steps.iter().any(|step| matches!(step.role, Role::Check(_)))
}

/// None for a command whose outcome does not matter or cannot be known.
pub fn outcome(command: String, exit_code: i64, output: impl FnOnce() -> String) -> Option<Fact> {
    Some(match judge_lazily(&command, exit_code, output)? {
        Verdict::Passed => Fact::CommandPassed(command),
        Verdict::Red(output) | Verdict::Slip(output) => Fact::CommandFailed(Failure {
            command,
            exit_code: (exit_code != 0).then_some(exit_code),
            output,
        }),
    })
}
