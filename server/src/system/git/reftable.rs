//! Finds one ref in git's reftable format: a stack of tables, each with its refs sorted by name.

use std::path::Path;

use super::first_bytes;
use super::refs::Target;

const MAX_LIST: u64 = 64 << 10;
/// `HEAD` and the branches sort first, so a hook never has to read far.
const MAX_TABLE: u64 = 1 << 20;

pub(super) fn read(folder: &Path, name: &str) -> Option<Target> {
    let list = String::from_utf8(first_bytes(&folder.join("tables.list"), MAX_LIST)?).ok()?;
    let in_table = |table: &str| find(&first_bytes(&folder.join(table), MAX_TABLE)?, name);
    list.lines().rev().find_map(in_table)?
}

/// `Some(None)` where the table says that the ref was deleted.
pub(super) fn find(table: &[u8], name: &str) -> Option<Option<Target>> {
    let (header, hash_size) = match (table.get(..5)?, table.get(24..28)?) {
        (b"REFT\x01", _) => (24, 20),
        (b"REFT\x02", b"s256") => (28, 32),
        (b"REFT\x02", _) => (28, 20),
        _ => return None,
    };
    // The first block counts the file's header as its own.
    let (mut start, mut skipped) = (0, header);
    while *table.get(start + skipped)? == b'r' {
        let length = Bytes(&table[start + skipped + 1..]).number(3)?;
        let block = table.get(start..start + length)?;
        let restarts = Bytes(block.get(length.checked_sub(2)?..)?).number(2)?;
        let mut records = Bytes(block.get(skipped + 4..length.checked_sub(2 + 3 * restarts)?)?);
        let mut current = Vec::new();
        while !records.0.is_empty() {
            let target = records.record(&mut current, hash_size)?;
            if current.as_slice() >= name.as_bytes() {
                return (current == name.as_bytes()).then_some(target);
            }
        }
        let padding = table[start + length..].iter().position(|byte| *byte != 0)?;
        (start, skipped) = (start + length + padding, 0);
    }
    None
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, size: usize) -> Option<usize> {
        let bytes = self.take(size)?.iter();
        Some(bytes.fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }

    /// As in a pack's offsets, each further byte also adds one.
    fn varint(&mut self) -> Option<usize> {
        let mut number = 0_usize;
        loop {
            let byte = self.number(1)?;
            number |= byte & 0x7f;
            if byte < 0x80 {
                return Some(number);
            }
            number = number.checked_add(1)?.checked_mul(0x80)?;
        }
    }

    /// Changes `name`, the previous record's, into this one's.
    fn record(&mut self, name: &mut Vec<u8>, hash_size: usize) -> Option<Option<Target>> {
        name.truncate(self.varint()?);
        let length_and_kind = self.varint()?;
        name.extend(self.take(length_and_kind >> 3)?);
        let _update_index = self.varint()?;
        Some(match length_and_kind & 7 {
            0 => None,
            // A tag also has the hash of what it points to.
            hashes @ (1 | 2) => {
                let hash = self.take(hashes * hash_size)?[..hash_size].iter();
                Some(Target::Commit(
                    hash.map(|byte| format!("{byte:02x}")).collect(),
                ))
            }
            3 => {
                let length = self.varint()?;
                let name = String::from_utf8_lossy(self.take(length)?);
                Some(Target::Ref(name.into_owned()))
            }
            _ => return None,
        })
    }
}
