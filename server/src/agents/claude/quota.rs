//! Claude Code tells its quota only to a status line. What that is given waits in a small file for each
//! profile, since a status line runs too often to take the store's lock.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use app::api::to_json;
use app::{Lang, t};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::DataDir;
use crate::agents::presence::Quota;
use crate::system::data_dir;
use crate::text::json::Json;
use crate::text::short_hash;

const WINDOWS: [&str; 3] = ["five_hour", "seven_day", "spend_limit"];
/// Two reports of one window differ a little in when it resets.
const SAME_RESET_SECONDS: i64 = 120;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Window {
    used_percent: u8,
    resets_at: i64,
}

/// A transcript lies in `projects/NAME/` under its profile's folder.
fn file(dir: &DataDir, transcript: &Path) -> PathBuf {
    let profile = transcript
        .ancestors()
        .nth(3)
        .unwrap_or(transcript)
        .to_string_lossy();
    dir.quotas()
        .join(format!("claude-{}.json", short_hash(profile.as_bytes())))
}

fn running(file: &Path, now: DateTime<Utc>) -> BTreeMap<String, Window> {
    let stored = std::fs::read(file)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut windows: BTreeMap<String, Window> = stored.unwrap_or_default();
    windows.retain(|_, window| window.resets_at > now.timestamp());
    windows
}

/// Returns the line to show. The figures vanish after a 429, and an idle session repeats old ones, so
/// each stays until it resets or grows.
pub(super) fn record(dir: &DataDir, input: Json<'_>, now: DateTime<Utc>, lang: Lang) -> String {
    let file = file(dir, Path::new(&input.get("transcript_path").content()));
    let known = running(&file, now);
    let mut windows = known.clone();
    for name in WINDOWS {
        let [used, reset] = input
            .get("rate_limits")
            .get(name)
            .pick(["used_percentage", "resets_at"]);
        let (Ok(used), Some(reset)) = (used.0.parse::<f64>(), reset.time().filter(|it| *it > now))
        else {
            continue;
        };
        let new = Window {
            used_percent: used.clamp(0.0, 100.0) as u8,
            resets_at: reset.timestamp(),
        };
        let window = windows.entry(name.to_owned()).or_insert(new);
        if (new.resets_at - window.resets_at).abs() > SAME_RESET_SECONDS
            || new.used_percent > window.used_percent
        {
            *window = new;
        }
    }
    if windows != known {
        // The next report makes up for one that was lost.
        let _ = data_dir::create_private_folder(&dir.quotas())
            .and_then(|()| data_dir::replace_private_file(&file, to_json(&windows).as_bytes()));
    }
    let labels = [
        t!(lang, "5h", "5시간"),
        t!(lang, "week", "주간"),
        t!(lang, "spend", "지출"),
    ];
    let part = |(name, label)| Some(format!("{label} {}%", windows.get(name)?.used_percent));
    Vec::from_iter(WINDOWS.into_iter().zip(labels).filter_map(part)).join(" · ")
}

pub(super) fn fullest(dir: &DataDir, transcript: &Path, now: DateTime<Utc>) -> Option<Quota> {
    let windows = running(&file(dir, transcript), now).into_values();
    let Window {
        used_percent,
        resets_at,
    } = windows.max_by_key(|it| (it.used_percent, it.resets_at))?;
    Some(Quota {
        used_percent,
        resets_at: DateTime::from_timestamp(resets_at, 0).map(Into::into),
    })
}
