//! Connecting agents to Relay, through their own settings files.

use server::DataDir;

/// Quietly restores missing hook entries, once the user has installed them.
pub fn repair_hooks(_dir: &DataDir) {}
