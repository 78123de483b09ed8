//! What a command is given, and how it answers: results on stdout, everything else on stderr.

use std::io::Write;
use std::process::ExitCode;

use app::api::versioned_json;
use app::{Error, Result, text};
use serde::Serialize;
use server::system::paths;
use server::text::invisible;
use server::text::secrets::{mask, mask_json};
use server::{Config, DataDir, Store};

use crate::language::lang;
use crate::render::text::visible;
use crate::{env, render};

#[derive(Clone)]
pub struct Context {
    data_dir_flag: Option<String>,
    pub json: bool,
}

impl Context {
    pub fn new(data_dir_flag: Option<String>, json: bool) -> Self {
        Self {
            data_dir_flag,
            json,
        }
    }

    pub fn data_dir(&self) -> Result<DataDir> {
        env::data_dir(self.data_dir_flag.as_deref())
    }

    pub fn store(&self) -> Result<Store> {
        let dir = self.data_dir()?;
        let config = Config::load(&dir, env::home().as_deref())?;
        Ok(Store::new(dir, config))
    }

    /// With the hook events that were kept waiting, so that a write builds on them.
    pub fn store_to_write(&self) -> Result<Store> {
        let store = self.store()?;
        server::capture::spool::drain(&store).map(|()| store)
    }

    /// The process's directory, normalised.
    pub fn cwd(&self) -> Result<String> {
        std::env::current_dir()
            .ok()
            .and_then(|folder| paths::from_native(&folder))
            .ok_or_else(|| {
                Error::invalid(text!(
                    "The current folder is gone or its name is not Unicode; change to another",
                    "현재 폴더가 없거나 이름이 유니코드가 아닙니다. 다른 폴더로 이동하세요"
                ))
            })
    }

    /// Prints `body` as one line of JSON, or else the text. Agents read both, so the JSON is masked
    /// here, and stored text as `render` lays it out.
    pub fn emit(&self, body: &impl Serialize, text: impl FnOnce() -> String) -> Result<ExitCode> {
        self.answer(|| mask_json(&versioned_json(body)), text)
    }

    /// For what a mask would spoil: a key that was asked for, a command, or what is masked already.
    pub fn emit_whole(
        &self,
        body: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<ExitCode> {
        self.answer(|| versioned_json(body), text)
    }

    fn answer(
        &self,
        json: impl FnOnce() -> String,
        text: impl FnOnce() -> String,
    ) -> Result<ExitCode> {
        if self.json {
            // Not through `print`, which would drop what looks like an escape sequence.
            let _ = writeln!(std::io::stdout(), "{}", invisible::escaped(&json()));
        } else {
            print(&text());
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Colour is dropped where it is unwanted. A closed pipe is the reader's choice, not an error.
pub fn print(text: &str) {
    let _ = writeln!(
        anstream::stdout(),
        "{}",
        visible(text).trim_end_matches('\n')
    );
}

/// A remark for the user that is no part of the result.
pub fn remark(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", visible(text));
}

/// Asks at a terminal. Anywhere else, the answer is no.
pub fn is_confirmed(question: &str) -> bool {
    let (stdin, mut answer) = (std::io::stdin(), String::new());
    if std::io::IsTerminal::is_terminal(&stdin) {
        remark(question);
        // An answer that cannot be read is no yes.
        let _ = stdin.read_line(&mut answer);
    }
    ["yes", "y", "예", "네"].contains(&answer.trim().to_lowercase().as_str())
}

pub fn report(error: &Error, json: bool) -> ExitCode {
    if json {
        let json = mask_json(&error.to_json(lang()));
        let _ = writeln!(std::io::stderr(), "{}", invisible::escaped(&json));
    } else {
        let hint = error
            .hint
            .as_ref()
            .map(|hint| format!("\n{}", hint.get(lang())))
            .unwrap_or_default();
        remark(&render::harmless(&format!(
            "{}: {}{hint}",
            error.code,
            mask(error.message.get(lang()))
        )));
    }
    ExitCode::from(error.code.exit_status())
}
