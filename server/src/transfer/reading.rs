//! Reads an export a line at a time, however it was saved.

use std::io::Read;

use app::{Error, Result, Text, text};

use super::{MAX_BYTES, checks};

pub(crate) const MAX_LINE_BYTES: usize = 8 << 20;
/// How much JSON is held in memory for one round of writes.
pub(crate) const BATCH_BYTES: usize = 1 << 20;
const CHUNK_BYTES: u64 = 64 << 10;

/// Gives `take` each line once it has passed the checks. `name` is the file to blame.
pub(super) fn read(
    name: &str,
    mut source: impl Read,
    mut take: impl FnMut(super::Parsed) -> Result<()>,
) -> Result<()> {
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let (mut chunk, mut text) = (Vec::new(), String::new());
    let (mut total, mut number) = (0, 1);
    loop {
        chunk.clear();
        let read = source.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk);
        total += read.map_err(|cause| unreadable(name, &cause))? as u64;
        if total > MAX_BYTES {
            return Err(too_large(name));
        }
        let (is_last, unsearched) = (chunk.is_empty(), text.len());
        text.reserve(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or(0));
        // With that much room, the decoder takes the whole chunk.
        let _ = decoder.decode_to_string(&chunk, &mut text, is_last);
        let complete = match text[unsearched..].rfind('\n') {
            _ if is_last => text.len(),
            Some(at) => unsearched + at + 1,
            None => 0,
        };
        for line in text[..complete].lines() {
            // Each of several joined files may have brought its BOM.
            let line = line.trim_start_matches('\u{feff}').trim();
            if !line.is_empty() {
                take(checks::read(line).map_err(|cause| bad_line(name, number, cause))?)?;
            }
            number += 1;
        }
        text.drain(..complete);
        if text.len() > MAX_LINE_BYTES {
            let cause = text!("longer than 8 MB", "8 MB보다 깁니다");
            return Err(bad_line(name, number, cause));
        }
        if is_last {
            return Ok(());
        }
    }
}

fn bad_line(name: &str, number: usize, Text { en, ko }: Text) -> Error {
    let message = text!(
        "{name}, line {number}: {en}",
        "{name} {number}번째 줄: {ko}"
    );
    Error::invalid(message)
        .with_details(serde_json::json!({ "line": number }))
        .with_hint(text!(
            "Nothing was imported. Remove that line, or export again with: relay export --output sessions.jsonl",
            "아무것도 가져오지 않았습니다. 그 줄을 지우거나 다시 내보내세요: relay export --output sessions.jsonl"
        ))
}

pub fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::invalid(text!(
        "Cannot read {name}: {cause}",
        "{name}을(를) 읽을 수 없습니다: {cause}"
    ))
}

pub fn too_large(name: &str) -> Error {
    Error::invalid(text!(
        "{name} is larger than 512 MB; export one project at a time with --project",
        "{name}이(가) 512 MB보다 큽니다. --project로 프로젝트별로 나눠 내보내세요"
    ))
}
