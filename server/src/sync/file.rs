//! The files on the remote: JSON Lines, gzipped, then encrypted with age. It is a stored format. A
//! later version may change anything but these three layers and the first line's `format`.

use std::io::{Read, Write};

use age::x25519;
use app::api::to_json;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use crate::store::ProjectItem;
use crate::store::{Replica, Tombstone};
use crate::transfer::checks;

const FORMAT: u32 = 2;
/// Packed or unpacked. It leaves room for the longest line on top of a full file.
pub(super) const MAX_BYTES: u64 = 16 << 20;
/// The reader holds one file in memory at a time.
const FULL_BYTES: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Entry {
    Session(Box<Replica>),
    Deleted(Tombstone),
    Item(Box<ProjectItem>),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    WrongKey,
    Newer(u32),
    TooLarge,
    Damaged(String),
}

fn damaged(cause: impl ToString) -> Flaw {
    Flaw::Damaged(crate::transfer::checks::safe_line(&cause.to_string()))
}

/// The lines of a file that is being put together.
pub(super) struct Draft(String);

impl Default for Draft {
    fn default() -> Self {
        Self(to_json(&Header { format: FORMAT }) + "\n")
    }
}

impl Draft {
    pub fn add(&mut self, line: &str) {
        self.0.extend([line, "\n"]);
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= FULL_BYTES
    }

    pub fn seal(self, key: &x25519::Identity) -> Vec<u8> {
        seal(self.0.as_bytes(), key)
    }
}

pub(super) fn seal(lines: &[u8], key: &x25519::Identity) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::new(3));
    let packed = packer.write_all(lines).and_then(|()| packer.finish());
    let packed = packed.expect("writing to memory cannot fail");
    age::encrypt(&key.to_public(), &packed).expect("one recipient is always enough")
}

/// The entries, checked as an import's are, but not yet masked.
pub(super) fn open(sealed: &[u8], key: &x25519::Identity) -> Result<Vec<Entry>, Flaw> {
    let packed = age::decrypt(key, sealed).map_err(|error| match error {
        age::DecryptError::NoMatchingKeys => Flaw::WrongKey,
        other => damaged(other),
    })?;
    let mut bytes = Vec::new();
    let mut unpacker = GzDecoder::new(&packed[..]).take(MAX_BYTES + 1);
    if unpacker.read_to_end(&mut bytes).map_err(damaged)? as u64 > MAX_BYTES {
        return Err(Flaw::TooLarge);
    }
    let mut lines = bytes.split(|byte| *byte == b'\n');
    let header = lines.next().unwrap_or_default();
    let Header { format } = serde_json::from_slice(header).map_err(damaged)?;
    if format > FORMAT {
        return Err(Flaw::Newer(format));
    }
    let read = |line: &[u8]| {
        let mut entry = serde_json::from_slice(line).map_err(damaged)?;
        match &mut entry {
            Entry::Session(replica) => checks::check(replica),
            Entry::Item(item) => crate::transfer::items::check(item),
            Entry::Deleted(Tombstone { hash, .. }) => {
                crate::text::input::slug("hash", hash).map(drop)
            }
        }
        .map_err(|error| damaged(&error.message.en))?;
        Ok(entry)
    };
    lines.filter(|line| !line.is_empty()).map(read).collect()
}
