//! Connecting agents to Relay, through their own settings files. A [`plan`] lists what each file
//! should hold, an [`Installer`] makes it so, and a [`ledger`] remembers how to take it back.

pub mod command_line;
mod comments;
pub mod copies;
mod file;
pub mod hooks;
mod installer;
mod interrupts;
mod json;
pub mod ledger;
mod mcp;
mod permissions;
pub mod places;
pub mod plan;
pub mod report;
mod restoration;
mod status_line;
pub mod survey;
#[cfg(test)]
mod tests;
mod toml;
mod toml_hooks;

use app::{Agent, Text};
use server::DataDir;
use server::agents::install::Setup;

pub use self::installer::{Installer, Outcome, Status};
use crate::env;

/// An error is the reason why a file was left alone.
type Edit<T> = Result<T, Text>;

/// What to install in an agent.
pub fn of(agent: &Agent) -> &'static Setup {
    server::agents::of(agent.kind).setup()
}

/// Quietly restores missing hook entries and upgrades old ones, once the user has installed them.
pub fn repair_hooks(dir: &DataDir) {
    if env::is_on("RELAY_SKIP_HOOK_INSTALL") {
        return;
    }

    // Nearly always nothing is missing, and finding that out needs neither the lock nor a write.
    let is_needed = Installer::dry_run(dir).is_ok_and(|mut installer| {
        let outcomes = installer.apply(plan::repairs(installer.ledger()));
        installer.ledger().is_of_older_format()
            || outcomes.iter().any(|outcome| outcome.status.is_change())
    });
    if is_needed && let Some(mut installer) = Installer::if_free(dir) {
        installer.apply(plan::repairs(installer.ledger()));
    }
}
