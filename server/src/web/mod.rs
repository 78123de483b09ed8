//! The read-only web server.

mod api;
pub mod assets;
mod events;
mod guard;
pub mod page;
mod request;

use app::{Error, ErrorCode, Lang};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use self::assets::Assets;
use crate::Store;

/// The header that carries the server's process ID.
pub const PID_HEADER: &str = "relay-pid";
pub const HEALTH_PATH: &str = "/api/v1/health";

/// Answers requests until the future is dropped. Error messages are in `lang`.
pub async fn serve(
    listener: TcpListener,
    store: Store,
    assets: Assets,
    lang: Lang,
) -> std::io::Result<()> {
    let port = listener.local_addr()?.port();
    let store = store.pooled();
    let routes = api::routes(store.clone(), lang).merge(page::routes(store, assets, lang));
    // An event is a few bytes, which Nagle's algorithm would hold back.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    axum::serve(listener, guard::around(routes, port, lang)).await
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
