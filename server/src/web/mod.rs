//! The read-only web server.

mod accounts;
mod api;
pub mod assets;
mod events;
mod guard;
mod key;
pub mod page;
mod request;

use std::sync::Arc;

use app::{AgentKind, Error, ErrorCode, Lang};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::net::TcpListener;

use self::accounts::Client;
use self::assets::Assets;
use self::guard::Rules;
pub use self::key::Key;
use crate::Store;

/// The header that carries the server's process ID.
pub const PID_HEADER: &str = "relay-pid";
pub const HEALTH_PATH: &str = "/api/v1/health";

/// Tells which agents are installed, which only the CLI knows. Every request carries it.
#[derive(Clone, Copy)]
pub struct Installed(pub fn() -> Vec<AgentKind>);

/// Answers requests until the future is dropped. Error messages are in `lang`.
pub async fn serve(
    listener: TcpListener,
    store: Store,
    assets: Assets,
    lang: Lang,
    installed: Installed,
    key: Option<Arc<Key>>,
) -> std::io::Result<()> {
    let rules = Rules {
        port: listener.local_addr()?.port(),
        store: store.clone(),
        key,
        lang,
    };
    let store = store.pooled();
    let routes = api::routes(store.clone(), lang).merge(page::routes(store, assets, lang));
    let routes = routes.layer(axum::Extension(installed));
    let service = guard::around(routes, rules).into_make_service_with_connect_info::<Client>();
    axum::serve(listener, service).await
}

fn json_response(status: StatusCode, body: String) -> Response {
    let content_type = [(header::CONTENT_TYPE, "application/json;charset=utf-8")];
    (status, content_type, body).into_response()
}

fn error_response(error: &Error, lang: Lang) -> Response {
    let status =
        StatusCode::from_u16(error.code.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let mut response = json_response(status, error.to_json(lang));
    let advice = match error.code {
        ErrorCode::MethodNotAllowed => Some((header::ALLOW, "GET")),
        ErrorCode::DbBusy => Some((header::RETRY_AFTER, "3")),
        _ => None,
    };
    response
        .headers_mut()
        .extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
