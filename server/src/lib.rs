//! Everything that touches Relay's data. It never prints, and takes the home folder and the
//! environment from its caller, so the CLI, hooks, MCP and the web server all share it.

pub mod agents;
mod assembly;
pub mod backup;
pub mod capture;
pub mod config;
pub mod data_dir;
pub mod delivery;
pub mod demo;
#[cfg(test)]
#[path = "../../fixtures/fuzz.rs"]
mod fuzz;
#[cfg(test)]
mod fuzz_tests;
pub mod git;
pub mod handoff;
pub mod hook;
pub mod input;
pub mod intent;
pub mod json;
pub mod jsonc;
pub mod life_sign;
mod parallel;
pub mod paths;
pub mod recall;
pub mod scan;
pub mod secrets;
pub mod store;
pub mod story;
pub mod sync;
pub mod transcript;
pub mod transfer;
pub mod web;
pub mod work;

pub use config::Config;
pub use data_dir::DataDir;
pub use store::Store;
