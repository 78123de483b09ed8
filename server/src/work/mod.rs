//! Which work waits, which of it "continue" means, and who is free to take it.

mod agents;
mod choice;
mod overview;
#[cfg(test)]
pub(crate) mod scene;
#[cfg(test)]
mod tests;
mod topic;

use app::Timestamp;
use chrono::TimeDelta;

pub use self::agents::agent_statuses;
pub use self::choice::{Choice, Reach, Wanted, choose, continue_takes};
pub use self::overview::{Scope, status, week, work_in};
pub(crate) use self::topic::Topic;
use crate::store::View;
pub use crate::store::chain::Tie;
pub use crate::store::projects::Project;

/// Clocks of different machines are this far apart without either being wrong.
const CLOCK_SLACK: TimeDelta = TimeDelta::minutes(5);

/// Whether a wrong clock wrote this time. It then says nothing about the order of events.
pub(crate) fn is_ahead(view: &View<'_>, time: &Timestamp) -> bool {
    *time > Timestamp::from(view.now() + CLOCK_SLACK)
}

/// Sorts the latest first, and a time in the future last.
fn recency(view: &View<'_>, time: &Timestamp) -> impl Ord + use<> {
    (is_ahead(view, time), std::cmp::Reverse(time.clone()))
}
