//! The read-only web server.

pub mod assets;
pub mod page;
