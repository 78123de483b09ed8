//! What every request must pass, and what every response carries.

use app::{Error, ErrorCode, Lang, Result, text};
use axum::Router;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;

use super::accounts::Client;
use super::request::preferred_lang;
use super::{PID_HEADER, error_response};

pub(super) const POLICY: &str = "default-src 'self'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' blob:; object-src 'none'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub port: u16,
    pub other_accounts: bool,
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
    let account = match rules.other_accounts {
        true => Ok(()),
        false => client.admit().await,
    };
    let answer = match account.and_then(|()| admit(&request, rules.port)) {
        Ok(()) => found(next.run(request).await),
        Err(error) => Err(error),
    };
    let mut response = answer.unwrap_or_else(|error| error_response(&error, lang));
    let headers = response.headers_mut();
    headers.insert(PID_HEADER, std::process::id().into());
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
