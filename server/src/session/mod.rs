//! What is known of a session.

mod bookmark;
mod checks;
mod clues;
pub mod story;

pub use self::bookmark::Bookmark;
pub use self::checks::Standing;
pub use self::clues::{MAX_CLUE_BYTES, Notebook};
