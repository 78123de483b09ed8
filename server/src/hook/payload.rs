//! Reads the one JSON object that an agent writes to a hook's standard input.

use std::io::{BufRead, BufReader, Read};

use app::{Error, Result, text};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

pub const MAX_BYTES: u64 = 32 << 20;
const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Keeps a copy of all that is read through it.
struct Recorder<R> {
    source: R,
    bytes: Vec<u8>,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}

#[doc(hidden)]
pub fn read(source: impl Read) -> Result<Value> {
    let source = read_text(source)?;
    serde_json::from_str(&source)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&source)))
        .map_err(not_json)
}

/// Returns as soon as the object is complete, since a host may leave the pipe open. Blank input
/// counts as `{}`. It is left as text, from which only the fields that are needed get parsed.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut recorder = Recorder {
        source: source.take(MAX_BYTES + 1),
        bytes: Vec::new(),
    };
    let mut reader = BufReader::with_capacity(64 << 10, &mut recorder);
    if reader
        .fill_buf()
        .is_ok_and(|start| start.starts_with(&BOM[..1]))
    {
        let _ = reader.read_exact(&mut [0; BOM.len()]);
    }
    let complete = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(&mut reader));
    let unread = reader.buffer().len();
    let bytes = &recorder.bytes[..recorder.bytes.len() - unread];
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::invalid(text!(
            "The payload is over 32 MB and was dropped",
            "페이로드가 32 MB를 넘어 버렸습니다"
        )));
    }
    let source = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    if source.trim().is_empty() {
        return Ok("{}".to_owned());
    }
    complete.map_err(not_json)?;
    if !source.trim_start().starts_with('{') {
        return Err(Error::invalid(text!(
            "The payload is not a JSON object",
            "페이로드가 JSON 객체가 아닙니다"
        )));
    }
    Ok(source.into_owned())
}

fn not_json(error: serde_json::Error) -> Error {
    Error::invalid(text!(
        "The payload is not valid JSON: {error}",
        "페이로드가 올바른 JSON이 아닙니다: {error}"
    ))
}

/// The hosts written in JavaScript cut text by UTF-16 units, and then escape half of an emoji.
fn without_lone_surrogates(json: &str) -> String {
    let escapes = regex::bytes::Regex::new(
        r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})",
    );
    let mended = escapes.expect("the pattern is fixed").replace_all(
        json.as_bytes(),
        |found: &regex::bytes::Captures<'_>| {
            if found.get(1).is_some() {
                br"\ufffd".to_vec()
            } else {
                found[0].to_vec()
            }
        },
    );
    String::from_utf8_lossy(&mended).into_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reads_what_hosts_send() {
        for (input, expected) in [
            (&b"\xEF\xBB\xBF{\"a\":1}\r\n"[..], json!({ "a": 1 })),
            (b" \r\n", json!({})),
            (b"\xEF\xBB\xBF", json!({})),
            (b"{\"a\":1} {\"b\"", json!({ "a": 1 })),
            (b"{\"a\":\"x\xFFy\"}", json!({ "a": "x\u{FFFD}y" })),
            (
                br#"{"a":"\ud83d\ude80 \ud83d \\ud83d"}"#,
                json!({ "a": "🚀 \u{FFFD} \\ud83d" }),
            ),
        ] {
            assert_eq!(read(input).unwrap(), expected);
        }
    }

    #[test]
    fn names_what_is_wrong() {
        let endless = b"{\"a\":\"".chain(std::io::repeat(b'x'));
        assert!(read(endless).unwrap_err().message.en.contains("32 MB"));
        assert!(
            read(&b"[1]"[..])
                .unwrap_err()
                .message
                .en
                .contains("not a JSON object")
        );
        assert!(
            read(&b"{\"a\""[..])
                .unwrap_err()
                .message
                .en
                .contains("not valid JSON")
        );
    }
}
