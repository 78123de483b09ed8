//! What a client shows where the system cannot tell its account. Each start of a server makes a new
//! key, so one that reached some other program on the port is worth nothing.

use std::path::PathBuf;

use app::{Error, Result};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use uuid::Uuid;

use super::accounts;
use crate::DataDir;
use crate::system::data_dir::{create_private_folder, replace_private_file};

/// Dropping it removes its file.
pub struct Key {
    value: String,
    file: PathBuf,
    port: u16,
    /// Whether even what seems to be the server's own account has to show it.
    pub(super) is_required: bool,
}

fn file_of(dir: &DataDir, port: u16) -> PathBuf {
    dir.path().join("web").join(format!("{port}.key"))
}

impl Key {
    /// `in_wsl` is for a WSL whose kernel does not say so.
    pub fn is_needed(in_wsl: bool) -> bool {
        in_wsl || !accounts::can_be_told()
    }

    /// For the process that holds the port. None where no client could need one.
    pub fn issue(dir: &DataDir, port: u16, is_required: bool) -> Result<Option<Self>> {
        // Windows cannot see into WSL, nor into an administrator's SSH session.
        let may_be_asked_for = cfg!(windows) && dir.path().is_dir();
        if !is_required && !may_be_asked_for {
            return Ok(None);
        }
        let (value, file) = (Uuid::new_v4().simple().to_string(), file_of(dir, port));
        create_private_folder(&dir.path().join("web"))
            .and_then(|()| replace_private_file(&file, value.as_bytes()))
            .map_err(|cause| Error::file(&file, cause))?;
        Ok(Some(Self {
            value,
            file,
            port,
            is_required,
        }))
    }

    /// That of the server on this port, if it serves this store.
    pub fn read(dir: &DataDir, port: u16) -> Option<String> {
        let key = std::fs::read_to_string(file_of(dir, port)).ok()?;
        Some(Uuid::try_parse(key.trim()).ok()?.simple().to_string())
    }

    /// It takes as long wherever the two differ.
    fn is(&self, shown: &str) -> bool {
        let pairs = shown.bytes().zip(self.value.bytes());
        shown.len() == self.value.len() && pairs.fold(0, |all, (one, own)| all | (one ^ own)) == 0
    }

    /// A browser shares its cookies among all ports.
    fn cookie_start(&self) -> String {
        format!("relay-key-{}=", self.port)
    }

    pub(super) fn is_in(&self, headers: &HeaderMap) -> bool {
        let values = |name| headers.get_all(name).iter().flat_map(|it| it.to_str());
        let start = self.cookie_start();
        let cookies = values(header::COOKIE).flat_map(|list| list.split(';'));
        let mut shown = values(header::AUTHORIZATION)
            .filter_map(|value| value.strip_prefix("Bearer "))
            .chain(cookies.filter_map(|cookie| cookie.trim().strip_prefix(&start)));
        shown.any(|key| self.is(key.trim()))
    }

    /// The answer to the printed link, which moves the key from the address into a cookie.
    pub(super) fn sign_in(&self, uri: &Uri) -> Option<Response> {
        let shown = uri.query()?.strip_prefix("key=")?;
        let (start, key) = (self.cookie_start(), &self.value);
        let headers = [
            (header::LOCATION, "/".to_owned()),
            (
                header::SET_COOKIE,
                format!("{start}{key}; Path=/; HttpOnly; SameSite=Strict"),
            ),
        ];
        (uri.path() == "/" && self.is(shown))
            .then(|| (StatusCode::SEE_OTHER, headers).into_response())
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.file);
    }
}
