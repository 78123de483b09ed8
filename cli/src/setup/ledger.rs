//! `installed.json` in the data folder: what Relay has put into which file. It is a stored format.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use app::{Agent, AgentKind, Error, Result, Text, text};
use serde::{Deserialize, Serialize};
use server::DataDir;

use super::command_line::Program;
use super::hooks::Hooks;
use super::restoration::{CopiedSpan, Restoration};
use super::{Edit, file, mcp, permissions};

const VERSION: u32 = 3;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ledger {
    version: u32,
    /// The binary that hook repair points entries at.
    pub program: Option<Program>,
    pub files: BTreeMap<PathBuf, Addition>,
    pub created_folders: BTreeSet<PathBuf>,
}

/// Relay's share of one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Addition {
    pub parts: Vec<Part>,
    restoration: Option<Restoration>,
    #[serde(rename = "residue", skip_serializing)]
    format_1_copy: Option<CopiedSpan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Hooks(AgentKind),
    Mcp(AgentKind),
    Rules(AgentKind, Vec<String>),
    StatusLine(AgentKind),
    /// The whole file, as long as it has this fingerprint.
    Whole(String),
    /// Likewise, and it is repaired like hooks.
    Plugin(AgentKind, String),
}

impl Part {
    /// The agent whose events this part sends to Relay.
    pub fn connected_agent(&self) -> Option<&'static Agent> {
        match self {
            Self::Hooks(agent) | Self::Plugin(agent, _) => Some(agent.agent()),
            _ => None,
        }
    }

    /// The fingerprint of a file that is all Relay's.
    pub fn whole_file(&self) -> Option<&str> {
        match self {
            Self::Whole(written) | Self::Plugin(_, written) => Some(written),
            _ => None,
        }
    }
}

pub fn fingerprint(text: &str) -> String {
    uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_OID, text.as_bytes())
        .simple()
        .to_string()
}

/// Git and editors change these without anyone meaning to change the text.
pub fn fingerprint_of_words(text: &str) -> String {
    fingerprint(
        text.trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .trim_end(),
    )
}

impl Addition {
    pub fn of(parts: Vec<Part>) -> Self {
        Self {
            parts,
            ..Self::default()
        }
    }

    pub fn is_whole_file(&self) -> bool {
        matches!(&self.parts[..], [part] if part.whole_file().is_some())
    }

    fn strip(&self, text: &str, program: &Program) -> Edit<String> {
        self.parts
            .iter()
            .rev()
            .try_fold(text.to_owned(), |text, part| match part {
                Part::Hooks(agent) => Hooks::of(agent.agent(), program)?.remove(&text),
                Part::Mcp(agent) => mcp::remove(*agent, &text, &program.executable),
                Part::StatusLine(agent) => super::status_line::remove(agent.agent(), &text),
                Part::Rules(agent, rules) => permissions::remove(*agent, &text, rules),
                Part::Whole(written) | Part::Plugin(_, written) => {
                    let is_unedited = *written == fingerprint_of_words(&text);
                    Ok(if is_unedited { String::new() } else { text })
                }
            })
    }

    /// The file without Relay, and exactly what it was if nobody else has edited it. None if there
    /// should be no file.
    pub fn undo(&self, text: &str, program: &Program) -> Edit<Option<String>> {
        let stripped = self.strip(text, program)?;
        let exact = self
            .restoration
            .as_ref()
            .and_then(|restoration| restoration.apply(&stripped));
        let is_gone = self.is_whole_file() && stripped.is_empty();
        Ok(exact.unwrap_or((!is_gone).then_some(stripped)))
    }

    /// Takes note that `part` has turned `before` into `after`.
    pub fn extended(
        &self,
        part: Part,
        before: Option<&str>,
        after: &str,
        program: &Program,
    ) -> Edit<Self> {
        let mut known = self.clone();
        // Entries of ours may be there from an install whose ledger is gone.
        if matches!(part, Part::Hooks(_) | Part::StatusLine(_)) && !known.parts.contains(&part) {
            known.parts.push(part.clone());
        }
        let original = before
            .map(|text| known.undo(text, program))
            .transpose()?
            .flatten();
        known.parts.retain(|earlier| earlier.whole_file().is_none());
        if !known.parts.contains(&part) {
            known.parts.push(part);
        }
        known.restoration = Some(Restoration::new(
            &known.strip(after, program)?,
            original.as_deref(),
        ));
        Ok(known)
    }
}

impl Ledger {
    pub fn path(dir: &DataDir) -> PathBuf {
        dir.path().join("installed.json")
    }

    pub fn load(dir: &DataDir) -> Result<Self> {
        let path = Self::path(dir);
        let unusable = |Text { en, ko }| {
            let path = path.display();
            Error::new(app::ErrorCode::StorageError, text!("{path}: {en}", "{path}: {ko}")).with_hint(text!(
                "It records what Relay added to the agents' settings. Move it away, then run: relay install",
                "Relay가 에이전트 설정에 추가한 내용을 적어 둔 파일입니다. 다른 곳으로 옮긴 뒤 실행하세요: relay install"
            ))
        };
        let Some(text) = file::read(&path).map_err(unusable)? else {
            return Ok(Self::default());
        };
        let value: serde_json::Value = jsonc_parser::parse_to_serde_value(
            text.trim_start_matches('\u{feff}'),
            &server::text::jsonc::options(),
        )
        .map_err(|cause| unusable(text!("{cause}", "{cause}")))?;
        if value["version"].as_u64() > Some(VERSION.into()) {
            return Err(unusable(text!(
                "a newer Relay wrote it",
                "더 새로운 Relay가 기록한 파일입니다"
            )));
        }
        let mut ledger =
            Self::deserialize(value).map_err(|cause| unusable(text!("{cause}", "{cause}")))?;
        if ledger.is_of_older_format() {
            ledger.drop_copies()?;
        }
        Ok(ledger)
    }

    /// Whether the file on disk has format 1, until the next save. Later ones only add to format 2.
    pub fn is_of_older_format(&self) -> bool {
        self.version == 1
    }

    /// What format 1 copied from the agents' settings may hold another program's token.
    fn drop_copies(&mut self) -> Result<()> {
        let program = self
            .program
            .clone()
            .map_or_else(|| Program::current(None), Ok)?;
        for (path, addition) in &mut self.files {
            addition.restoration = addition.format_1_copy.take().and_then(|copy| {
                let text = file::read(path).ok()?.unwrap_or_default();
                copy.without_copy(&addition.strip(&text, &program).ok()?)
            });
        }
        Ok(())
    }

    pub fn save(&mut self, dir: &DataDir) -> Edit<()> {
        self.version = VERSION;
        let path = Self::path(dir);
        let text =
            serde_json::to_string_pretty(self).map_err(|cause| text!("{cause}", "{cause}"))?;
        let old = file::read(&path)?;
        match old.as_ref() == Some(&text) {
            true => Ok(()),
            false => file::replace(&path, old.as_deref(), &text),
        }
    }

    /// Call it before the file is written.
    pub fn note_missing_folders(&mut self, file: &Path) {
        let file = file::target(file);
        let missing = file
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.exists());
        self.created_folders.extend(missing.map(Path::to_owned));
    }
}
