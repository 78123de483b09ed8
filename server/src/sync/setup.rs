//! Starting, joining and leaving, and the files in `sync/` that say how this machine syncs.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use age::secrecy::ExposeSecret;
use age::x25519;
use app::api::{Paging, to_json};
use app::{Error, ErrorCode, Result, text};
use serde::{Deserialize, Serialize};

use super::lock::{Lock, SYNCING};
use super::remote::{self, Remote};
use super::{Exchange, Options, Report, Step, health, problems};
use crate::store::Filter;
use crate::system::{data_dir, paths};
use crate::text::input;
use crate::transfer::{PathMap, machine};
use crate::{DataDir, Store};

const VERSION: u32 = 1;
const KEY_FILE: &str = "key";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Settings {
    schema_version: u32,
    pub url: String,
    /// New at each `init` or `join`, since writes are not marked while sync is off.
    pub enrolment: String,
    pub map: Vec<String>,
}

pub(super) struct Setup {
    pub settings: Settings,
    pub key: x25519::Identity,
}

fn read(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::InvalidConfig,
        Error::file(path, cause).message.clone(),
    )
    .with_hint(text!(
        "Run `relay sync leave`, then `relay sync join URL` with the key from another machine.",
        "`relay sync leave`를 실행한 뒤, 다른 컴퓨터의 키로 `relay sync join URL`을 실행하세요."
    ))
}

/// Every version of `age` reads this kind. A quantum computer's attack on it starts from the public
/// half, which is never stored or sent.
#[expect(deprecated)]
pub(super) fn new_key() -> x25519::Identity {
    x25519::Identity::generate()
}

/// Also takes a file as `age-keygen` writes it, with comments.
fn parse_key(text: &str) -> Option<x25519::Identity> {
    let mut words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    words.find_map(|word| word.to_uppercase().parse().ok())
}

impl Settings {
    fn load(dir: &DataDir) -> Result<Self> {
        let path = dir.sync_settings();
        let text = read(&path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => problems::not_set_up(),
            _ => unusable(&path, cause),
        })?;
        let settings: Self = serde_json::from_str(&text).map_err(|cause| unusable(&path, cause))?;
        if settings.schema_version > VERSION {
            return Err(unusable(&path, "it was written by a newer Relay"));
        }
        Ok(settings)
    }

    fn save(&self, dir: &DataDir) -> Result<()> {
        let path = dir.sync_settings();
        data_dir::replace_private_file(&path, to_json(self).as_bytes())
            .map_err(|cause| Error::file(&path, cause))
    }
}

impl Setup {
    pub fn load(dir: &DataDir) -> Result<Self> {
        let (settings, path) = (Settings::load(dir)?, dir.sync().join(KEY_FILE));
        let text = read(&path).map_err(|cause| unusable(&path, cause))?;
        let key = parse_key(&text).ok_or_else(|| unusable(&path, "it holds no key"))?;
        Ok(Self { settings, key })
    }

    /// Keeps the rules. One for the same old path takes the place of the earlier.
    pub fn with_map(mut self, dir: &DataDir, rules: &[String]) -> Result<Self> {
        if !rules.is_empty() {
            let all = [&self.settings.map, rules].concat();
            self.settings.map = PathMap::parse("--map", &all)?.rules();
            self.settings.save(dir)?;
        }
        Ok(self)
    }

    /// The settings come last, since they are what turns sync on.
    fn save(&self, dir: &DataDir) -> Result<()> {
        let (path, key) = (dir.sync().join(KEY_FILE), self.key.to_string());
        let line = format!("{}\n", key.expose_secret());
        data_dir::replace_private_file(&path, line.as_bytes())
            // Without the key, what is about to be pushed could never be read.
            .and_then(|()| File::options().append(true).open(&path)?.sync_all())
            .map_err(|cause| Error::file(&path, cause))?;
        self.settings.save(dir)
    }
}

/// What `init` and `join` are told.
#[derive(Clone, Copy, Debug)]
pub struct Enrolment<'a> {
    /// A git URL, or a folder's path.
    pub url: &'a str,
    /// What a relative path starts from, normalised.
    pub cwd: &'a str,
    /// What other machines call this one, if not by its host name.
    pub name: Option<&'a str>,
}

impl Enrolment<'_> {
    fn checked_url(&self) -> Result<String> {
        let url = input::line("URL", self.url, input::MAX_PATH)?;
        // As for git, a colon before any slash marks a host.
        let host = url.split_once(':').map(|(host, _)| host);
        let is_hosted = host.is_some_and(|host| !host.contains(['/', '\\']));
        Ok(match paths::normalize(&url) {
            Some(path) => path,
            None if is_hosted => url,
            None => paths::resolve(self.cwd, &url),
        })
    }
}

/// Makes a key, and sends this machine's sessions to a remote that Relay does not use yet.
pub fn init(store: &Store, enrolment: &Enrolment<'_>, options: &Options<'_>) -> Result<Report> {
    enrol(store, enrolment, options, None)
}

