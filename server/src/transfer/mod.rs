//! `export` and `import`: JSON Lines in which each line is one whole session, so that lines can
//! come in any order and files can be joined. `sync` packs, checks and places sessions with the same
//! code.

pub mod backup;
pub(crate) mod checks;
pub mod forget;
mod import;
pub(crate) mod items;
pub(crate) mod machine;
mod packing;
mod path_map;
mod placing;
mod reading;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use self::import::{Checked, Tally};
pub use self::packing::Packer;
pub use self::path_map::PathMap;
pub(crate) use self::placing::{Arrival, Placer};
pub(crate) use self::reading::{BATCH_BYTES, MAX_LINE_BYTES};
pub use self::reading::{too_large, unreadable};

use crate::store::Replica;

pub const VERSION: u32 = 3;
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

/// A line that holds a project's rule, a drop or a forgetting.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ItemLine {
    schema_version: u32,
    project_item: crate::store::ProjectItem,
}

/// What a line was found to hold.
enum Parsed {
    Session(Box<Replica>),
    Item(Box<crate::store::ProjectItem>),
}
