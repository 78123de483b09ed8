//! How a session's tests, builds and lints stand.

use app::clues::Failure;
use serde::{Deserialize, Serialize};

use super::work::{keep_latest, push_latest};
use crate::facts::commands;
use crate::facts::fact::{MAX_COMMAND, safe_failure, safe_head};

const MAX_EARLIER_FAILURES: usize = 2;
const MAX_PASSES: usize = 8;
const MAX_PASS_BYTES: usize = 160;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Checks {
    /// The latest check that is still red, or else a recent slip.
    pub failure: Option<Failure>,
    /// Other checks that are still red, oldest first.
    pub earlier_failures: Vec<Failure>,
    /// Whether the latest failure is only a slip, such as a wrong flag.
    pub is_slip: bool,
    /// Whether the user has spoken since that slip.
    slip_is_old: bool,
    pub edited_since_failure: bool,
    /// Whether that check, or a part of it, has run again without settling it.
    pub ran_since_failure: bool,
    pub last_pass: Option<String>,
    pub edited_since_pass: bool,
    /// The latest checks that passed, which settle a failure of the session that it continues.
    pub(super) passes: Vec<String>,
}

impl Checks {
    pub(super) fn edited(&mut self) {
        self.moved_on();
        (self.edited_since_failure, self.edited_since_pass) = (true, true);
    }

    pub(super) fn failed(&mut self, failure: Failure) {
        self.passes.retain(|pass| !is_settled(&failure, &[pass]));
        let earlier = &mut self.earlier_failures;
        earlier.extend(self.failure.take().filter(|_| !self.is_slip));
        // It is the newer word on every check that it covers.
        earlier.retain(|old| !is_settled(old, &[&failure.command]));
        keep_latest(earlier, MAX_EARLIER_FAILURES);
        self.last_pass
            .take_if(|passed| commands::settles(&failure.command, passed));
        (self.failure, self.is_slip, self.edited_since_failure) = (Some(failure), false, false);
        self.ran_since_failure = false;
    }

    pub(super) fn ran(&mut self, command: &str) {
        let overlaps = |red: &Failure| {
            commands::settles(command, &red.command) || commands::settles(&red.command, command)
        };
        self.ran_since_failure |= !self.is_slip && self.failure.as_ref().is_some_and(overlaps);
    }

    pub(super) fn slipped(&mut self, slip: Failure) {
        if self.failure.is_none() || self.is_slip {
            (self.failure, self.is_slip, self.edited_since_failure) = (Some(slip), true, false);
            self.slip_is_old = false;
        }
    }

    pub(super) fn passed(&mut self, command: &str) {
        self.moved_on();
        let is_check = commands::is_check(command);
        self.earlier_failures
            .retain(|old| !is_settled(old, &[command]));
        let is_over = |failure: &Failure| {
            // An agent that has found another way has got past its slip.
            (self.is_slip && (is_check || is_same_subcommand(&failure.command, command)))
                || is_settled(failure, &[command])
        };
        if self.failure.as_ref().is_some_and(is_over) {
            (self.failure, self.is_slip, self.edited_since_failure) =
                (self.earlier_failures.pop(), false, true);
            self.ran_since_failure = false;
        }
        if is_check {
            self.ran(command);
            (self.last_pass, self.edited_since_pass) = (Some(command.to_owned()), false);
        }
        if is_check && command.len() <= MAX_PASS_BYTES {
            push_latest(&mut self.passes, command.to_owned(), MAX_PASSES);
        }
    }

    pub(super) fn turn_began(&mut self) {
        self.slip_is_old = self.is_slip;
    }

    /// A slip is of no concern once a later turn has got anywhere.
    pub(super) fn moved_on(&mut self) {
        if std::mem::take(&mut self.slip_is_old) && std::mem::take(&mut self.is_slip) {
            self.failure = None;
        }
    }

    /// Whether they have settled a failure of the session that this one continues.
    pub fn have_settled(&self, failure: &Failure) -> bool {
        let passes = Vec::from_iter(self.passes.iter().map(String::as_str));
        is_settled(failure, &passes)
    }

    pub(super) fn sanitize(&mut self) {
        keep_latest(&mut self.earlier_failures, MAX_EARLIER_FAILURES);
        keep_latest(&mut self.passes, MAX_PASSES);
        for failure in self.failure.iter_mut().chain(&mut self.earlier_failures) {
            *failure = safe_failure(std::mem::take(failure));
        }
        for command in self.last_pass.iter_mut().chain(&mut self.passes) {
            *command = safe_head(command, MAX_COMMAND);
        }
    }
}

fn is_same_subcommand(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|command| Vec::from_iter(command.split_whitespace().take(2)));
    one == other && !one.iter().any(|word| word.starts_with('-'))
}

fn is_settled(failure: &Failure, passes: &[&str]) -> bool {
    passes.contains(&&*failure.command)
        || commands::settles_together(passes, &failure.command, &failure.output)
}
