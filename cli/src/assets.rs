//! The files that the web server sends, embedded by `build.rs`.

use server::web::assets::{Asset, Assets};

static EMBEDDED: Assets = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub fn embedded() -> Assets {
    EMBEDDED
}
