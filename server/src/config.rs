//! `config.json` in the data folder. Relay reads it and never writes it.

use std::io::Read;
use std::path::Path;

use app::{Error, ErrorCode, Lang, Result, Text, text};
use serde_json::Value;

use crate::{DataDir, jsonc, paths};

const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub web_port: u16,
    /// 0 keeps everything.
    pub retention_days: u32,
    pub language: Option<Lang>,
    /// Whether hooks keep clues.
    pub capture: bool,
    /// Whether hooks add text to the agent's context.
    pub context: bool,
    /// Normalised folders whose sessions are never recorded.
    pub ignore: Vec<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            web_port: 7474,
            retention_days: 30,
            language: None,
            capture: true,
            context: true,
            ignore: Vec::new(),
        }
    }
}

impl Config {
    /// `home` is what a leading `~` in `ignore` stands for.
    pub fn load(dir: &DataDir, home: Option<&Path>) -> Result<Self> {
        let path = dir.config();
        let mut bytes = Vec::new();
        let read = std::fs::File::open(&path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        let parsed = match read {
            Ok(length) if length as u64 > MAX_BYTES => {
                Err(text!("it is larger than 1 MB", "1 MB보다 큽니다"))
            }
            Ok(_) => Self::parse(&encoding_rs::UTF_8.decode(&bytes).0, home),
            Err(error) if is_absent(&error) => Ok(Self::default()),
            Err(error) => Err(text!(
                "it cannot be read: {error}",
                "읽을 수 없습니다: {error}"
            )),
        };
        parsed.map_err(|Text { en, ko }| {
            let path = path.display();
            Error::new(
                ErrorCode::InvalidConfig,
                text!("{path}: {en}", "{path}: {ko}"),
            )
            .with_hint(text!(
                "Correct or remove that file, then run: relay doctor",
                "이 파일을 고치거나 지운 뒤 실행해 보세요: relay doctor"
            ))
        })
    }

    fn parse(source: &str, home: Option<&Path>) -> std::result::Result<Self, Text> {
        // Reading damaged letters as something else could leave an ignored folder recorded.
        if source.contains(char::REPLACEMENT_CHARACTER) {
            return Err(text!(
                "it is not UTF-8; save it as UTF-8",
                "UTF-8이 아닙니다. UTF-8로 저장하세요"
            ));
        }
        let value: Option<Value> = jsonc_parser::parse_to_serde_value(source, &jsonc::options())
            .map_err(|error| {
                text!(
                    "it is not valid JSON: {error}",
                    "올바른 JSON이 아닙니다: {error}"
                )
            })?;
        let Some(Value::Object(entries)) = value else {
            return Err(text!(
                "it is empty or not a JSON object; write {{}} for the defaults",
                "비어 있거나 JSON 객체가 아닙니다. 기본값을 쓰려면 {{}}라고 적으세요"
            ));
        };
        let mut config = Self::default();
        for (key, value) in &entries {
            let needs = |Text { en, ko }| {
                text!(
                    "\"{key}\" must be {en}, not {value}",
                    "\"{key}\" 값은 {ko}이어야 합니다: {value}"
                )
            };
            let number = |min: u32, max: u32| {
                let whole = value.as_f64().filter(|number| number.fract() == 0.0);
                let in_range =
                    whole.filter(|number| (f64::from(min)..=f64::from(max)).contains(number));
                in_range.map(|number| number as u32).ok_or_else(|| {
                    needs(text!(
                        "a whole number from {min} to {max}",
                        "{min}부터 {max}까지의 정수 중 하나"
                    ))
                })
            };
            let switch = || {
                value
                    .as_bool()
                    .ok_or_else(|| needs(text!("true or false", "true 또는 false 중 하나")))
            };
            match key.as_str() {
                "schemaVersion" => drop(number(1, 2)?),
                "webHost" if value == "127.0.0.1" => {}
                "webHost" => return Err(needs(text!("\"127.0.0.1\"", "\"127.0.0.1\""))),
                "webPort" => config.web_port = number(1, 65_535)? as u16,
                "retentionDays" => config.retention_days = number(0, 3650)?,
                "language" => {
                    let language = value.as_str().and_then(Lang::from_tag);
                    let wanted = || needs(text!("\"en\" or \"ko\"", "\"en\" 또는 \"ko\" 중 하나"));
                    config.language = Some(language.ok_or_else(wanted)?);
                }
                "capture" => config.capture = switch()?,
                "context" => config.context = switch()?,
                "ignore" => {
                    let wanted = || {
                        needs(text!(
                            "a list of absolute folder paths",
                            "폴더 절대 경로의 목록"
                        ))
                    };
                    config.ignore = folders(value, home).ok_or_else(wanted)?;
                }
                // Later versions of the TypeScript Relay write these.
                "mode" | "remote" | "desktop" => {}
                _ => return Err(text!("unknown key \"{key}\"", "알 수 없는 키 \"{key}\"")),
            }
        }
        Ok(config)
    }

    /// Whether a normalised path lies in an ignored folder, by its own name or through a symlink.
    pub fn ignores(&self, path: &str) -> bool {
        if self.ignore.is_empty() {
            return false;
        }
        let real_path = paths::real(path);
        self.ignore.iter().any(|folder| {
            paths::below(folder, path).is_some()
                || paths::below(&paths::real(folder), &real_path).is_some()
        })
    }
}

fn is_absent(error: &std::io::Error) -> bool {
    matches!(
        error.kind(),
        std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory
    )
}

fn folders(value: &Value, home: Option<&Path>) -> Option<Vec<String>> {
    let folder = |entry: &Value| {
        let path = entry.as_str()?;
        match path.strip_prefix("~/").or(path.strip_prefix("~\\")) {
            Some(rest) => paths::from_native(&home?.join(rest)),
            None => paths::normalize_any(path),
        }
    };
    value.as_array()?.iter().map(folder).collect()
}
