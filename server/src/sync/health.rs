//! When sync last worked, and why not. A background sync has nowhere else to say so.

use app::api::to_json;
use app::time::ago;
use app::{Error, Lang, Text, Timestamp, t};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{DEADLINE, is_set_up, problems};
use crate::system::data_dir;
use crate::{DataDir, Store};

const FILE: &str = "health.json";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Health {
    pub last_worked: Option<Timestamp>,
    /// Why the latest sync failed, if it did.
    pub problem: Option<Text>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Stored {
    last_worked: Option<Timestamp>,
    /// In English and in Korean.
    problem: Option<(String, String)>,
}

impl Health {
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
        match self.problem.as_ref().map(|problem| problem.get(lang)) {
            Some(why) => t!(
                lang,
                "{worked} The latest try failed: {why}",
                "{worked} 최근 시도 실패: {why}"
            ),
            None => worked,
        }
    }
}

/// None where sync is not set up.
pub fn health(dir: &DataDir) -> Option<Health> {
    let stored = is_set_up(dir).then(|| read(dir))?;
    Some(Health {
        last_worked: stored.last_worked,
        problem: stored.problem.map(|(en, ko)| Text { en, ko }),
    })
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
pub fn note_timeout(dir: &DataDir) {
    note_problem(dir, problems::timed_out(DEADLINE.as_secs()));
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
