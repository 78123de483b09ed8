//! What happened in a session, in terms that all agents share. Hook payloads and transcripts both
//! reduce to [`Fact`]s.

pub mod commands;
mod commits;
mod dead_ends;
pub(crate) mod fact;
pub mod reading;
pub mod tools;

pub use self::dead_ends::{dead_ends, tells_of_dead_end};
pub use self::fact::{Fact, Masked, TodoState, Turn};
