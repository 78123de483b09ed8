//! Static files. Their URLs hold a hash of them all, so a browser may keep them for ever.

use std::io::Read;

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::read::GzDecoder;

pub struct Asset {
    pub path: &'static str,
    pub bytes: &'static [u8],
    pub is_gzipped: bool,
}

#[derive(Clone, Copy)]
pub struct Assets {
    pub hash: &'static str,
    pub files: &'static [Asset],
}

impl Assets {
    fn find(&self, path: &str) -> Option<&'static Asset> {
        self.files.iter().find(|file| file.path == path)
    }

    /// False in a build made without the WASM target.
    pub fn has_wasm(&self) -> bool {
        self.find("app_bg.wasm").is_some()
    }

    pub(super) fn base(&self) -> String {
        format!("/assets/{}", self.hash)
    }

    pub(super) fn respond(&self, path: &str, request: &HeaderMap) -> Response {
        let Some(file) = self.find(path) else {
            return StatusCode::NOT_FOUND.into_response();
        };
        let headers = [
            (header::CONTENT_TYPE, content_type(path)),
            (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
            (header::VARY, "Accept-Encoding"),
        ];
        let accepted = request
            .get(header::ACCEPT_ENCODING)
            .and_then(|value| value.to_str().ok());
        if !file.is_gzipped {
            return (headers, file.bytes).into_response();
        } else if accepted.is_some_and(|names| names.split(',').any(|name| name.trim() == "gzip")) {
            return (headers, [(header::CONTENT_ENCODING, "gzip")], file.bytes).into_response();
        }
        let mut plain = Vec::new();
        GzDecoder::new(file.bytes)
            .read_to_end(&mut plain)
            .expect("the build has compressed it");
        (headers, plain).into_response()
    }
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("css") => "text/css;charset=utf-8",
        Some("js") => "text/javascript;charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("webp") => "image/webp",
        Some("woff2") => "font/woff2",
        _ => "text/plain;charset=utf-8",
    }
}