/// Joins the machines that sync through a remote, if the key opens their files.
pub fn join(
    store: &Store,
    enrolment: &Enrolment<'_>,
    key: &str,
    options: &Options<'_>,
) -> Result<Report> {
    let key = parse_key(key).ok_or_else(problems::not_a_key)?;
    // Repeating a join finishes one that was interrupted.
    if let Ok(setup) = Setup::load(store.dir())
        && setup.settings.url == enrolment.checked_url()?
        && setup.key.to_public() == key.to_public()
    {
        return super::run(store, options);
    }
    enrol(store, enrolment, options, Some(key))
}

fn enrol(
    store: &Store,
    enrolment: &Enrolment<'_>,
    options: &Options<'_>,
    key: Option<x25519::Identity>,
) -> Result<Report> {
    let (dir, is_first) = (store.dir(), key.is_none());
    let setup = Setup {
        settings: Settings {
            schema_version: VERSION,
            url: enrolment.checked_url()?,
            enrolment: uuid::Uuid::new_v4().to_string(),
            map: PathMap::parse("--map", options.map)?.rules(),
        },
        key: key.unwrap_or_else(new_key),
    };
    let is_first_time = !dir.sync().exists();
    data_dir::create_private_folder(&dir.sync())
        .map_err(|cause| Error::file(&dir.sync(), cause))?;
    let lock = Lock::wait(dir, SYNCING)?;
    if dir.sync_settings().exists() {
        return Err(problems::set_up_already(&Settings::load(dir)?.url));
    }
    let outcome = first_sync(store, &setup, enrolment.name, options, is_first);
    if dir.sync_settings().exists() {
        health::note(store, outcome.as_ref().err());
    } else {
        remove_files(dir)?;
        drop(lock);
        if is_first_time {
            let _ = data_dir::remove_all(&dir.sync());
        }
    }
    outcome
}

/// Leaves no settings behind if the remote or the key turns out to be unfit.
fn first_sync(
    store: &Store,
    setup: &Setup,
    name: Option<&str>,
    options: &Options<'_>,
    is_first: bool,
) -> Result<Report> {
    let (dir, url) = (store.dir(), &setup.settings.url);
    (options.progress)(Step::Connecting);
    match (
        is_first,
        Remote::open(dir, url, options.may_prompt)?.tips()?[0].is_empty(),
    ) {
        (true, false) => return Err(problems::remote_in_use(url)),
        (false, true) => return Err(problems::remote_unused(url)),
        _ => {}
    }
    machine::enrol(dir, name).map_err(|cause| Error::file(&dir.sync(), cause))?;
    let exchange = Exchange::start(store, setup, options)?;
    let listed = store.read(|view| view.list(&Filter::default(), Paging::first(1)))?;
    (options.progress)(Step::Starting(listed.page.total as usize));
    setup.save(dir)?;
    let outcome = exchange.finish();
    // The answer may have been lost after the push arrived, and then the key is needed.
    let is_unused = || {
        Remote::open(dir, url, options.may_prompt)?
            .tips()
            .map(|[machines, _]| machines.is_empty())
    };
    if is_first && outcome.is_err() && is_unused().unwrap_or(false) {
        remove_files(dir)?;
    }
    outcome
}

/// The key, for the next machine.
pub fn key(dir: &DataDir) -> Result<String> {
    Ok(Setup::load(dir)?.key.to_string().expose_secret().to_owned())
}

/// What stays on the remote after `leave`.
pub struct Remains {
    /// With any password in it masked.
    pub url: Option<String>,
    pub own_ref: String,
    /// An empty repository, since git pushes, and so deletes, only from one.
    pub repository: PathBuf,
}

/// Stops syncing, without the network.
pub fn leave(dir: &DataDir) -> Result<Remains> {
    if !dir.sync_settings().exists() {
        return Err(problems::not_set_up());
    }
    let _lock = Lock::wait(dir, SYNCING)?;
    let url = Settings::load(dir).ok().map(|it| remote::shown(&it.url));
    let copy = Remote::at(dir, "", false);
    let hash = copy.hash();
    remove_files(dir)?;
    // Leaving works without git too.
    let _ = copy.make_afresh(hash);
    Ok(Remains {
        url,
        own_ref: format!("{}{}", remote::REFS, machine::here(dir).id),
        repository: dir.sync().join(remote::FOLDER),
    })
}

fn remove_files(dir: &DataDir) -> Result<()> {
    let remove = || -> io::Result<()> {
        if dir.sync_settings().exists() {
            fs::remove_file(dir.sync_settings())?;
        }
        for entry in fs::read_dir(dir.sync())? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if ![machine::FILE, SYNCING].contains(&&*name) {
                data_dir::remove_all(&entry.path())?;
            }
        }
        Ok(())
    };
    remove().map_err(|cause| Error::file(&dir.sync(), cause))
}
