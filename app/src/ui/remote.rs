//! Data from the server, kept together with the request that it answers. It can be read only while
//! that request is still the one wanted, so a slow or failed answer never stands in for another.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use leptos::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::browser;
use crate::api::List;
use crate::{Lang, Session};

const TYPING_PAUSE: i32 = 90;
/// Typing 로그인 passes through 로긍, which matches nothing.
const NO_MATCH_PAUSE: i32 = 350;

/// Erased, so that the bundle holds the machinery once and not once for each type.
type Value = Arc<dyn Any + Send + Sync>;
/// Gives the earlier value back if the body says the same.
type Parse = fn(&str, Option<&Value>) -> Option<Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    NotFound,
    ServerGone,
    /// The server's own words on why.
    StoreUnreadable(String),
}

/// What every request shares.
#[derive(Clone, Copy)]
pub struct Server {
    /// Counts the times that the store may have changed.
    pub revision: RwSignal<u32>,
    /// For its messages.
    pub lang: Memo<Lang>,
}

#[derive(Clone)]
struct Answer {
    route: String,
    /// Outlasts a failure to read the same route again.
    value: Option<Value>,
    failure: Option<Failure>,
}

#[derive(Clone, Copy)]
struct Source {
    /// Below `/api/v1/`.
    wanted: Memo<Option<String>>,
    answer: RwSignal<Option<Answer>>,
}

pub struct Remote<T>(Source, PhantomData<fn() -> T>);

impl<T> Clone for Remote<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Remote<T> {}

impl<T: DeserializeOwned + PartialEq + Send + Sync + 'static> Remote<T> {
    /// `first` is the answer to the first route, where the page came with it.
    pub fn new(
        server: Server,
        route: impl Fn() -> Option<String> + Send + Sync + 'static,
        first: Option<Result<T, Failure>>,
    ) -> Self {
        let parse: Parse = |body, earlier| {
            let value: T = serde_json::from_str(body).ok()?;
            let same = earlier.filter(|earlier| earlier.downcast_ref() == Some(&value));
            Some(same.cloned().unwrap_or_else(|| Arc::new(value)))
        };
        let first = first.map(|first| first.map(|value| Arc::new(value) as Value));
        Self(
            Source::new(server, Box::new(route), parse, first),
            PhantomData,
        )
    }

    pub fn get(self) -> Option<Arc<T>> {
        self.0.current()?.value?.downcast().ok()
    }

    /// Perhaps the answer to an earlier request: only for an inert stand-in while the next loads.
    pub fn latest(self) -> Option<Arc<T>> {
        self.0.answer.get()?.value?.downcast().ok()
    }

    pub fn failure(self) -> Option<Failure> {
        self.0.current()?.failure
    }

    pub fn is_loading(self) -> bool {
        self.0.wanted.read().is_some() && self.0.current().is_none()
    }
}

impl Source {
    fn new(
        server: Server,
        route: Box<dyn Fn() -> Option<String> + Send + Sync>,
        parse: Parse,
        first: Option<Result<Value, Failure>>,
    ) -> Self {
        let wanted = Memo::new(move |_| route());
        let first = wanted.get_untracked().zip(first);
        let source = Self {
            wanted,
            answer: RwSignal::new(first.map(|(route, first)| Answer {
                route,
                value: first.clone().ok(),
                failure: first.err(),
            })),
        };
        // One request for a route at a time, or a run of writes would pile slow ones up.
        let under_way = StoredValue::new(Vec::<String>::new());
        Effect::new(move || {
            server.revision.track();
            server.lang.track();
            let route = wanted.get();
            if let Some(route) = route.filter(|route| !under_way.read_value().contains(route)) {
                under_way.write_value().push(route.clone());
                leptos::task::spawn_local(async move {
                    source.load(server, &route, parse).await;
                    under_way.try_update_value(|routes| routes.retain(|other| *other != route));
                });
            }
        });
        source
    }

    fn current(self) -> Option<Answer> {
        let wanted = self.wanted.get()?;
        self.answer.get().filter(|answer| answer.route == wanted)
    }

    /// False also once its owner has gone.
    fn wants(self, route: &str) -> bool {
        self.wanted.try_get_untracked().flatten().as_deref() == Some(route)
    }

    async fn load(self, server: Server, route: &str, parse: Parse) {
        let is_being_typed = || {
            route.starts_with("search") && self.wants(route) && untrack(|| self.current()).is_none()
        };
        if is_being_typed() {
            browser::pause(TYPING_PAUSE).await;
        }
        let moment = || (server.revision.get_untracked(), server.lang.get_untracked());
        let mut asked_at = None;
        while self.wants(route) && asked_at.replace(moment()) != Some(moment()) {
            let body = fetch_text(route, server.lang.get_untracked()).await;
            if !self.wants(route) {
                return;
            }
            let earlier = untrack(|| self.current()).and_then(|answer| answer.value);
            let value =
                body.and_then(|body| parse(&body, earlier.as_ref()).ok_or(Failure::ServerGone));
            let list = value
                .as_ref()
                .ok()
                .and_then(|value| value.downcast_ref::<List<Session>>());
            if is_being_typed() && list.is_some_and(|list| list.items.is_empty()) {
                browser::pause(NO_MATCH_PAUSE).await;
            }
            if self.wants(route) {
                self.keep(route, value, earlier);
            }
        }
    }

    /// Leaves the signal alone if nothing is new, so that a refresh redraws only what changed.
    fn keep(self, route: &str, value: Result<Value, Failure>, earlier: Option<Value>) {
        let (value, failure) = match value {
            Ok(value) => (Some(value), None),
            Err(Failure::NotFound) => (None, Some(Failure::NotFound)),
            Err(failure) => (earlier, Some(failure)),
        };
        let place = |value: &Option<Value>| value.as_ref().map(|value| Arc::as_ptr(value).addr());
        let is_same = |old: Answer| old.failure == failure && place(&old.value) == place(&value);
        if !untrack(|| self.current()).is_some_and(is_same) {
            self.answer.set(Some(Answer {
                route: route.to_owned(),
                value,
                failure,
            }));
        }
    }
}

pub async fn fetch_text(route: &str, lang: Lang) -> Result<String, Failure> {
    #[wasm_bindgen]
    extern "C" {
        fn fetch(url: &str, options: &JsValue) -> js_sys::Promise;
    }
    #[derive(Deserialize)]
    struct Refusal {
        error: Reason,
    }
    #[derive(Deserialize)]
    struct Reason {
        message: String,
    }
    let gone = |_| Failure::ServerGone;
    let options = format!(r#"{{"headers":{{"Accept-Language":"{}"}}}}"#, lang.tag());
    let options = js_sys::JSON::parse(&options).map_err(gone)?;
    let request = JsFuture::from(fetch(&format!("/api/v1/{route}"), &options));
    let response: web_sys::Response = request.await.map_err(gone)?.unchecked_into();
    let text = JsFuture::from(response.text().map_err(gone)?).await;
    let text = text.map_err(gone)?.as_string().unwrap_or_default();
    match response.status() {
        200 => Ok(text),
        400 | 404 => Err(Failure::NotFound),
        _ => Err(
            serde_json::from_str(&text).map_or(Failure::ServerGone, |Refusal { error }| {
                Failure::StoreUnreadable(error.message)
            }),
        ),
    }
}
