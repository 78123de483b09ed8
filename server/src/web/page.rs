//! The HTML page.

use super::assets::Assets;
use crate::Store;

/// `/`, `/sessions/{id}` and the static files. `lang` is the language of the `relay` that serves them.
pub fn routes(_store: Store, _assets: Assets, _lang: app::Lang) -> axum::Router {
    axum::Router::new()
}
