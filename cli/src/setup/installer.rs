//! Carries out steps and takes them back, keeping the ledger ahead of the files.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use app::{AGENTS, Agent, Error, Result, Text, text};
use serde::Serialize;
use server::DataDir;
use server::agents::install::{Connection, Plugin};
use server::system::data_dir;

use super::command_line::Program;
use super::hooks::Hooks;
use super::interrupts::HeldInterrupts;
use super::ledger::{self, Addition, Ledger, Part};
use super::places::Places;
use super::plan::{self, Content, Purpose, Step};
use super::{Edit, copies, file, mcp, permissions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Updated,
    Unchanged,
    Skipped,
    Removed,
}

impl Status {
    pub fn is_change(self) -> bool {
        !matches!(self, Self::Unchanged | Self::Skipped)
    }
}

pub struct Outcome {
    pub subject: Option<(&'static Agent, Purpose)>,
    pub path: PathBuf,
    pub status: Status,
    /// Why it was skipped, or what the user should know.
    pub detail: Option<Text>,
}

impl Outcome {
    fn new(
        subject: Option<(&'static Agent, Purpose)>,
        path: PathBuf,
        result: Edit<Status>,
    ) -> Self {
        let status = result.as_ref().copied().unwrap_or(Status::Skipped);
        Self {
            subject,
            path,
            status,
            detail: result.err(),
        }
    }
}

pub struct Installer {
    dir: DataDir,
    ledger: Ledger,
    /// Held for as long as this installer may write. None in a dry run.
    lock: Option<File>,
    /// What a dry run would have written, for its later steps on the same file.
    pretended: HashMap<PathBuf, String>,
    _interrupts: Option<HeldInterrupts>,
}

fn lock_file(dir: &DataDir) -> std::io::Result<File> {
    dir.create()?;
    data_dir::private_file()
        .append(true)
        .read(true)
        .open(dir.path().join("install.lock"))
}

impl Installer {
    fn new(dir: &DataDir, lock: Option<File>) -> Result<Self> {
        let mut ledger = Ledger::load(dir)?;
        if lock.is_some() {
            let path = Ledger::path(dir);
            ledger
                .files
                .keys()
                .chain([&path])
                .for_each(|path| file::remove_drafts(path));
            if ledger.is_of_older_format() {
                ledger
                    .save(dir)
                    .map_err(|cause| Error::file(&path, cause.en))?;
            }
        }
        Ok(Self {
            dir: dir.clone(),
            ledger,
            lock,
            pretended: HashMap::new(),
            _interrupts: None,
        })
    }

    pub fn dry_run(dir: &DataDir) -> Result<Self> {
        Self::new(dir, None)
    }

    /// Waits for any other installer. From then on, Ctrl+C waits for this one.
    pub fn open(dir: &DataDir, dry_run: bool) -> Result<Self> {
        if dry_run {
            return Self::dry_run(dir);
        }
        let lock = lock_file(dir).and_then(|file| file.lock().map(|()| file));
        let lock = lock.map_err(|cause| Error::file(dir.path(), cause))?;
        Ok(Self {
            _interrupts: Some(HeldInterrupts::start()),
            ..Self::new(dir, Some(lock))?
        })
    }

