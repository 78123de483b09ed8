//! When sync last worked, and why not. A background sync has nowhere else to say so.

use std::time::Duration;

use app::api::to_json;
use app::time::ago;
use app::{Error, Lang, Text, Timestamp, t};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{Ledger, is_set_up, problems};
use crate::system::data_dir;
use crate::{DataDir, Store};

const FILE: &str = "health.json";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Health {
    pub last_worked: Option<Timestamp>,
    /// Why the latest sync failed, if it did.
    pub problem: Option<Text>,
    /// How many sessions have changed or been deleted since they were sent.
    pub unsent: u64,
    /// The Agent Session IDs of sessions that no other machine would accept.
    pub unsendable: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Stored {
    last_worked: Option<Timestamp>,
    /// In English and in Korean.
    problem: Option<(String, String)>,
}

impl Health {
    pub fn is_stuck(&self) -> bool {
        self.problem.is_some() || !self.unsendable.is_empty()
    }

    pub fn line(&self, now: DateTime<Utc>, lang: Lang) -> String {
        let worked = match self.last_worked.as_ref().and_then(Timestamp::datetime) {
            Some(at) => {
                let when = ago((now - at).num_seconds(), lang);
                t!(
                    lang,
                    "Sync last worked {when}.",
                    "마지막 동기화 성공: {when}."
                )
            }
            None => t!(
                lang,
                "Sync has not worked yet.",
                "아직 동기화에 성공하지 못했습니다."
            ),
        };
        let mut said = vec![worked];
        if let unsent @ 1.. = self.unsent {
            said.push(t!(
                lang,
                "Sessions with changes not sent yet: {unsent}.",
                "아직 변경을 보내지 않은 세션: {unsent}개."
            ));
        }
        if !self.unsendable.is_empty() {
            said.push(format!("{}.", unsendable(&self.unsendable, lang)));
        }
        if let Some(why) = self.problem.as_ref().map(|problem| problem.get(lang)) {
            said.push(t!(
                lang,
                "The latest try failed: {why}",
                "최근 시도 실패: {why}"
            ));
        }
        said.join(" ")
    }
}

pub fn unsendable(ids: &[String], lang: Lang) -> String {
    let ids = ids.join(", ");
    t!(
        lang,
        "Not sent, for being over 8 MB or holding a value that an import would refuse: {ids}",
        "8 MB를 넘거나 가져올 수 없는 값이 있어 보내지 않은 세션: {ids}"
    )
}

/// None where sync is not set up.
pub fn health(store: &Store) -> Option<Health> {
    let stored = is_set_up(store.dir()).then(|| read(store.dir()))?;
    let behind = store.read(|view| {
        let mut unsendable = Vec::new();
        for id in Ledger::stored(view)?.unwrap_or_default().unsendable {
            unsendable.extend(view.try_get(&id)?.map(|it| it.provider_session_id));
        }
        Ok((view.unsent_count()?, unsendable))
    });
    // A store that cannot be read is reported by whoever asks.
    let (unsent, unsendable) = behind.unwrap_or_default();
    Some(Health {
        last_worked: stored.last_worked,
        problem: stored.problem.map(|(en, ko)| Text { en, ko }),
        unsent,
        unsendable,
    })
}

pub(super) fn has_failed(dir: &DataDir) -> bool {
    read(dir).problem.is_some()
}

fn read(dir: &DataDir) -> Stored {
    let bytes = std::fs::read(dir.sync().join(FILE)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

pub(super) fn note(store: &Store, failure: Option<&Error>) {
    match failure {
        Some(error) => note_problem(store.dir(), error.message.clone()),
        None => write(
            store.dir(),
            &Stored {
                last_worked: Some(store.now().into()),
                problem: None,
            },
        ),
    }
}

/// For a background sync that is about to be ended.
pub fn note_timeout(dir: &DataDir, after: Duration) {
    note_problem(dir, problems::timed_out(after.as_secs()));
}

fn note_problem(dir: &DataDir, Text { en, ko }: Text) {
    let problem = Some((en, ko));
    write(
        dir,
        &Stored {
            problem,
            ..read(dir)
        },
    );
}

fn write(dir: &DataDir, stored: &Stored) {
    if is_set_up(dir) {
        // The sync's own outcome matters more than this note of it.
        let _ = data_dir::replace_private_file(&dir.sync().join(FILE), to_json(stored).as_bytes());
    }
}
