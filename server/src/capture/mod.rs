//! Brings what agents did into sessions: from a hook's event, from a transcript as it grows, and from
//! the transcripts that were there before Relay.

pub(crate) mod apply;
mod catch_up;
pub(crate) mod decision;
pub(crate) mod event;
mod forks;
mod hidden;
pub(crate) mod ignored;
pub mod log;
pub mod payload;
pub mod scan;
pub mod spool;
pub mod transcript;

pub(crate) use self::catch_up::{Budget, catch_up, may_read_transcript};
pub use self::catch_up::{all_current, current, current_record};
