//! `/api/v1`. A route is a plain function from the URL to a JSON body, run off the async thread.

pub(super) mod answers;

use app::api::{Paging, versioned_json};
use app::{Error, ErrorCode, Lang, Result, Session, Shell, text};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use serde::Serialize;

use super::request::{Parameters, preferred_lang, relay_id};
use super::{HEALTH_PATH, Installed, error_response, events, json_response};
use crate::store::{Filter, View};
use crate::system::paths;
use crate::text::input;
use crate::{Store, handoff, work};

const PAGING: [&str; 2] = ["limit", "offset"];
const FILTER_AND_PAGING: [&str; 13] = [
    "q", "provider", "agent", "cwd", "project", "state", "status", "pinned", "waiting", "since",
    "branch", "limit", "offset",
];

#[derive(Clone)]
struct Api {
    store: Store,
    lang: Lang,
    installed: Option<Installed>,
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
        .route("/api/v1/sessions/{id}/story", json(story))
        .route("/api/v1/sessions/{id}/family", json(family))
        .route("/api/v1/sessions/{id}/continuation", json(continuation))
        .route("/api/v1/sessions/{id}/rules", json(rules_of_session))
        .route("/api/v1/rules", json(rules_of_project))
        .route("/api/v1/status", json(status))
        .route("/api/v1/week", json(week))
        .route("/api/v1/store", json(store_facts))
        .route("/api/v1/search", json(sessions))
        .route("/api/v1/filters", json(filters))
        .route("/api/v1/events", get(changes))
        .with_state(Api {
            store,
            lang,
            installed: None,
        })
}

fn json(route: fn(&Api, &Uri) -> Result<String>) -> MethodRouter<Api> {
    get(
        move |State(mut api): State<Api>, request: Request| async move {
            let lang = preferred_lang(request.headers()).unwrap_or(api.lang);
            api.installed = request.extensions().get().copied();
            let uri = request.uri().clone();
            let body = tokio::task::spawn_blocking(move || route(&api, &uri)).await;
            match body.unwrap_or_else(|cause| Err(internal(&cause))) {
                Ok(body) => json_response(StatusCode::OK, body),
                Err(error) => error_response(&error, lang),
            }
        },
    )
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
        self.store
            .with_present_config()
            .read(read)
            .map(|body| versioned_json(&body))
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
        project: parameters.get("project", paths::project_filter)?,
        state: parameters.get("state", input::state)?,
        status: parameters.get("status", input::status)?,
        pinned: parameters.choice("pinned", [("true", true), ("false", false)])?,
        waiting: parameters.choice("waiting", [("true", true)])?.is_some(),
        since: parameters.get("since", Filter::read_since)?,
        branch: parameters.get("branch", input::query)?,
        ..Filter::default()
    })
}

/// Of a request to `/sessions` or `/search`.
pub(super) fn filter_and_paging(uri: &Uri) -> Result<(Filter, Paging)> {
    let parameters = Parameters::of(uri, &FILTER_AND_PAGING)?;
    let (mut filter, paging) = (filter(&parameters)?, parameters.paging()?);
    if uri.path().ends_with("/search") {
        let missing = || {
            Error::invalid(text!(
                "Missing the parameter q, the words to find",
                "찾을 단어를 담은 q 매개변수가 없습니다"
            ))
        };
        filter.words = Some(filter.query.take().ok_or_else(missing)?);
    }
    Ok((filter, paging))
}

fn sessions(api: &Api, uri: &Uri) -> Result<String> {
    let (filter, paging) = filter_and_paging(uri)?;
    api.read(|view| work::list(view, &filter, paging))
}

fn status(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read(|view| answers::status(view, api.installed))
}

fn week(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read(work::week)
}

fn store_facts(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    Ok(versioned_json(&answers::store_facts(api.store.dir())))
}

fn filters(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read(|view| view.facets())
}

fn detail(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    let id = relay_id(uri)?;
    api.read(|view| work::detail(view, view.get(&id)?))
}

fn updates(api: &Api, uri: &Uri) -> Result<String> {
    let paging = Parameters::of(uri, &PAGING)?.paging()?;
    api.read_about(uri, |view, session| view.history(&session.id, paging))
}

fn children(api: &Api, uri: &Uri) -> Result<String> {
    let paging = Parameters::of(uri, &PAGING)?.paging()?;
    api.read_about(uri, |view, session| {
        work::children(view, &session.id, paging)
    })
}

fn chain(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read_about(uri, work::chain)
}

fn story(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read_about(uri, answers::story)
}

fn family(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read_about(uri, answers::family)
}

fn continuation(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read_about(uri, answers::continuation)
}

fn rules_of_session(api: &Api, uri: &Uri) -> Result<String> {
    Parameters::of(uri, &[])?;
    api.read_about(uri, answers::rules)
}

fn rules_of_project(api: &Api, uri: &Uri) -> Result<String> {
    let project = Parameters::of(uri, &["project"])?.get("project", paths::project_filter)?;
    let project = project.ok_or_else(|| {
        Error::invalid(text!(
            "Missing the parameter project",
            "project 매개변수가 없습니다"
        ))
    })?;
    api.read(|view| work::rules(view, &project, None))
}

fn handoff(api: &Api, uri: &Uri) -> Result<String> {
    let parameters = Parameters::of(uri, &["lang", "shell"])?;
    let languages = [Lang::En, Lang::Ko].map(|lang| (lang.tag(), lang));
    let shells = [Shell::Bash, Shell::PowerShell].map(|shell| (shell.as_str(), shell));
    let mut options =
        handoff::Options::new(parameters.choice("lang", languages)?.unwrap_or(api.lang));
    options.shell = parameters.choice("shell", shells)?.unwrap_or(options.shell);
    options.names_store = !answers::store_facts(api.store.dir()).is_default;
    let id = relay_id(uri)?;
    api.read(|view| handoff::handoff(view, &view.get(&id)?, &options))
}

async fn changes(State(api): State<Api>, uri: Uri) -> Response {
    if let Err(error) = Parameters::of(&uri, &[]) {
        return error_response(&error, api.lang);
    }
    events::changes(api.store).await
}
