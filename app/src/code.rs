//! The uncommitted or unpushed code of work that was done on another machine.

use serde::{Deserialize, Serialize};

use crate::{Lang, Shell, t};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Code {
    pub machine: String,
    /// What `relay apply` takes. None if the code stayed on that machine.
    pub apply_id: Option<String>,
    pub files: u32,
    pub commits: u32,
    /// Files that never travel, such as `.env`.
    pub left_out: Vec<String>,
    pub withheld: Option<Withheld>,
}

/// Why no code was sent, though `syncCode` is on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Withheld {
    TooLarge,
    /// A commit that no remote has holds this file.
    CommitHolds(String),
    Rebase,
    /// With what git said.
    Failed(String),
}

impl Withheld {
    pub fn reason(&self, lang: Lang) -> String {
        match self {
            Self::TooLarge => t!(
                lang,
                "it is over 20 MB or 10,000 files",
                "20 MB나 파일 10,000개를 넘습니다"
            ),
            Self::CommitHolds(path) => t!(
                lang,
                "an unpushed commit holds {path}",
                "푸시하지 않은 커밋에 {path}이(가) 있습니다"
            ),
            Self::Rebase => t!(lang, "a rebase is under way", "리베이스가 진행 중입니다"),
            Self::Failed(cause) => cause.clone(),
        }
    }
}

impl Code {
    pub fn command(&self, shell: Shell) -> Option<String> {
        Some(crate::lines::command(
            "apply",
            self.apply_id.as_ref()?,
            "",
            shell,
        ))
    }

    /// Without the command.
    pub fn line(&self, lang: Lang) -> String {
        let Self {
            machine,
            files,
            commits,
            ..
        } = self;
        let line = match (&self.apply_id, &self.withheld) {
            (Some(_), _) => t!(
                lang,
                "Code from {machine} waits (files: {files}, commits: {commits})",
                "{machine}의 코드가 대기 중입니다(파일 {files}개, 커밋 {commits}개)"
            ),
            (None, Some(withheld)) => {
                let reason = withheld.reason(lang);
                t!(
                    lang,
                    "Its code stayed on {machine}: {reason}",
                    "코드는 {machine}에 남았습니다: {reason}"
                )
            }
            (None, None) => t!(
                lang,
                "Uncommitted changes stayed on {machine} (files: {files}); \"syncCode\" there would send them",
                "커밋하지 않은 변경(파일 {files}개)은 {machine}에 남았습니다. 그곳에서 \"syncCode\"를 켜면 함께 옵니다"
            ),
        };
        match self.left_out.join(", ") {
            names if names.is_empty() => line,
            names => t!(
                lang,
                "{line}. Left behind: {names}",
                "{line}. 보내지 않은 파일: {names}"
            ),
        }
    }
}
