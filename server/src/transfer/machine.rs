//! What this machine is called, and how it knows its own sessions when they come back.

use std::io;

use app::api::to_json;
use serde::{Deserialize, Serialize};

use crate::DataDir;
use crate::session::Machine;
use crate::system::data_dir;
use crate::text::secrets;
use crate::text::short_hash;

pub(crate) const FILE: &str = "machine.json";
const MAX_NAME: usize = 40;

/// Host names change and repeat, so a machine that syncs gets a random ID. It outlasts `sync leave`,
/// so that joining again takes up the same ref.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Enrolled {
    machine: Machine,
    /// Stands for the host's name and the data folder's path.
    made_on: String,
    /// Stands for the very folder on the disk.
    #[serde(default)]
    made_in: String,
}

impl Enrolled {
    /// A host that was renamed, or a folder that was moved, differs in only one of the two.
    fn is_copy(&self, dir: &DataDir) -> bool {
        self.made_on != unenrolled(dir).id && self.made_in != folder_on_disk(dir)
    }
}

fn folder_on_disk(dir: &DataDir) -> String {
    let found = dir.sync().metadata().ok();
    #[cfg(unix)]
    let number = found.as_ref().map(std::os::unix::fs::MetadataExt::ino);
    #[cfg(not(unix))]
    let number = ();
    let born = found.and_then(|found| found.created().ok());
    short_hash(format!("{number:?} {born:?}").as_bytes())
}

fn enrolled(dir: &DataDir) -> Option<Enrolled> {
    let bytes = std::fs::read(dir.sync().join(FILE)).ok()?;
    let enrolled: Enrolled = serde_json::from_slice(&bytes).ok()?;
    is_id(&enrolled.machine.id).then_some(enrolled)
}

pub(crate) fn here(dir: &DataDir) -> Machine {
    enrolled(dir).map_or_else(|| unenrolled(dir), |enrolled| enrolled.machine)
}

/// An export made before sync was set up has the second.
pub(crate) fn own_ids(dir: &DataDir) -> [String; 2] {
    [here(dir).id, unenrolled(dir).id]
}

/// A data folder that was copied gets an identity of its own here.
pub(crate) fn enrol(dir: &DataDir, name: Option<&str>) -> io::Result<Machine> {
    let mut machine = match enrolled(dir) {
        Some(earlier) if earlier.is_copy(dir) => newcomer(dir, Some(&earlier.machine)),
        Some(earlier) => earlier.machine,
        None => newcomer(dir, None),
    };
    if let Some(name) = name {
        machine.name = clean_name(name);
    }
    save(dir, machine)
}

/// For a machine that has found another one writing its ref, as the clone of a whole disk does.
pub(crate) fn part_from_twin(dir: &DataDir) -> io::Result<Machine> {
    save(dir, newcomer(dir, Some(&here(dir))))
}

fn newcomer(dir: &DataDir, twin: Option<&Machine>) -> Machine {
    let (id, host) = (short_hash(uuid::Uuid::new_v4().as_bytes()), unenrolled(dir));
    let name = match twin.is_some_and(|twin| twin.name == host.name) {
        true => format!("{:.32} ({id:.4})", host.name),
        false => host.name,
    };
    Machine { id, name }
}

fn save(dir: &DataDir, machine: Machine) -> io::Result<Machine> {
    let enrolled = Enrolled {
        machine,
        made_on: unenrolled(dir).id,
        made_in: folder_on_disk(dir),
    };
    let (path, json) = (dir.sync().join(FILE), to_json(&enrolled));
    if std::fs::read_to_string(&path).ok().as_ref() != Some(&json) {
        data_dir::replace_private_file(&path, json.as_bytes())?;
    }
    Ok(enrolled.machine)
}

fn unenrolled(dir: &DataDir) -> Machine {
    let name = host_name();
    Machine {
        id: short_hash(format!("{name}\n{}", dir.normalized()).as_bytes()),
        name: clean_name(&name),
    }
}

/// It becomes part of a ref's name.
pub(crate) fn is_id(id: &str) -> bool {
    id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A name goes into tables and agents' context, so it keeps only what a name needs.
pub(crate) fn clean_name(name: &str) -> String {
    let is_allowed = |letter: &char| letter.is_alphanumeric() || " -_.'()".contains(*letter);
    let masked = secrets::mask(name);
    let kept: String = masked.chars().filter(is_allowed).take(MAX_NAME).collect();
    match kept.trim() {
        "" => "unnamed".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(unix)]
fn host_name() -> String {
    let system = rustix::system::uname();
    let host = system.nodename().to_string_lossy();
    let host = host.split('.').next().unwrap_or_default();
    // WSL goes by the name of its Windows.
    let release = system.release().to_string_lossy().to_lowercase();
    match release.contains("microsoft") {
        true => format!("{host} (WSL)"),
        false => host.to_owned(),
    }
}

#[cfg(not(unix))]
fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}
