//! Turns what an agent did into clues. Hook payloads and transcripts both reduce to [`Fact`]s.

mod bookmark;
pub mod clip;
mod clues;
pub mod commands;
mod fact;
mod phrases;
pub mod prompt;
pub mod reading;
mod standing;
pub mod tools;

pub use bookmark::Bookmark;
pub use clues::{MAX_CLUE_BYTES, Notebook};
pub use fact::{Fact, Masked, TodoState, Turn};
pub(crate) use phrases::Phrases;
pub use standing::Standing;
