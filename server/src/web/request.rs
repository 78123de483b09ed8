//! Reading a URL strictly: a mistyped parameter is an error, never a wider answer.

use std::collections::BTreeMap;

use app::api::Paging;
use app::{Error, Lang, Result, text};
use axum::http::{HeaderMap, Uri, header};
use percent_encoding::percent_decode_str;

use crate::text::input;

pub(super) struct Parameters(BTreeMap<String, String>);

impl Parameters {
    pub fn of(uri: &Uri, known: &[&str]) -> Result<Self> {
        let mut values = BTreeMap::new();
        let query = uri.query().unwrap_or_default().replace('+', " ");
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            let name = decode(name)?;
            if !known.contains(&name.as_str()) {
                return Err(unknown(&name, known));
            }
            if values.insert(name.clone(), decode(value)?).is_some() {
                return Err(Error::invalid(text!(
                    "The parameter {name} is given more than once",
                    "{name} 매개변수가 두 번 이상 있습니다"
                )));
            }
        }
        Ok(Self(values))
    }

    fn raw(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// `rule` is one of those in [`crate::text::input`].
    pub fn get<T>(&self, name: &str, rule: impl Fn(&str, &str) -> Result<T>) -> Result<Option<T>> {
        input::optional(name, self.raw(name), rule)
    }

    pub fn choice<T: Copy, const N: usize>(
        &self,
        name: &str,
        choices: [(&str, T); N],
    ) -> Result<Option<T>> {
        self.get(name, |name, value| {
            let chosen = choices.iter().find(|(word, _)| *word == value);
            chosen
                .map(|(_, meaning)| *meaning)
                .ok_or_else(|| input::not_one_of(name, value, &choices.map(|(word, _)| word)))
        })
    }

    pub fn paging(&self) -> Result<Paging> {
        input::paging("", self.raw("limit"), self.raw("offset"))
    }
}

fn unknown(name: &str, known: &[&str]) -> Error {
    let known = known.join(", ");
    let hint = if known.is_empty() {
        text!(
            "This route takes no parameters",
            "이 경로는 매개변수를 받지 않습니다"
        )
    } else {
        text!("This route takes: {known}", "쓸 수 있는 매개변수: {known}")
    };
    Error::invalid(text!(
        "Unknown parameter \"{name}\"",
        "알 수 없는 매개변수입니다: \"{name}\""
    ))
    .with_hint(hint)
}

/// The first of the browser's languages that Relay speaks.
pub(super) fn preferred_lang(headers: &HeaderMap) -> Option<Lang> {
    let tags = headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?;
    tags.split(',').find_map(Lang::from_tag)
}

/// The `{id}` of `/api/v1/sessions/{id}`. axum's own extractor lets a broken escape through.
pub(super) fn relay_id(uri: &Uri) -> Result<String> {
    decode(uri.path().split('/').nth(4).unwrap_or_default())
}

fn decode(encoded: &str) -> Result<String> {
    let is_escape = |after: &str| matches!(after.as_bytes(), [high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit());
    match percent_decode_str(encoded).decode_utf8() {
        Ok(decoded) if encoded.split('%').skip(1).all(is_escape) => Ok(decoded.into_owned()),
        _ => Err(Error::invalid(text!(
            "The URL is not percent-encoded UTF-8",
            "URL이 퍼센트 인코딩된 UTF-8이 아닙니다"
        ))),
    }
}
