//! The HTML page, rendered with its first sessions already in it.

use app::api::Paging;
use app::ui::{Boot, Content, Dossier};
use app::{Lang, Result, Shell};
use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use axum::routing::get;
use leptos::prelude::expect_context;

use super::assets::Assets;
use super::guard::POLICY;
use crate::Store;
use crate::store::{Filter, View};

#[derive(Clone)]
struct Site {
    store: Store,
    assets: Assets,
    lang: Lang,
}

/// `/`, `/sessions/{id}` and the static files. `lang` is the language of the `relay` that serves them.
pub fn routes(store: Store, assets: Assets, lang: Lang) -> Router {
    // This fails only if it has been done already.
    let _ = any_spawner::Executor::init_tokio();
    let file = move |Path(path): Path<String>, headers: HeaderMap| async move {
        assets.respond(&path, &headers)
    };
    Router::new()
        .route("/", get(page))
        .route("/sessions/{id}", get(page))
        .route(&format!("{}/{{*path}}", assets.base()), get(file))
        .with_state(Site {
            store,
            assets,
            lang,
        })
}

fn content(view: &View<'_>, opened: Option<&str>) -> Result<Content> {
    let list = view.list(&Filter::default(), Paging::default())?;
    let session = match opened {
        Some(id) => view.try_get(id)?,
        None => list.items.first().cloned(),
    };
    let dossier = |session: app::Session| {
        Ok(Dossier {
            history: view.history(&session.id, Paging::default())?,
            chain: view.chain(&session)?,
            detail: view.detail(session)?,
        })
    };
    Ok(Content {
        list,
        facets: view.facets()?,
        selected: session.map(dossier).transpose()?,
    })
}

async fn page(
    State(Site {
        store,
        assets,
        lang,
    }): State<Site>,
    request: Request,
) -> Response {
    let opened = request
        .uri()
        .path()
        .strip_prefix("/sessions/")
        .map(str::to_owned);
    let (reader, wanted) = (store.clone(), opened.clone());
    let read = move || {
        reader
            .read(|view| content(view, wanted.as_deref()))
            .map_err(|error| error.message.get(lang).to_owned())
    };
    let now = chrono::Local::now();
    let boot = Boot {
        content: tokio::task::spawn_blocking(read)
            .await
            .unwrap_or_else(|cause| Err(cause.to_string())),
        lang,
        shell: Shell::NATIVE,
        data_directory: store.dir().normalized().to_owned(),
        database_path: store.dir().database().display().to_string(),
        assets: assets.base(),
        has_wasm: assets.has_wasm(),
        now_millis: now.timestamp_millis(),
        utc_offset_minutes: now.offset().local_minus_utc() / 60,
        opened,
    };
    leptos_axum::render_app_to_stream_in_order_with_context(allow_hydration, move || {
        app::ui::document(boot.clone())
    })(request)
    .await
}

/// Leptos ends the page with a script of its own, and WASM has to be compiled.
fn allow_hydration() {
    let nonce = leptos::nonce::use_nonce()
        .map(|nonce| format!(" 'nonce-{nonce}'"))
        .unwrap_or_default();
    let policy = POLICY.replace(
        "script-src 'self'",
        &format!("script-src 'self' 'wasm-unsafe-eval'{nonce}"),
    );
    if let Ok(policy) = HeaderValue::from_str(&policy) {
        expect_context::<leptos_axum::ResponseOptions>()
            .insert_header(header::CONTENT_SECURITY_POLICY, policy);
    }
}
