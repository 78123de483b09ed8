//! Turns what an agent did into clues. Hook payloads and transcripts both reduce to [`Fact`]s.

pub mod clip;
mod clues;
pub mod commands;
mod fact;
pub mod prompt;
pub mod tools;

pub use clues::{MAX_CLUE_BYTES, Notebook};
pub use fact::{Fact, TodoState, Turn};
