//! What a ref points to, in either of git's ways of keeping refs.

use std::io::BufRead;
use std::path::Path;

use super::{first_line, open, reftable};

/// Branches come first in `packed-refs`, so a hook never has to read far.
const MAX_PACKED_REFS: u64 = 4 << 20;
/// A repository in the reftable format keeps this in `HEAD`, and the truth in its tables.
const PLACEHOLDER: &str = "ref: refs/heads/.invalid";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Target {
    Commit(String),
    Ref(String),
}

pub(super) fn read(git_folder: &Path, name: &str) -> Option<Target> {
    let loose = first_line(&git_folder.join(name)).filter(|line| line != PLACEHOLDER);
    let Some(line) = loose.or_else(|| packed(git_folder, name)) else {
        return reftable::read(&git_folder.join("reftable"), name);
    };
    Some(match line.strip_prefix("ref: ") {
        Some(name) => Target::Ref(name.to_owned()),
        None => Target::Commit(line),
    })
}

fn packed(git_folder: &Path, name: &str) -> Option<String> {
    open(&git_folder.join("packed-refs"), MAX_PACKED_REFS)?
        .lines()
        .map_while(Result::ok)
        .find_map(|line| Some(line.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
}
