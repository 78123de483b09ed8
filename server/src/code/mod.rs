//! Takes the unfinished code out of one checkout, and puts it into another. It knows git, and nothing
//! of sessions or of how a snapshot travels.

mod apply;
mod changes;
mod git;
mod secret_files;
mod snapshot;

pub use self::apply::{Applied, Plan};
pub use self::snapshot::{Capture, MAX_BYTES, Snapshot};
