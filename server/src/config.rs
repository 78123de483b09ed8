//! `config.json` in the data folder. Relay reads it and never writes it.

use std::io::Read;
use std::path::Path;

use app::{Error, ErrorCode, Lang, Result, Text, text};
use serde_json::{Map, Value};

use crate::DataDir;
use crate::system::git::Place;
use crate::system::paths;
use crate::text::{clip, jsonc};

const MAX_BYTES: u64 = 1 << 20;
const MAX_SHOWN_KEY: usize = 60;
const MIN_LIKENESS: f64 = 0.8;
/// Those worth suggesting. A few more are accepted for the TypeScript Relay's sake.
const KEYS: [&str; 8] = [
    "retentionDays",
    "language",
    "capture",
    "context",
    "ignore",
    "autoSync",
    "webPort",
    "webOtherAccounts",
];

/// The error says what is wrong with the file.
type Parsed<T> = std::result::Result<T, Text>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub web_port: u16,
    /// Whether the web server answers the machine's other accounts.
    pub web_other_accounts: bool,
    /// 0 keeps everything.
    pub retention_days: u32,
    pub language: Option<Lang>,
    /// Whether hooks keep clues.
    pub capture: bool,
    /// Whether hooks add text to the agent's context.
    pub context: bool,
    /// Normalised folders whose sessions are never recorded.
    pub ignore: Vec<String>,
    /// Whether hooks start a sync, once that is set up.
    pub auto_sync: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            web_port: 7474,
            web_other_accounts: false,
            retention_days: 30,
            language: None,
            capture: true,
            context: true,
            ignore: Vec::new(),
            auto_sync: true,
        }
    }
}

impl Config {
    /// `home` is what a leading `~` in `ignore` stands for.
    pub fn load(dir: &DataDir, home: Option<&Path>) -> Result<Self> {
        let path = dir.config();
        let mut config = Self::default();
        let applied = read_entries(&path).and_then(|entries| {
            let mut entries = entries.iter();
            entries.try_for_each(|(key, value)| config.set(key, value, home))
        });
        applied.map(|()| config).map_err(|Text { en, ko }| {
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

    /// The keys that are right, in a file that [`Self::load`] may refuse. It serves to find the
    /// language or the port, and never to record: the wrong key may have been `ignore`.
    pub fn valid_part(dir: &DataDir, home: Option<&Path>) -> Self {
        let mut config = Self::default();
        for (key, value) in &read_entries(&dir.config()).unwrap_or_default() {
            let _ = config.set(key, value, home);
        }
        config
    }

    fn set(&mut self, key: &str, value: &Value, home: Option<&Path>) -> Parsed<()> {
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
        match key {
            "schemaVersion" => drop(number(1, 2)?),
            "webHost" if value == "127.0.0.1" => {}
            "webHost" => return Err(needs(text!("\"127.0.0.1\"", "\"127.0.0.1\""))),
            "webPort" => self.web_port = number(1, 65_535)? as u16,
            "webOtherAccounts" => self.web_other_accounts = switch()?,
            "retentionDays" => self.retention_days = number(0, 3650)?,
            "language" => {
                let language = value.as_str().and_then(Lang::from_tag);
                let wanted = || needs(text!("\"en\" or \"ko\"", "\"en\" 또는 \"ko\" 중 하나"));
                self.language = Some(language.ok_or_else(wanted)?);
            }
            "capture" => self.capture = switch()?,
            "context" => self.context = switch()?,
            "autoSync" => self.auto_sync = switch()?,
            "ignore" => {
                let wanted = || {
                    needs(text!(
                        "a list of absolute folder paths",
                        "폴더 절대 경로의 목록"
                    ))
                };
                self.ignore = folders(value, home).ok_or_else(wanted)?;
            }
            // Later versions of the TypeScript Relay write these.
            "mode" | "remote" | "desktop" => {}
            _ => return Err(unknown(key)),
        }
        Ok(())
    }

    /// Whether a normalised path lies in an ignored folder: by its own name, through a symlink, or
    /// as the same place in another worktree of its repository.
    pub fn ignores(&self, path: &str) -> bool {
        if self.ignore.is_empty() {
            return false;
        }
        let real_path = paths::real(path);
        let place = Place::of(path);
        let inside = paths::below(&place.worktree, &real_path).unwrap_or_default();
        let in_main_worktree = paths::resolve(&place.project, inside);
        self.ignore.iter().any(|folder| {
            let real_folder = paths::real(folder);
            paths::below(folder, path).is_some()
                || paths::below(&real_folder, &real_path).is_some()
                || paths::below(&real_folder, &in_main_worktree).is_some()
        })
    }
}

fn read_entries(path: &Path) -> Parsed<Map<String, Value>> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(text!("it is larger than 1 MB", "1 MB보다 큽니다"))
        }
        Ok(_) => parse(&encoding_rs::UTF_8.decode(&bytes).0),
        Err(error) if is_absent(&error) => Ok(Map::new()),
        Err(error) => Err(text!(
            "it cannot be read: {error}",
            "읽을 수 없습니다: {error}"
        )),
    }
}

