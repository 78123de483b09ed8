//! After a crash, a line may hold zeros or half a record, and then the next whole one.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::de::IgnoredAny;

use super::is_whole_record;

/// Each costs a pass over the line at worst.
const MAX_FAILED_TRIES: usize = 64;

static OBJECT: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(b"{\""));

/// Gives `read` the line, or the whole records in one that is damaged.
pub(super) fn each_record(line: &[u8], mut read: impl FnMut(&[u8])) {
    if !looks_damaged(line) || is_whole_record(line) {
        return read(line);
    }
    let (mut next, mut failed) = (0, 0);
    for start in OBJECT.find_iter(line) {
        if start < next {
            continue;
        }
        let mut values = serde_json::Deserializer::from_slice(&line[start..]).into_iter();
        if let Some(Ok(IgnoredAny)) = values.next() {
            next = start + values.byte_offset();
            if !is_member(line, start) || line[next..].trim_ascii().is_empty() {
                read(&line[start..next]);
            }
        } else if failed == MAX_FAILED_TRIES {
            return;
        } else {
            failed += 1;
        }
    }
}

/// Parsing every line would double the time of a scan, so this looks only at where objects open:
/// in a place where no value can stand, or as the line itself does. Many an inner one opens with `type`.
fn looks_damaged(line: &[u8]) -> bool {
    let opening = line.get(..8).filter(|start| *start != b"{\"type\":");
    OBJECT.find_iter(line).any(|start| {
        let has_key = line.get(start + 2).is_some_and(|it| !b",:]}".contains(it));
        let is_like_line = opening.is_some_and(|opening| line[start..].starts_with(opening));
        start > 0 && has_key && (is_like_line || !is_member(line, start))
    })
}

fn is_member(line: &[u8], start: usize) -> bool {
    matches!(line[..start].trim_ascii_end(), [.., b':' | b',' | b'['])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_survives_whatever_was_cut_ahead_of_it() {
        let first = r#"{"uuid":"1","message":{"content":[{"text":"a, b: {"},{"text":"c"}]}}"#;
        let second = r#"{"uuid":"2","message":{"content":"whole"}}"#;
        for (end, filler) in (0..=first.len()).flat_map(|end| [(end, ""), (end, "\0\0")]) {
            let line = format!("{}{filler}{second}\n", &first[..end]);
            let mut records = Vec::new();
            each_record(line.as_bytes(), |record| {
                records.push(String::from_utf8_lossy(record).trim().to_owned());
            });
            let whole = [first, second];
            assert_eq!(records, whole[usize::from(end < first.len())..], "{line}");
        }
    }
}
