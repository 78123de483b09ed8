//! The HTML page, rendered with what its address asks for already in it.

use app::ui::{Address, FirstData, FirstPaint, Pane, Query, SessionData, Tab};
use app::{ErrorCode, Lang, Result, Session, Shell};
use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use leptos::prelude::expect_context;

use super::Installed;
use super::api::{answers, filter_and_paging};
use super::assets::Assets;
use super::guard::POLICY;
use super::request::preferred_lang;
use crate::store::{SessionRef, View};
use crate::{Store, work};

#[derive(Clone)]
struct Site {
    store: Store,
    assets: Assets,
    lang: Lang,
}

enum Outcome {
    Shown(Box<FirstData>),
    /// The address means this one.
    Moved(Box<Address>),
}

/// The pages and the static files. `lang` is the language of the `relay` that serves them.
pub fn routes(store: Store, assets: Assets, lang: Lang) -> Router {
    // This fails only if it has been done already.
    let _ = any_spawner::Executor::init_tokio();
    let file = move |Path(path): Path<String>, headers: HeaderMap| async move {
        assets.respond(&path, &headers)
    };
    let colours = || async {
        (
            [(header::CONTENT_TYPE, "text/css;charset=utf-8")],
            app::ui::agent_colours(),
        )
    };
    [
        "/",
        "/sessions",
        "/sessions/",
        "/sessions/{id}",
        "/sessions/{id}/",
        "/rules/{project}",
    ]
    .iter()
    .fold(Router::new(), |routes, path| routes.route(path, get(page)))
    .route(app::ui::AGENT_COLOURS_PATH, get(colours))
    .route(&format!("{}/{{*path}}", assets.base()), get(file))
    .with_state(Site {
        store,
        assets,
        lang,
    })
}

fn outcome(
    view: &View<'_>,
    address: &Address,
    assets: Assets,
    installed: Option<Installed>,
) -> Result<Outcome> {
    let moved = |address: Address| Ok(Outcome::Moved(Box::new(address)));
    let request = format!("/{}", address.query.route()).parse::<Uri>().ok();
    let Some((filter, paging)) = request.and_then(|uri| filter_and_paging(&uri).ok()) else {
        return moved(Address {
            query: Query::default(),
            ..address.clone()
        });
    };
    let mut session = None;
    if let Some(id) = address.session_id() {
        let target = SessionRef {
            id: id.to_owned(),
            provider: None,
        };
        match view.find_by_either_id(&target) {
            Ok(found) if found.id == id => session = Some(found),
            Ok(found) => return moved(address.showing(Pane::Session(found.id))),
            Err(error) if error.code == ErrorCode::SessionNotFound => {}
            Err(error) if error.code == ErrorCode::AmbiguousSessionId => {
                let mut choices = Address::default().showing(Pane::List);
                choices.query.words = target.id;
                return moved(choices);
            }
            Err(error) => return Err(error),
        }
    }
    let shows_story = address.tab == Tab::Story || !assets.has_wasm();
    let data = |session: Session| {
        Ok(SessionData {
            history: view.history(&session.id, address.notes_paging())?,
            family: answers::family(view, &session)?,
            rules: answers::rules(view, &session)?,
            continuation: answers::continuation(view, &session)?,
            story: shows_story
                .then(|| answers::story(view, &session))
                .transpose()?,
            detail: work::detail(view, session)?,
        })
    };
    Ok(Outcome::Shown(Box::new(FirstData {
        list: work::list(view, &filter, paging)?,
        facets: view.facets()?,
        status: answers::status(view, installed)?,
        week: (address.pane == Pane::Today)
            .then(|| work::week(view))
            .transpose()?,
        selected: session.map(data).transpose()?,
    })))
}

async fn page(
    State(Site {
        store,
        assets,
        lang,
    }): State<Site>,
    request: Request,
) -> Response {
    let uri = request.uri();
    let address = Address::parse(uri.path_and_query().map_or("/", |url| url.as_str()));
    let url = address.url();
    if uri.path() != "/" && uri.path().ends_with('/') {
        return Redirect::temporary(&url).into_response();
    }
    // English is what a browser says when nobody has chosen, so it does not overrule the server.
    let lang = preferred_lang(request.headers())
        .filter(|lang| *lang != Lang::default())
        .unwrap_or(lang);
    let (reader, installed) = (
        store.with_present_config(),
        request.extensions().get().copied(),
    );
    let read = move || {
        let outcome = reader.read(|view| outcome(view, &address, assets, installed));
        outcome.map_err(|error| error.message.get(lang).to_owned())
    };
    let read = tokio::task::spawn_blocking(read).await;
    let content = match read.unwrap_or_else(|cause| Err(cause.to_string())) {
        Ok(Outcome::Moved(address)) => return Redirect::temporary(&address.url()).into_response(),
        Ok(Outcome::Shown(content)) => Ok(*content),
        Err(why) => Err(why),
    };
    // The guard has checked the host. A browser leaves port 80 out.
    let host = request.headers().get(header::HOST);
    let port = host.and_then(|host| host.to_str().ok()?.rsplit_once(':')?.1.parse().ok());
    let now = chrono::Local::now();
    let boot = FirstPaint {
        content,
        lang,
        shell: Shell::NATIVE,
        store: answers::store_facts(store.dir()),
        assets: assets.base(),
        has_wasm: assets.has_wasm(),
        port: port.unwrap_or(80),
        now_millis: now.timestamp_millis(),
        utc_offset_minutes: now.offset().local_minus_utc() / 60,
        address: url,
    };
    leptos_axum::render_app_to_stream_in_order_with_context(allow_hydration, move || {
        app::ui::page(boot.clone())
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
