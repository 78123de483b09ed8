//! What happened in a session, in terms that all agents share. Hook payloads and transcripts both
//! reduce to [`Fact`]s.

pub mod commands;
pub(crate) mod fact;
pub mod reading;
pub mod tools;

pub use self::fact::{Fact, Masked, TodoState, Turn};
