//! Everything that touches Relay's data. It never prints, so the CLI, hooks, MCP and the web server
//! all share it. `docs/architecture.md` gives the order of these modules.

pub mod agents;
pub mod capture;
pub mod code;
pub mod config;
pub mod demo;
pub mod facts;
#[cfg(test)]
#[path = "../../fixtures/fuzz.rs"]
mod fuzz;
#[cfg(test)]
mod fuzz_tests;
pub mod handoff;
pub mod hook;
pub mod session;
pub mod store;
pub mod sync;
pub mod system;
pub mod text;
pub mod transfer;
pub mod web;
pub mod work;

pub use config::Config;
pub use store::Store;
pub use system::data_dir::DataDir;
