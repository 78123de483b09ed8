//! What every request must pass, and what every response carries.

use std::sync::Arc;

use app::{Error, ErrorCode, Lang, Result, text};
use axum::Router;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;

use super::accounts::{Account, Client};
use super::request::preferred_lang;
use super::{Key, PID_HEADER, error_response};
use crate::Store;

pub(super) const POLICY: &str = "default-src 'self'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' blob:; object-src 'none'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";

#[derive(Clone)]
pub(super) struct Rules {
    pub port: u16,
    pub store: Store,
    pub key: Option<Arc<Key>>,
    pub lang: Lang,
}

pub(super) fn around(routes: Router, rules: Rules) -> Router {
    // A layer on `routes` itself would run inside each route, where axum adds its own `Allow`.
    Router::new()
        .fallback_service(routes)
        .layer(from_fn_with_state(rules, guard))
}

async fn guard(
    State(rules): State<Rules>,
    ConnectInfo(client): ConnectInfo<Client>,
    request: Request,
    next: Next,
) -> Response {
    let lang = preferred_lang(request.headers()).unwrap_or(rules.lang);
    let key = rules.key.as_deref();
    let account = match rules
        .store
        .with_present_config()
        .config()
        .web_other_accounts
    {
        true => Account::Trusted,
        false => match client.account().await {
            Account::Trusted if key.is_some_and(|key| key.is_required) => Account::Unknown,
            account => account,
        },
    };
    let signed_in = key.and_then(|key| key.sign_in(request.uri()));
    let has_key = signed_in.is_some() || key.is_some_and(|key| key.is_in(request.headers()));
    let lacks_key = account == Account::Unknown && !has_key;
    let admitted = match account {
        Account::Other => Err(other_account()),
        _ if lacks_key => Err(no_key(rules.port)),
        _ => admit(&request, rules.port),
    };
    let answer = match (admitted, signed_in) {
        (Ok(()), None) => found(next.run(request).await),
        (Ok(()), Some(answer)) => Ok(answer),
        (Err(error), _) => Err(error),
    };
    let mut response = answer.unwrap_or_else(|error| error_response(&error, lang));
    let headers = response.headers_mut();
    headers.insert(PID_HEADER, std::process::id().into());
    if lacks_key {
        headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    // The page brings a policy with its nonce, and static files their own caching.
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ] {
        headers
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

fn other_account() -> Error {
    let message = text!(
        "This Relay belongs to another account",
        "다른 계정의 Relay입니다"
    );
    Error::new(ErrorCode::Forbidden, message).with_hint(text!(
        "Its owner can let every account on this machine in: set \"webOtherAccounts\": true in config.json",
        "이 컴퓨터의 모든 계정에 열어 주려면, 소유자가 config.json에 \"webOtherAccounts\": true를 적어야 합니다"
    ))
}

fn no_key(port: u16) -> Error {
    let message = text!(
        "Relay cannot tell which account this connection comes from, so it needs the server's key",
        "이 연결이 어느 계정에서 왔는지 확인할 수 없어 서버의 키가 필요합니다"
    );
    Error::new(ErrorCode::Forbidden, message).with_hint(text!(
        "Run relay web --open --port {port}. Or take the key from web/{port}.key in the data folder: a browser opens /?key=KEY, and a script sends \"Authorization: Bearer KEY\"",
        "relay web --open --port {port} 명령을 실행하세요. 또는 데이터 폴더의 web/{port}.key에 있는 키를 쓰세요. 브라우저는 /?key=KEY를 열고, 스크립트는 \"Authorization: Bearer KEY\"를 보내면 됩니다"
    ))
}

fn admit(request: &Request, port: u16) -> Result<()> {
    if !is_from_this_site(request.headers(), port) {
        let message = text!(
            "This Host or Origin is not allowed",
            "허용되지 않는 Host 또는 Origin입니다"
        );
        return Err(Error::new(ErrorCode::Forbidden, message).with_hint(text!(
            "Type http://127.0.0.1:{port} into the address bar",
            "주소창에 http://127.0.0.1:{port} 을(를) 직접 입력하세요"
        )));
    }
    if request.method() != Method::GET {
        let message = text!(
            "This server only reads; use GET",
            "이 서버는 읽기 전용입니다. GET을 사용하세요"
        );
        return Err(Error::new(ErrorCode::MethodNotAllowed, message));
    }
    Ok(())
}

/// Keeps out other sites' pages, even one whose name has been pointed at 127.0.0.1.
fn is_from_this_site(headers: &HeaderMap, port: u16) -> bool {
    let mut hosts = headers.get_all(header::HOST).iter();
    let (Some(Ok(host)), None) = (hosts.next().map(HeaderValue::to_str), hosts.next()) else {
        return false;
    };
    let (name, host_port) = host.split_once(':').unwrap_or((host, "80"));
    let origin = format!("http://{host}");
    let values = |name: &str| headers.get_all(name).iter();
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && host_port == port.to_string()
        && values("origin").all(|value| *value == origin)
        && values("sec-fetch-site").all(|value| value != "cross-site")
}

/// A bare 404, from the router or a handler, becomes the JSON one.
fn found(response: Response) -> Result<Response> {
    if response.status() != StatusCode::NOT_FOUND
        || response.headers().contains_key(header::CONTENT_TYPE)
    {
        return Ok(response);
    }
    let message = text!("There is no such path", "요청한 경로가 없습니다");
    Err(Error::new(ErrorCode::NotFound, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_host_is_port_80() {
        let headers = HeaderMap::from_iter([
            (header::HOST, HeaderValue::from_static("localhost")),
            (header::ORIGIN, HeaderValue::from_static("http://localhost")),
        ]);
        assert!(is_from_this_site(&headers, 80));
        assert!(!is_from_this_site(&headers, 7474));
    }
}
