//! `/api/v1`. A route is a plain function from the URL to a JSON body, run off the async thread.

use app::api::versioned_json;
use app::{Error, ErrorCode, Lang, Result, Session, Shell, text};
use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use serde::Serialize;

use super::request::{Parameters, relay_id};
use super::{HEALTH_PATH, error_response, events, json_response};
use crate::store::{Filter, View};
use crate::{Store, handoff, input, paths};

const PAGING: [&str; 2] = ["limit", "offset"];
const FILTER_AND_PAGING: [&str; 10] = [
    "q", "provider", "agent", "cwd", "project", "state", "status", "pinned", "limit", "offset",
];

#[derive(Clone)]
struct Api {
    store: Store,
    lang: Lang,
}

pub(super) fn routes(store: Store, lang: Lang) -> Router {
    Router::new()
        .route(HEALTH_PATH, json(health))
        .route("/api/v1/sessions", json(sessions))
        .route("/api/v1/sessions/{id}", json(detail))
        .route("/api/v1/sessions/{id}/updates", json(updates))
        .route("/api/v1/sessions/{id}/children", json(children))
        .route("/api/v1/sessions/{id}/chain", json(chain))
        .route("/api/v1/sessions/{id}/handoff", json(handoff))
        .route("/api/v1/search", json(search))
        .route("/api/v1/filters", json(filters))
        .route("/api/v1/events", get(changes))
        .with_state(Api { store, lang })
}

fn json(route: fn(&Api, &Uri) -> Result<String>) -> MethodRouter<Api> {
    get(move |State(api): State<Api>, uri: Uri| async move {
        let lang = api.lang;
        let body = tokio::task::spawn_blocking(move || route(&api, &uri)).await;
        match body.unwrap_or_else(|cause| Err(internal(&cause))) {
            Ok(body) => json_response(StatusCode::OK, body),
            Err(error) => error_response(&error, lang),
        }
    })
}

fn internal(cause: &tokio::task::JoinError) -> Error {
    Error::new(
        ErrorCode::InternalError,
        text!(
            "The request failed inside Relay: {cause}",
            "Relay 내부에서 요청을 처리하지 못했습니다: {cause}"
        ),
    )
}

impl Api {
    fn read<T: Serialize>(&self, read: impl FnOnce(&View<'_>) -> Result<T>) -> Result<String> {
        self.store.read(read).map(|body| versioned_json(&body))
    }

    /// For the routes below `/sessions/{id}`, whose bodies begin by naming the session.
    fn read_about<T: Serialize>(
        &self,
        uri: &Uri,
        read: impl FnOnce(&View<'_>, &Session) -> Result<T>,
    ) -> Result<String> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct About<T> {
            session_id: String,
            #[serde(flatten)]
            body: T,
        }
        let session_id = relay_id(uri)?;
        self.read(|view| {
            let body = read(view, &view.get(&session_id)?)?;
            Ok(About { session_id, body })
        })
    }
}

fn health(api: &Api, uri: &Uri) -> Result<String> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Health<'a> {
        status: &'a str,
        app_version: &'a str,
        data_directory: &'a str,
        database_path: String,
    }
    Parameters::of(uri, &[])?;
    let dir = api.store.dir();
    api.read(|_| {
        Ok(Health {
            status: "ok",
            app_version: app::VERSION,
            data_directory: dir.normalized(),
            database_path: dir.database().display().to_string(),
        })
    })
}

fn filter(parameters: &Parameters) -> Result<Filter> {
    Ok(Filter {
        query: parameters.get("q", input::query)?,
        provider: parameters.get("provider", input::slug)?,
        agent: parameters.get("agent", input::slug)?,
        cwd: parameters.get("cwd", paths::filter)?,
        project: parameters.get("project", paths::filter)?,
        state: parameters.get("state", input::state)?,
        status: parameters.get("status", input::status)?,
        pinned: parameters.choice("pinned", [("true", true), ("false", false)])?,
        ..Filter::default()
    })
}

fn sessions(api: &Api, uri: &Uri) -> Result<String> {
    let parameters = Parameters::of(uri, &FILTER_AND_PAGING)?;
    let (filter, paging) = (filter(&parameters)?, parameters.paging()?);
    api.read(|view| view.list(&filter, paging))
}

fn search(api: &Api, uri: &Uri) -> Result<String> {
    let parameters = Parameters::of(uri, &FILTER_AND_PAGING)?;
    let (mut filter, paging) = (filter(&parameters)?, parameters.paging()?);
    filter.words = filter.query.take();
    if filter.words.is_none() {
        return Err(Error::invalid(text!(
            "Missing the parameter q, the words to find",
            "찾을 단어를 담은 q 매개변수가 없습니다"
        )));
    }
    api.read(|view| view.list(&filter, paging))
}

fn filters(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read(|view| view.facets())
}

fn detail(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    let id = relay_id(uri)?;
    api.read(|view| view.detail(view.get(&id)?))
}

fn updates(api: &Api, uri: &Uri) -> Result<String> {
    let paging = Parameters::of(uri, &PAGING)?.paging()?;
    api.read_about(uri, |view, session| view.history(&session.id, paging))
}

fn children(api: &Api, uri: &Uri) -> Result<String> {
    let paging = Parameters::of(uri, &PAGING)?.paging()?;
    api.read_about(uri, |view, session| view.children(&session.id, paging))
}

fn chain(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read_about(uri, |view, session| view.chain(session))
}

fn handoff(api: &Api, uri: &Uri) -> Result<String> {
    let parameters = Parameters::of(uri, &["lang", "shell"])?;
    let languages = [Lang::En, Lang::Ko].map(|lang| (lang.tag(), lang));
    let shells = [Shell::Bash, Shell::PowerShell].map(|shell| (shell.as_str(), shell));
    let mut options =
        handoff::Options::new(parameters.choice("lang", languages)?.unwrap_or(api.lang));
    options.shell = parameters.choice("shell", shells)?.unwrap_or(options.shell);
    let id = relay_id(uri)?;
    api.read(|view| handoff::handoff(view, &view.get(&id)?, &options))
}

async fn changes(State(api): State<Api>, uri: Uri) -> Response {
    if let Err(error) = Parameters::of(&uri, &[]) {
        return error_response(&error, api.lang);
    }
    events::changes(api.store).await
}
