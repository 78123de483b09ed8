//! Reads the one JSON object that an agent writes to a hook's standard input.

use std::io::{BufRead, BufReader, Read};

use app::{Error, Result, text};
use serde::Deserialize;
use serde::de::IgnoredAny;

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

/// Returns as soon as the object is complete, since a host may leave the pipe open. Blank input
/// counts as `{}`. It is left as text, from which only the fields that are needed get parsed.
pub fn read(source: impl Read) -> Result<String> {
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

#[cfg(test)]
mod tests {

    use super::*;
    use crate::text::json::Json;

    #[test]
    fn reads_what_hosts_send() {
        for (input, expected) in [
            (&b"\xEF\xBB\xBF{\"a\":\"1\"}\r\n"[..], Some("1")),
            (b" \r\n", None),
            (b"\xEF\xBB\xBF", None),
            (b"{\"a\":\"1\"} {\"b\"", Some("1")),
            (b"{\"a\":\"x\xFFy\"}", Some("x\u{FFFD}y")),
            (
                br#"{"a":"\ud83d\ude80 \ud83d \\ud83d"}"#,
                Some("🚀 \u{FFFD} \\ud83d"),
            ),
        ] {
            let payload = read(input).unwrap();
            assert_eq!(Json(&payload).get("a").text().as_deref(), expected);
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