fn parse(source: &str) -> Parsed<Map<String, Value>> {
    // Reading damaged letters as something else could leave an ignored folder recorded.
    if source.contains(char::REPLACEMENT_CHARACTER) {
        return Err(text!(
            "it is not UTF-8; save it as UTF-8",
            "UTF-8이 아닙니다. UTF-8로 저장하세요"
        ));
    }
    match jsonc_parser::parse_to_serde_value(source, &jsonc::options()) {
        Ok(Some(Value::Object(entries))) => Ok(entries),
        Ok(_) => Err(text!(
            "it is empty or not a JSON object; write {{}} for the defaults",
            "비어 있거나 JSON 객체가 아닙니다. 기본값을 쓰려면 {{}}라고 적으세요"
        )),
        Err(error) => Err(text!(
            "it is not valid JSON: {error}",
            "올바른 JSON이 아닙니다: {error}"
        )),
    }
}

fn unknown(key: &str) -> Text {
    let shown = app::api::to_json(&clip::head(key, MAX_SHOWN_KEY));
    match likely_key(key) {
        Some(likely) => text!(
            "unknown key {shown}; did you mean \"{likely}\"?",
            "알 수 없는 키 {shown}. \"{likely}\"을(를) 쓰려던 것인가요?"
        ),
        None => {
            let keys = KEYS.join(", ");
            text!(
                "unknown key {shown}; the keys are {keys}",
                "알 수 없는 키 {shown}. 쓸 수 있는 키: {keys}"
            )
        }
    }
}

/// The key that was misspelt, written in another style (`web_port`), or cut short (`port`).
fn likely_key(typed: &str) -> Option<&'static str> {
    let typed = typed.to_lowercase().replace(['_', '-', ' '], "");
    let likeness = |key: &str| {
        let key = key.to_lowercase();
        let is_part = typed.len() >= 4 && (key.contains(&typed) || typed.contains(&key));
        let spelling = strsim::jaro_winkler(&typed, &key);
        if is_part {
            spelling.max(MIN_LIKENESS)
        } else {
            spelling
        }
    };
    let scored = KEYS.into_iter().map(|key| (likeness(key), key));
    let (score, key) = scored.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (score >= MIN_LIKENESS).then_some(key)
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder_with(config: &str) -> (tempfile::TempDir, DataDir) {
        let folder = tempfile::tempdir().unwrap();
        let dir = DataDir::new("test", folder.path().to_str().unwrap()).unwrap();
        fs::write(dir.config(), config).unwrap();
        (folder, dir)
    }

    #[test]
    fn reads_the_switches() {
        let (_folder, dir) = folder_with(r#"{"webOtherAccounts": true, "autoSync": false}"#);
        let (config, default) = (Config::load(&dir, None).unwrap(), Config::default());
        assert!(config.web_other_accounts && !config.auto_sync);
        assert!(!default.web_other_accounts && default.auto_sync);
    }

    #[test]
    fn names_the_key_that_was_meant() {
        for (typed, likely) in [
            ("ingore", Some("ignore")),
            ("ignoredFolders", Some("ignore")),
            ("retention_days", Some("retentionDays")),
            ("RetentionDay", Some("retentionDays")),
            ("lang", Some("language")),
            ("port", Some("webPort")),
            ("sync", Some("autoSync")),
            ("otherAccounts", Some("webOtherAccounts")),
            ("contxt", Some("context")),
            ("theme", None),
            ("", None),
        ] {
            assert_eq!(likely_key(typed), likely, "{typed}");
        }
    }

    #[test]
    fn every_suggested_key_is_a_key() {
        for key in KEYS {
            let refusal = Config::default().set(key, &Value::Null, None).unwrap_err();
            assert!(refusal.en.contains("must be"), "{}", refusal.en);
        }
    }

    #[test]
    fn a_typo_is_refused_and_the_other_keys_can_still_be_read() {
        let (_folder, dir) = folder_with(r#"{"ingore": [], "language": "ko", "webPort": 8080}"#);
        let message = &Config::load(&dir, None).unwrap_err().message;
        let ending = r#"unknown key "ingore"; did you mean "ignore"?"#;
        assert!(message.en.ends_with(ending), "{}", message.en);
        let valid = Config::valid_part(&dir, None);
        assert_eq!((valid.language, valid.web_port), (Some(Lang::Ko), 8080));
    }

    #[test]
    fn ignoring_a_project_covers_its_worktrees() {
        let folder = tempfile::tempdir().unwrap();
        let root = paths::real(&paths::from_native(folder.path()).unwrap());
        let own = format!("{root}/clients/shop/.git/worktrees/fix");
        for (file, text) in [
            (
                format!("{root}/clients/shop/.git/HEAD"),
                "ref: refs/heads/main",
            ),
            (format!("{root}/clients/shop/billing/a.rs"), ""),
            (format!("{own}/HEAD"), "ref: refs/heads/fix"),
            (format!("{own}/commondir"), "../.."),
            (format!("{root}/trees/fix/.git"), &format!("gitdir: {own}")),
            (format!("{root}/trees/fix/billing/a.rs"), ""),
        ] {
            fs::create_dir_all(Path::new(&file).parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        for (ignored, path, expected) in [
            ("clients", "trees/fix", true),
            ("clients/shop", "trees/fix/billing", true),
            ("clients/shop", "trees", false),
            ("clients/shop/billing", "trees/fix/billing", true),
            ("clients/shop/billing", "trees/fix", false),
            ("trees/fix", "clients/shop", false),
        ] {
            let config = Config {
                ignore: vec![format!("{root}/{ignored}")],
                ..Config::default()
            };
            let found = config.ignores(&format!("{root}/{path}"));
            assert_eq!(found, expected, "{path} with {ignored} ignored");
        }
    }
}
