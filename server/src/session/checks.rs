//! How a session's tests, builds and lints stand. The latest failure is the clue `last_failure`.

use app::clues::Failure;
use serde::{Deserialize, Serialize};

use crate::facts::commands;

const MAX_EARLIER_FAILURES: usize = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Standing {
    /// Other checks that are still red, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_failures: Vec<Failure>,
    /// Whether the latest failure is only a slip, such as a wrong flag.
    pub is_slip: bool,
    /// Whether the user has spoken since that slip.
    pub slip_is_old: bool,
    pub edited_since_failure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_pass: Option<String>,
    pub edited_since_pass: bool,
}

impl Standing {
    pub(super) fn is_blank(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn edited(&mut self, latest: &mut Option<Failure>) {
        self.moved_on(latest);
        (self.edited_since_failure, self.edited_since_pass) = (true, true);
    }

    pub(super) fn failed(&mut self, latest: &mut Option<Failure>, failure: Failure) {
        let earlier = &mut self.earlier_failures;
        earlier.extend(latest.take().filter(|_| !self.is_slip));
        // It is the newer word on every check that it covers.
        earlier.retain(|old| !is_settled(old, &[&failure.command]));
        earlier.drain(..earlier.len().saturating_sub(MAX_EARLIER_FAILURES));
        self.last_pass
            .take_if(|passed| commands::settles(&failure.command, passed));
        (*latest, self.is_slip, self.edited_since_failure) = (Some(failure), false, false);
    }

    pub(super) fn slipped(&mut self, latest: &mut Option<Failure>, slip: Failure) {
        if latest.is_none() || self.is_slip {
            (*latest, self.is_slip, self.edited_since_failure) = (Some(slip), true, false);
            self.slip_is_old = false;
        }
    }

    pub(super) fn passed(&mut self, latest: &mut Option<Failure>, command: &str) {
        self.moved_on(latest);
        let is_check = commands::is_check(command);
        self.earlier_failures
            .retain(|old| !is_settled(old, &[command]));
        // An agent that has found another way has got past its slip.
        let is_past_slip = |slip: &Failure| {
            self.is_slip && (is_check || is_same_subcommand(&slip.command, command))
        };
        if latest
            .take_if(|failure| is_past_slip(failure) || is_settled(failure, &[command]))
            .is_some()
        {
            (*latest, self.is_slip, self.edited_since_failure) =
                (self.earlier_failures.pop(), false, true);
        }
        if is_check {
            (self.last_pass, self.edited_since_pass) = (Some(command.to_owned()), false);
        }
    }

    pub(super) fn turn_began(&mut self) {
        self.slip_is_old = self.is_slip;
    }

    /// A slip is of no concern once a later turn has got anywhere.
    pub(super) fn moved_on(&mut self, latest: &mut Option<Failure>) {
        if std::mem::take(&mut self.slip_is_old) && std::mem::take(&mut self.is_slip) {
            *latest = None;
        }
    }
}

fn is_same_subcommand(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|command| Vec::from_iter(command.split_whitespace().take(2)));
    one == other && !one.iter().any(|word| word.starts_with('-'))
}

pub(super) fn is_settled(failure: &Failure, passes: &[&str]) -> bool {
    passes.contains(&&*failure.command)
        || commands::settles_together(passes, &failure.command, &failure.output)
}
