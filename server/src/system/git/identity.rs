//! Knows a repository again under another path, on this machine or another.

use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::config::Config;
use super::{DEADLINE, Place, first_line, is_hash};
use crate::system::paths;

const MAX_REMOTES: usize = 6;
const MAX_REMOTE_BYTES: usize = 500;

/// What all the clones of a repository have in common. It holds no account name or token.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// `origin` first. Each is `host/path`, or `/path` for a folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remotes: Vec<String>,
    /// The first commit, where it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
}

impl Identity {
    /// A repository with no remote and no commit matches nothing.
    pub fn is_empty(&self) -> bool {
        self.remotes.is_empty() && self.root.is_none()
    }

    /// Projects made from one template share a first commit, and perhaps an `upstream`. So where
    /// both have remotes, the main one of either has to be among the other's.
    pub fn is_same(&self, other: &Self) -> bool {
        let roots_agree = self.root.as_ref().zip(other.root.as_ref());
        let roots_agree = roots_agree.map(|(one, other)| one == other);
        let (Some(main), Some(others_main)) = (self.remotes.first(), other.remotes.first()) else {
            return roots_agree == Some(true);
        };
        let is_among = |remote: &str, remotes: &[String]| {
            remotes.iter().any(|known| match remote == known {
                // A folder's path may mean something else on another machine.
                true => !remote.starts_with('/') || roots_agree != Some(false),
                // A host goes by other names too, such as an alias in the SSH settings.
                false => roots_agree == Some(true) && have_same_path(remote, known),
            })
        };
        is_among(main, &other.remotes) || is_among(others_main, &self.remotes)
    }

    /// Whether only the first commit, which is not known here, is lacking for a match.
    pub fn may_be_same(&self, other: &Self) -> bool {
        let with_root = || Self {
            remotes: self.remotes.clone(),
            root: other.root.clone(),
        };
        self.root.is_none() && !self.is_same(other) && with_root().is_same(other)
    }

    /// Whether they are known to differ, which is more than not being known to be the same.
    fn contradicts(&self, other: &Self) -> bool {
        let both_have_roots = self.root.is_some() && other.root.is_some();
        let both_have_remotes = !self.remotes.is_empty() && !other.remotes.is_empty();
        (both_have_roots || both_have_remotes) && !self.is_same(other)
    }
}

fn have_same_path(one: &str, other: &str) -> bool {
    let path = |remote: &str| remote.split_once('/').map(|(_, path)| path.to_lowercase());
    path(one) == path(other)
}

/// One copy of a repository on this machine, whatever its folder is called.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    /// When git's folder was made, and its number on the disk. Renaming changes neither.
    #[serde(skip_serializing_if = "Option::is_none")]
    birth: Option<String>,
    pub identity: Identity,
}

impl Fingerprint {
    pub fn is_same(&self, other: &Self) -> bool {
        (self.birth.is_some() && self.birth == other.birth)
            || self.identity.is_same(&other.identity)
    }

    /// Whether another repository has taken this one's place.
    pub fn contradicts(&self, other: &Self) -> bool {
        let births = self.birth.as_ref().zip(other.birth.as_ref());
        births.is_some_and(|(one, other)| one != other)
            && self.identity.contradicts(&other.identity)
    }

    /// With the first commit of an earlier reading of the same copy, which may have asked git.
    pub fn completed_by(mut self, earlier: &Self) -> Self {
        if self.birth == earlier.birth && self.identity.root.is_none() {
            self.identity.root.clone_from(&earlier.identity.root);
        }
        self
    }
}

/// For a copy on another machine.
impl From<Identity> for Fingerprint {
    fn from(identity: Identity) -> Self {
        Self {
            birth: None,
            identity,
        }
    }
}

