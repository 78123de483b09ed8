//! Which work waits, which of it "continue" means, and who is free to take it.

mod agents;
mod choice;
mod code;
mod line;
mod overview;
mod rules;
#[cfg(test)]
pub(crate) mod scene;
mod sessions;
#[cfg(test)]
mod tests;
mod topic;

use app::Timestamp;

pub use self::agents::agent_statuses;
pub use self::choice::{
    Choice, Reach, Wanted, choose, continue_takes, latest_work, waiting_work, work_about,
};
pub(crate) use self::code::is_done;
pub use self::code::{code_holder, folder_for, waiting_code};
pub use self::line::{Line, NEAR_SESSIONS, Said};
pub use self::overview::{Scope, status, week, work_in};
pub use self::rules::{found_rules, rules};
pub use self::sessions::{chain, children, detail, list, story};
pub(crate) use self::topic::Topic;
use crate::store::View;

pub use crate::store::projects::Project;

/// Sorts the latest first, and a time in the future last.
fn recency(view: &View<'_>, time: &Timestamp) -> impl Ord + use<> {
    (
        time.is_ahead_of(view.now()),
        std::cmp::Reverse(time.clone()),
    )
}
