//! A hook may not print its failures, so they go to a small file that `relay doctor` reads.

use std::io::Write;

use app::Timestamp;

use crate::DataDir;
use crate::system::data_dir;
use crate::text::{clip, secrets};

const MAX_BYTES: u64 = 64 << 10;
const MAX_MESSAGE: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub at: Timestamp,
    /// The alias that the hook was called with.
    pub source: String,
    pub message: String,
}

pub fn append(dir: &DataDir, source: &str, message: &str) {
    let at = Timestamp::from(chrono::Utc::now());
    let safe = |text: &str| clip::one_line(&secrets::mask(text), MAX_MESSAGE);
    // There is nowhere left to report a failure to log.
    let _ = try_append(dir, &format!("{at}\t{}\t{}\n", safe(source), safe(message)));
}

fn try_append(dir: &DataDir, line: &str) -> std::io::Result<()> {
    dir.create()?;
    let path = dir.hook_log();
    let mut file = data_dir::private_file().append(true).open(&path)?;
    if file.metadata()?.len() + line.len() as u64 > MAX_BYTES {
        let old = std::fs::read(&path)?;
        let later_half = &old[old.len().saturating_sub(MAX_BYTES as usize / 2)..];
        std::fs::write(
            &path,
            later_half
                .splitn(2, |byte| *byte == b'\n')
                .nth(1)
                .unwrap_or_default(),
        )?;
    }
    file.write_all(line.as_bytes())
}

pub(crate) fn remove_lines(dir: &DataDir, is_unwanted: impl Fn(&str) -> bool) {
    if let Ok(bytes) = std::fs::read(dir.hook_log()) {
        let text = String::from_utf8_lossy(&bytes);
        let kept = String::from_iter(text.split_inclusive('\n').filter(|line| !is_unwanted(line)));
        let _ = data_dir::replace_private_file(&dir.hook_log(), kept.as_bytes());
    }
}

/// Oldest first.
pub fn entries(dir: &DataDir) -> Vec<Entry> {
    let bytes = std::fs::read(dir.hook_log()).unwrap_or_default();
    let entry = |line: &str| {
        let mut fields = line.splitn(3, '\t').map(str::to_owned);
        Some(Entry {
            at: Timestamp(fields.next()?),
            source: fields.next()?,
            message: fields.next()?,
        })
    };
    String::from_utf8_lossy(&bytes)
        .lines()
        .filter_map(entry)
        .collect()
}