    pub fn if_free(dir: &DataDir) -> Option<Self> {
        let lock = lock_file(dir).ok().filter(|file| file.try_lock().is_ok())?;
        Self::new(dir, Some(lock)).ok()
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Carries out the steps, with this as the binary that entries point at from now on.
    pub fn install(mut self, program: Program, steps: Vec<Step>) -> Result<Vec<Outcome>> {
        let source = copies::packaged().filter(|_| !steps.is_empty());
        let copied = source.map(|source| self.copy_binary(&source, &program.executable));
        let mut outcomes = Vec::from_iter(copied.transpose()?);
        self.ledger.program = Some(program);
        outcomes.extend(self.apply(steps));
        Ok(outcomes)
    }

    fn copy_binary(&mut self, source: &Path, copy: &Path) -> Result<Outcome> {
        let status = match copy.exists() {
            true if copies::has_same_bytes(copy, source) => Status::Unchanged,
            true => Status::Updated,
            false => Status::Added,
        };
        if self.lock.is_some() && status.is_change() {
            self.ledger.note_missing_folders(copy);
            copies::replace(copy, source).map_err(|cause| Error::file(copy, cause))?;
        }
        Ok(Outcome::new(None, copy.to_owned(), Ok(status)))
    }

    fn program(&self) -> Edit<Program> {
        let current = || Program::current(None).map_err(|error| error.message.clone());
        self.ledger.program.clone().map_or_else(current, Ok)
    }

    pub fn apply(&mut self, steps: Vec<Step>) -> Vec<Outcome> {
        let outcome = |step: Step| {
            let result = self.carry_out(&step);
            Outcome::new(Some((step.agent, step.purpose)), step.path, result)
        };
        steps.into_iter().map(outcome).collect()
    }

    fn carry_out(
        &mut self,
        Step {
            agent,
            path,
            content,
            ..
        }: &Step,
    ) -> Edit<Status> {
        let program = self.program()?;
        let before = match self.pretended.get(path) {
            Some(text) => Some(text.clone()),
            None => file::read(path)?,
        };
        let old = before.as_deref().unwrap_or("");
        let mut known = self.ledger.files.get(path).cloned().unwrap_or_default();
        let (after, part, was_there) = match content {
            Content::Hooks { correct } => {
                let hooks = Hooks::of(agent, &program)?;
                let after = hooks.add(old, *correct)?;
                let was_there = after == old || !hooks.entries(old)?.is_empty();
                (after, Part::Hooks(agent.kind), was_there)
            }
            Content::Plugin { plugin, correct } => {
                let kept = plugin.program_in(old).filter(|_| !correct);
                let text = plugin.text(
                    kept.as_deref()
                        .unwrap_or(&program.executable.to_string_lossy()),
                );
                known.parts.extend(unlisted_plugin(agent, plugin, old));
                let part = Part::Plugin(agent.kind, ledger::fingerprint_of_words(&text));
                (
                    whole_file(old, &text, &known, false)?,
                    part,
                    before.is_some(),
                )
            }
            Content::Mcp => {
                let is_ours = known.parts.contains(&Part::Mcp(agent.kind));
                let after = mcp::add(agent.kind, old, &program.executable, is_ours)?;
                (after, Part::Mcp(agent.kind), is_ours)
            }
            Content::StatusLine => {
                let after = super::status_line::add(agent, old, &program.executable)?;
                (
                    after,
                    Part::StatusLine(agent.kind),
                    super::status_line::is_in(agent, old),
                )
            }
            Content::PermissionList => {
                let (after, added) = permissions::add(agent.kind, old)?;
                (after, Part::Rules(agent.kind, added), false)
            }
            Content::Whole { text, force } => {
                let part = Part::Whole(ledger::fingerprint_of_words(text));
                (
                    whole_file(old, text, &known, *force)?,
                    part,
                    before.is_some(),
                )
            }
        };
        let is_changed = after != old;
        if is_changed {
            file::check_writable(path)?;
        }
        if self.lock.is_none() {
            self.pretended.insert(path.clone(), after);
        } else if is_changed || part.connected_agent().is_some() {
            // Hooks that are already right are noted too, since that is what turns repair on.
            let addition = known.extended(part, before.as_deref(), &after, &program)?;
            self.ledger.note_missing_folders(path);
            self.ledger.files.insert(path.clone(), addition);
            self.ledger.save(&self.dir)?;
            if is_changed {
                file::replace(path, before.as_deref(), &after)?;
            }
        }
        Ok(match (is_changed, was_there) {
            (false, _) => Status::Unchanged,
            (true, true) => Status::Updated,
            (true, false) => Status::Added,
        })
    }

    /// Takes out all that the ledger lists, and hooks of ours that it does not know of.
    pub fn uninstall(mut self, places: &Places) -> Result<Vec<Outcome>> {
        let listed = std::mem::take(&mut self.ledger.files);
        let mut files = listed.clone();
        for agent in &AGENTS {
            for path in plan::hook_files(places, agent) {
                if let Some(part) = unlisted_connection(agent, &path) {
                    files.entry(path).or_insert(Addition::of(vec![part]));
                }
            }
        }
        for agent in &AGENTS {
            if let Some((step, true)) = plan::status_line(places, agent) {
                let (parts, part) = (
                    &mut files.entry(step.path).or_default().parts,
                    Part::StatusLine(agent.kind),
                );
                parts.extend((!parts.contains(&part)).then_some(part));
            }
        }
        let mut outcomes = Vec::new();
        // Wrappers last, since a hook is recognised by its wrapper's text.
        let mut files = Vec::from_iter(files);
        files.sort_by_key(|(_, addition)| addition.is_whole_file());
        for (path, addition) in files {
            if self.lock.is_some() {
                file::remove_drafts(&path);
            }
            let result = self.take_back(&path, &addition);
            if result.is_err() && listed.contains_key(&path) {
                self.ledger.files.insert(path.clone(), addition);
            }
            if result != Ok(Status::Unchanged) {
                outcomes.push(Outcome::new(None, path, result));
            }
        }
        outcomes.extend(self.remove_binary(places.lasting_copy()));
        if self.lock.is_some() {
            self.close_ledger()?;
        }
        Ok(outcomes)
    }

    fn remove_binary(&self, copy: PathBuf) -> Option<Outcome> {
        let removed = match self.lock {
            _ if !copy.exists() => return None,
            Some(_) => copies::remove(&copy),
            None => Ok(()),
        };
        let result = removed.map(|()| Status::Removed).map_err(|cause| {
            text!(
                "{cause}; close the agents that run it, then delete it",
                "{cause}. 이 파일을 실행 중인 에이전트를 닫은 뒤 지우세요"
            )
        });
        Some(Outcome::new(None, copy, result))
    }

    fn take_back(&self, path: &Path, addition: &Addition) -> Edit<Status> {
        let Some(text) = file::read(path)? else {
            return Ok(Status::Unchanged);
        };
        let original = addition.undo(&text, &self.program()?)?;
        if original.as_ref() == Some(&text) {
            return match addition.is_whole_file() {
                true => Err(text!(
                    "it has been edited, so it stays",
                    "수정된 파일이라 그대로 둡니다"
                )),
                false => Ok(Status::Unchanged),
            };
        }
        file::check_writable(path)?;
        match original {
            _ if self.lock.is_none() => {}
            Some(original) => file::replace(path, Some(&text), &original)?,
            None => file::remove(path)?,
        }
        Ok(Status::Removed)
    }

    /// Without a program there is no repair. What could not be taken out waits for another try.
    fn close_ledger(&mut self) -> Result<()> {
        self.ledger.program = None;
        for folder in self.ledger.created_folders.iter().rev() {
            // This fails, as it should, for a folder that holds anything else.
            let _ = std::fs::remove_dir(folder);
        }
        let path = Ledger::path(&self.dir);
        let closed = match self.ledger.files.is_empty() {
            true if !path.exists() => Ok(()),
            true => file::remove(&path),
            false => self.ledger.save(&self.dir),
        };
        closed.map_err(|cause| Error::file(&path, cause.en))
    }
}

/// What an install whose ledger is gone may have left in an agent's hook file.
fn unlisted_connection(agent: &Agent, path: &Path) -> Option<Part> {
    match &super::of(agent).connection {
        Connection::Hooks(_) => Some(Part::Hooks(agent.kind)),
        Connection::Plugin(plugin) => unlisted_plugin(agent, plugin, &file::read(path).ok()??),
    }
}

/// A plugin is known for Relay's by its text, wherever its binary is.
fn unlisted_plugin(agent: &Agent, plugin: &Plugin, text: &str) -> Option<Part> {
    let written = ledger::fingerprint_of_words(&plugin.text(&plugin.program_in(text)?));
    (written == ledger::fingerprint_of_words(text)).then_some(Part::Plugin(agent.kind, written))
}

fn whole_file(old: &str, text: &str, known: &Addition, force: bool) -> Edit<String> {
    let found = ledger::fingerprint_of_words(old);
    let is_ours = known
        .parts
        .iter()
        .any(|part| part.whole_file() == Some(&found));
    if found == ledger::fingerprint_of_words(text) {
        Ok(old.to_owned())
    } else if force || old.trim().is_empty() || is_ours {
        Ok(text.to_owned())
    } else {
        Err(text!(
            "it has been edited, or Relay did not write it",
            "수정되었거나 Relay가 만든 파일이 아닙니다"
        ))
    }
}
