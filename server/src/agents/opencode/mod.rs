//! OpenCode 1 and 2, and the agents that are forks of it.

mod hooks;
pub(super) mod install;
mod steps;
mod tables;
mod transcripts;

use super::install::Setup;

pub struct OpenCode {
    /// What its data folder and its databases are named after.
    pub name: &'static str,
    /// The variable that names another database.
    pub database_variable: &'static str,
    pub setup: &'static Setup,
}

pub static OPENCODE: OpenCode = OpenCode {
    name: "opencode",
    database_variable: "OPENCODE_DB",
    setup: &install::setup(
        install::plugin!("opencode"),
        &["opencode.json", "opencode.jsonc"],
    ),
};

impl super::presence::Presence for OpenCode {}

impl super::Adapter for OpenCode {}