impl Place {
    /// Reads only `.git`. The first commit is then known only if it was made in this copy.
    pub fn identity(&self) -> Option<Identity> {
        let common = &self.repository.as_ref()?.common;
        let urls = Config::of(common).remotes;
        let remotes = urls.iter().filter_map(|url| remote(url, &self.project));
        Some(Identity {
            remotes: remotes.take(MAX_REMOTES).collect(),
            root: first_commit_made_here(common),
        })
    }

    /// Asks git for the first commit too, so it is not for a hook.
    pub fn full_identity(&self) -> Option<Identity> {
        let known = self.identity()?;
        // A shallow clone's history only seems to begin where it was cut off.
        let is_shallow = self.repository.as_ref()?.common.join("shallow").exists();
        let arguments = ["rev-list", "--first-parent", "--max-parents=0", "HEAD"];
        let listed = (!is_shallow).then(|| self.git(&arguments, 4 * DEADLINE));
        let root = listed.flatten().map(|hash| hash.trim().to_owned());
        Some(Identity {
            root: root.filter(|hash| is_hash(hash)).or(known.root),
            remotes: known.remotes,
        })
    }

    /// Reads only `.git`.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        Some(Fingerprint {
            birth: birth(&self.repository.as_ref()?.common),
            identity: self.identity()?,
        })
    }
}

/// The number alone would not do: the next folder that is made may get a deleted one's.
fn birth(folder: &Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    let made = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let number = 0_u64;
    Some(format!("{:x}-{number:x}", made.as_nanos()))
}

fn first_commit_made_here(common: &Path) -> Option<String> {
    let entry = first_line(&common.join("logs/HEAD"))?;
    let hash = entry.split(' ').nth(1).filter(|hash| is_hash(hash))?;
    entry
        .contains("\tcommit (initial):")
        .then(|| hash.to_owned())
}

/// One spelling for all the forms of a remote's URL. A relative path starts at `project`.
pub(super) fn remote(url: &str, project: &str) -> Option<String> {
    let url = url.trim().replace('\\', "/");
    let is_host = |name: &str| name.len() > 1 && !name.contains('/');
    let remote = match (url.split_once("://"), url.split_once(':')) {
        (Some(("file", path)), _) => folder(&decoded(path), project),
        (Some((_, rest)), _) => {
            let (authority, path) = rest.split_once('/')?;
            hosted(authority, &decoded(path.split(['?', '#']).next()?))
        }
        (None, Some((authority, path))) if is_host(authority) => hosted(authority, path),
        _ => folder(&url, project),
    };
    let remote = remote.trim_end_matches('/').trim_end_matches(".git");
    (!url.is_empty() && remote.len() <= MAX_REMOTE_BYTES)
        .then(|| remote.trim_end_matches('/').to_owned())
}

fn decoded(path: &str) -> String {
    let path = percent_encoding::percent_decode_str(path);
    path.decode_utf8_lossy().into_owned()
}

fn folder(path: &str, project: &str) -> String {
    let path = paths::resolve(project, path);
    format!("/{}", path.trim_start_matches('/'))
}

fn hosted(authority: &str, path: &str) -> String {
    let (authority, path) = (authority.to_lowercase(), path.to_lowercase());
    let host = authority.rsplit('@').next().unwrap_or_default();
    let host = match host.rsplit_once(':') {
        Some((host, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => host,
        _ => host,
    };
    let host = ["www.", "ssh.", "altssh."]
        .iter()
        .find_map(|prefix| host.strip_prefix(prefix))
        .unwrap_or(host);
    // Azure DevOps and Bitbucket Server put these into only one of their two forms.
    let is_padding = |index: usize, part: &str| {
        matches!(part, "" | "_git") || (index == 0 && matches!(part, "v3" | "scm" | "~"))
    };
    let parts = path.trim_start_matches('/').split('/').enumerate();
    let parts = parts.filter_map(|(index, part)| (!is_padding(index, part)).then_some(part));
    let parts: Vec<&str> = std::iter::once(host).chain(parts).collect();
    parts.join("/")
}
