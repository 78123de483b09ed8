//! `config.json` in the data folder. Relay reads it and never writes it.

use std::io::Read;
use std::path::Path;

use app::{Error, ErrorCode, Lang, Result, Text, text};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;
use jsonc_parser::{ParseOptions, ast};
use serde_json::Value;

use crate::DataDir;
use crate::system::git::Place;
use crate::system::paths;
use crate::text::{clip, jsonc};

const MAX_BYTES: u64 = 1 << 20;
const MAX_SHOWN_KEY: usize = 60;
const MIN_LIKENESS: f64 = 0.8;
/// Those worth suggesting. A few more are accepted for the TypeScript Relay's sake.
const KEYS: [&str; 9] = [
    "retentionDays",
    "language",
    "capture",
    "context",
    "ignore",
    "autoSync",
    "syncCode",
    "webPort",
    "webOtherAccounts",
];

const SYNONYMS: [(&str, &str); 3] = [
    ("ignore", "exclu skip deny block priva"),
    ("capture", "record story clue track collect enable disable"),
    ("retentionDays", "retain keep expir days"),
];

/// The error says what is wrong with the file.
type Parsed<T> = std::result::Result<T, Text>;
type Entries = Vec<(String, Value)>;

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
    /// Whether the unfinished code of work that waits is sent too.
    pub sync_code: bool,
    /// What is wrong with the file, if that could be worked round. See [`Self::for_hooks`].
    pub mistake: Option<Text>,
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
            sync_code: false,
            mistake: None,
        }
    }
}

impl Config {
    /// Refuses any mistake. `home` is what a leading `~` in `ignore` stands for.
    pub fn load(dir: &DataDir, home: Option<&Path>) -> Result<Self> {
        let mut config = Self::for_hooks(dir, home)?;
        config
            .mistake
            .take()
            .map_or(Ok(config), |it| Err(invalid(it)))
    }

    /// Nobody watches a hook fail, so it goes on unless the mistake may be in `ignore` or `capture`.
    pub fn for_hooks(dir: &DataDir, home: Option<&Path>) -> Result<Self> {
        match Self::read(dir, home) {
            (_, Some(refusal)) => Err(invalid(refusal)),
            (config, None) => Ok(config),
        }
    }

    /// The keys that are right, in a file that may be refused. It serves to find the language or
    /// the port, and never to record.
    pub fn valid_part(dir: &DataDir, home: Option<&Path>) -> Self {
        Self::read(dir, home).0
    }

    /// With the first mistake that leaves in doubt what may be recorded.
    fn read(dir: &DataDir, home: Option<&Path>) -> (Self, Option<Text>) {
        let (path, mut config, mut refusal) = (dir.config(), Self::default(), None);
        let shown = path.display();
        let placed = |Text { en, ko }| text!("{shown}: {en}", "{shown}: {ko}");
        let (entries, slip) = match read_source(&path).and_then(|source| parse(&source)) {
            Ok(parsed) => parsed,
            Err(cause) => return (config, Some(placed(cause))),
        };
        config.mistake = slip.map(placed);
        let mut doubted = Vec::new();
        for (key, value) in &entries {
            if let Err(cause) = config.set(key, value, home) {
                let meant = may_mean(key, value);
                match meant.contains(&"ignore") || meant.contains(&"capture") {
                    true => refusal.get_or_insert(placed(cause)),
                    false => config.mistake.get_or_insert(placed(cause)),
                };
                doubted.extend(meant);
            }
        }
        // A default must not delete or send what the user meant to keep.
        if doubted.contains(&"retentionDays") {
            config.retention_days = 0;
        }
        config.context &= !doubted.contains(&"context");
        config.auto_sync &= !doubted.contains(&"autoSync");
        (config, refusal)
    }

    /// A key that is given twice keeps out what either keeps out.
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
            "capture" => self.capture &= switch()?,
            "context" => self.context = switch()?,
            "autoSync" => self.auto_sync = switch()?,
            "syncCode" => self.sync_code = switch()?,
            "ignore" => {
                let wanted = || {
                    needs(text!(
                        "a list of absolute folder paths",
                        "폴더 절대 경로의 목록"
                    ))
                };
                self.ignore.extend(folders(value, home).ok_or_else(wanted)?);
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
        let mut names = vec![real_path.clone()];
        // A repository may lie inside a worktree of another.
        let mut folder = Some(real_path.clone());
        while let Some(place) = folder.map(|it| Place::of(&it)).filter(Place::is_repository) {
            let inside = paths::below(&place.worktree, &real_path).unwrap_or_default();
            names.push(paths::resolve(&place.project, inside));
            folder = Path::new(&place.worktree)
                .parent()
                .and_then(paths::from_native);
        }
        self.ignore.iter().any(|folder| {
            let real_folder = paths::real(folder);
            let is_below = |name: &String| paths::below(&real_folder, name).is_some();
            paths::below(folder, path).is_some() || names.iter().any(is_below)
        })
    }
}

