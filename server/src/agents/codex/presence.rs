use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use chrono::{DateTime, TimeDelta, Utc};
use memchr::memmem;
use serde_json::Value;

use super::Codex;
use crate::agents::presence::{LifeSign, Presence, Quota, Sighting};

/// Every model call ends with a report, so the first of these nearly always holds one.
const TAILS: [u64; 2] = [16 << 10, 256 << 10];
const MAX_REPORTS: usize = 200;
/// The first line names the originator ahead of its long instructions.
const HEAD: u64 = 2048;

impl Presence for Codex {
    fn resumes_with_prompt(&self) -> bool {
        true
    }

    fn life_sign(&self, sighting: &Sighting<'_>) -> Option<LifeSign> {
        let locks = sighting
            .folder_above_sessions()?
            .join("thread-writer-locks");
        let file = locks.join(format!("{}.lock", sighting.session_id));
        // Older versions take no lock.
        file.is_file().then(|| LifeSign::Lock {
            file,
            gate: locks.join(".coordination.lock"),
        })
    }

    fn quota(&self, _: &crate::DataDir, transcript: &Path, now: DateTime<Utc>) -> Option<Quota> {
        let length = transcript.metadata().ok()?.len();
        for tail in TAILS {
            let bytes = part(transcript, length.saturating_sub(tail), tail)?;
            let mut has_no_quota = false;
            for report in reports(&bytes).take(MAX_REPORTS) {
                // A model with a quota of its own reports that under another ID.
                let limit = report["payload"]["rate_limits"]["limit_id"].as_str();
                let is_plans = limit.is_none_or(|limit| limit == "codex");
                if is_plans && windows(&report).next().is_some() {
                    return fullest(&report, now);
                }
                has_no_quota |= is_plans;
            }
            if has_no_quota || length <= tail {
                return None;
            }
        }
        None
    }

    /// The terminal interface shares one server, which keeps the variables of whoever started it.
    fn was_opened_by_user(&self, sighting: &Sighting<'_>) -> bool {
        let head = sighting.transcript.and_then(|path| part(path, 0, HEAD));
        head.is_some_and(|head| memmem::find(&head, br#""originator":"codex-tui""#).is_some())
    }

    fn recorded_id_variable(&self) -> Option<&'static str> {
        Some("CODEX_SESSION_ID")
    }
}

fn part(path: &Path, start: u64, length: u64) -> Option<Vec<u8>> {
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut bytes = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(start)).ok()?;
    file.take(length).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The `token_count` lines, newest first.
fn reports(bytes: &[u8]) -> impl Iterator<Item = Value> {
    memmem::rfind_iter(bytes, br#""rate_limits""#).filter_map(|at| {
        let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1);
        let end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |rest| at + rest);
        let line: Value = serde_json::from_slice(&bytes[start..end]).ok()?;
        (line["payload"]["type"] == "token_count").then_some(line)
    })
}

fn windows(report: &Value) -> impl Iterator<Item = (f64, &Value)> {
    ["primary", "secondary"].into_iter().filter_map(|name| {
        let window = &report["payload"]["rate_limits"][name];
        Some((window["used_percent"].as_f64()?, window))
    })
}

fn fullest(report: &Value, now: DateTime<Utc>) -> Option<Quota> {
    let written = report["timestamp"].as_str();
    let written = written.and_then(|time| time.parse::<DateTime<Utc>>().ok());
    let after = |span: Option<TimeDelta>| written?.checked_add_signed(span?);
    let running = windows(report).filter_map(|(used, window)| {
        let number = |key: &str| window[key].as_i64();
        let resets_at = number("resets_at")
            .and_then(|seconds| DateTime::from_timestamp(seconds, 0))
            .or_else(|| after(TimeDelta::try_seconds(number("resets_in_seconds")?)));
        let over_by =
            resets_at.or_else(|| after(TimeDelta::try_minutes(number("window_minutes")?)));
        over_by.is_none_or(|end| end > now).then(|| Quota {
            used_percent: used.clamp(0.0, 100.0) as u8,
            resets_at: resets_at.map(Into::into),
        })
    });
    running.max_by_key(|quota| quota.used_percent)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_quota_is_the_fullest_window_of_the_last_report_that_has_not_reset() {
        let at = |seconds: i64| DateTime::from_timestamp(seconds, 0).unwrap();
        let report = |limits: Value| {
            let payload = json!({ "type": "token_count", "rate_limits": limits });
            json!({ "timestamp": "1970-01-01T00:00:00Z", "type": "event_msg", "payload": payload })
        };
        let lines = [
            report(json!({ "primary": { "used_percent": 99.0, "resets_at": 9000 } })),
            report(json!({
                "primary": { "used_percent": 93.5, "resets_at": 100 },
                "secondary": { "used_percent": 40, "resets_in_seconds": 500 },
            })),
            report(
                json!({ "limit_id": "codex_side", "primary": { "used_percent": 0, "resets_at": 9000 } }),
            ),
            report(json!({ "primary": null, "secondary": null })),
            json!({ "payload": { "output": "x".repeat(40_000), "rate_limits": { "primary": { "used_percent": 1 } } } }),
        ];
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, lines.map(|line| format!("{line}\r\n")).concat()).unwrap();
        for (now, expected) in [(0, Some((93, 100))), (100, Some((40, 500))), (500, None)] {
            let expected = expected.map(|(used_percent, reset)| Quota {
                used_percent,
                resets_at: Some(at(reset).into()),
            });
            assert_eq!(
                Codex.quota(
                    &crate::DataDir::new("", &std::env::temp_dir().to_string_lossy()).unwrap(),
                    file.path(),
                    at(now)
                ),
                expected
            );
        }
    }
}
