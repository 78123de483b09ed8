//! Kilo Code: OpenCode 1 under other names.

use super::opencode::{OpenCode, install};

pub static KILO: OpenCode = OpenCode {
    name: "kilo",
    database_variable: "KILO_DB",
    setup: &install::setup(install::plugin!("kilo"), &["kilo.json", "kilo.jsonc"]),
};