fn invalid(message: Text) -> Error {
    Error::new(ErrorCode::InvalidConfig, message).with_hint(text!(
        "Correct or remove that file, then run: relay doctor",
        "이 파일을 고치거나 지운 뒤 실행해 보세요: relay doctor"
    ))
}

fn read_source(path: &Path) -> Parsed<String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(text!("it is larger than 1 MB", "1 MB보다 큽니다"))
        }
        Ok(_) => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
        Err(error) if is_absent(&error) => Ok(String::new()),
        Err(error) => Err(text!(
            "it cannot be read: {error}",
            "읽을 수 없습니다: {error}"
        )),
    }
}

/// The entries in their order, and a slip that leaves them readable, such as a missing comma.
fn parse(source: &str) -> Parsed<(Entries, Option<Text>)> {
    // Reading damaged letters as something else could leave an ignored folder recorded.
    if source.contains(char::REPLACEMENT_CHARACTER) {
        return Err(text!(
            "it is not UTF-8; save it as UTF-8",
            "UTF-8이 아닙니다. UTF-8로 저장하세요"
        ));
    }
    let not_json = |error: ParseError| {
        text!(
            "it is not valid JSON: {error}",
            "올바른 JSON이 아닙니다: {error}"
        )
    };
    let forgiving = ParseOptions {
        allow_loose_object_property_names: true,
        allow_missing_commas: true,
        allow_single_quoted_strings: true,
        ..jsonc::options()
    };
    let read = |options| jsonc_parser::parse_to_ast(source, &Default::default(), &options);
    let (parsed, slip) = match read(jsonc::options()).map_err(not_json) {
        Ok(parsed) => (parsed, None),
        Err(slip) => (
            read(forgiving.clone()).map_err(|_| slip.clone())?,
            Some(slip),
        ),
    };
    let properties = match parsed.value {
        None => Vec::new(),
        Some(ast::Value::Object(object)) => object.properties,
        Some(_) => return Err(text!("it is not a JSON object", "JSON 객체가 아닙니다")),
    };
    let entry = |property: ast::ObjectProp<'_>| {
        let value = jsonc_parser::parse_to_serde_value(property.value.text(source), &forgiving);
        Ok((property.name.into_string(), value.map_err(not_json)?))
    };
    Ok((
        properties.into_iter().map(entry).collect::<Parsed<_>>()?,
        slip,
    ))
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

fn likely_key(typed: &str) -> Option<&'static str> {
    let scored = KEYS.into_iter().map(|key| (likeness(typed, key), key));
    let (score, key) = scored.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (score >= MIN_LIKENESS).then_some(key)
}

/// High for a key that was misspelt, written in another style (`web_port`), cut short (`port`) or
/// put in other words (`exclude`).
fn likeness(typed: &str, key: &str) -> f64 {
    let typed = typed.to_lowercase().replace(['_', '-', ' '], "");
    let synonyms = SYNONYMS.iter().filter(|(meant, _)| *meant == key);
    let mut synonyms = synonyms.flat_map(|(_, words)| words.split(' '));
    let key = key.to_lowercase();
    let is_near = typed.len() >= 4
        && (key.contains(&typed)
            || typed.contains(&key)
            || strsim::damerau_levenshtein(&typed, &key) <= 2);
    let spelling = strsim::jaro_winkler(&typed, &key);
    if (&*typed, &*key) == ("sync", "autosync") {
        return 1.0;
    }
    match is_near || synonyms.any(|word| typed.contains(word)) {
        true => spelling.max(MIN_LIKENESS),
        false => spelling,
    }
}

/// Every key that an entry which was refused could stand for.
fn may_mean(typed: &str, value: &Value) -> Vec<&'static str> {
    if let Some(key) = KEYS.into_iter().find(|key| *key == typed) {
        return vec![key];
    }
    let mut meant = Vec::from_iter(
        KEYS.into_iter()
            .filter(|key| likeness(typed, key) >= MIN_LIKENESS),
    );
    match value {
        Value::Object(inner) => meant.extend(inner.iter().flat_map(|(key, it)| may_mean(key, it))),
        Value::Array(items) => meant.extend(items.iter().flat_map(|item| may_mean("", item))),
        Value::String(path) if path.starts_with('~') || paths::normalize_any(path).is_some() => {
            meant.push("ignore")
        }
        _ => {}
    }
    meant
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
