//! What every part of Relay agrees on: the JSON types, the table of agents, the two languages and
//! shell quoting. Nothing here touches the disk, so it all compiles to WASM.

#![recursion_limit = "256"]

pub mod agents;
pub mod api;
pub mod clues;
pub mod code;
pub mod error;
pub mod lang;
pub mod lines;
pub mod rules;
pub mod session;
pub mod shell;
pub mod story;
pub mod time;
pub mod ui;

pub use agents::{AGENTS, Agent, AgentKind};
pub use clues::Clues;
pub use error::{Error, ErrorCode, Result};
pub use lang::{Lang, Text};
pub use session::{Session, State, Status};
pub use shell::Shell;
pub use time::Timestamp;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
