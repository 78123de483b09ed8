//! `export` and `import`: JSON Lines in which each line is one whole session, so that lines can
//! come in any order and files can be joined. `sync` packs, checks and places sessions with the same
//! code.

pub mod backup;
pub(crate) mod checks;
mod import;
pub(crate) mod machine;
mod packing;
mod path_map;
mod placing;
mod reading;
#[cfg(test)]
mod tests;

use std::io::Read;

use app::Result;
use serde::Serialize;

pub use self::import::{Checked, Tally, import};
pub use self::packing::Packer;
pub use self::path_map::PathMap;
pub(crate) use self::placing::{Arrival, Placer};
pub(crate) use self::reading::{BATCH_BYTES, MAX_LINE_BYTES};
pub use self::reading::{too_large, unreadable};
pub use crate::store::Identity;
use crate::store::{Filter, Replica, View};

pub const VERSION: u32 = 2;
pub const MAX_BYTES: u64 = 512 << 20;

/// One line that has passed the checks.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    schema_version: u32,
    #[serde(flatten)]
    replica: Replica,
}

impl From<Replica> for Line {
    fn from(replica: Replica) -> Self {
        Self {
            schema_version: VERSION,
            replica,
        }
    }
}

/// [`Packer::export`], without a look at the worktrees.
pub fn export(
    view: &View<'_>,
    filter: &Filter,
    write: impl FnMut(&str) -> Result<()>,
) -> Result<usize> {
    Packer::new(view.store(), false).export(view, filter, write)
}

/// Reads and checks every line, into memory. `name` is the file to blame. A file of any size goes
/// through [`Checked`].
pub fn parse(name: &str, source: impl Read) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    reading::read(name, source, |replica| {
        lines.push(replica.into());
        Ok(())
    })?;
    Ok(lines)
}
