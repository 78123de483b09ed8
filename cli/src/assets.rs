//! The files that the web server sends, embedded by `build.rs`.

use server::web::assets::Assets;

pub fn embedded() -> Assets {
    Assets
}
