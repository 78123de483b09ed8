//! The one error type. Its code decides the exit status and the HTTP status.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Lang, Text, api::SCHEMA_VERSION, text};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    InvalidArgument,
    InvalidConfig,
    Forbidden,
    MethodNotAllowed,
    NotFound,
    InternalError,
    SessionNotFound,
    AmbiguousSessionId,
    SessionExists,
    ParentConflict,
    SessionLinked,
    DbBusy,
    SchemaMismatch,
    StorageError,
    PortInUse,
    ServerStartFailed,
    ServerForeign,
    ServerLegacy,
    ServerStopFailed,
    AgentStartFailed,
    SyncFailed,
    ApplyConflict,
}

impl ErrorCode {
    pub fn exit_status(self) -> u8 {
        self.statuses().0
    }

    pub fn http_status(self) -> u16 {
        self.statuses().1
    }

    fn statuses(self) -> (u8, u16) {
        use ErrorCode::*;
        match self {
            InvalidArgument | InvalidConfig => (2, 400),
            Forbidden => (1, 403),
            MethodNotAllowed => (1, 405),
            NotFound => (1, 404),
            InternalError => (1, 500),
            SessionNotFound => (3, 404),
            AmbiguousSessionId | SessionExists | ParentConflict | SessionLinked | ApplyConflict => {
                (4, 409)
            }
            DbBusy | SchemaMismatch | StorageError => (5, 503),
            PortInUse | ServerStartFailed | ServerForeign | ServerLegacy | ServerStopFailed
            | AgentStartFailed | SyncFailed => (6, 500),
        }
    }
}

impl std::fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// Boxed so that a `Result` stays small on the paths that succeed.
#[derive(Clone, Debug)]
pub struct Error(Box<ErrorFields>);

#[derive(Clone, Debug)]
pub struct ErrorFields {
    pub code: ErrorCode,
    /// The cause.
    pub message: Text,
    /// What to try, as a rule a command.
    pub hint: Option<Text>,
    pub details: Option<Value>,
}

impl Error {
    pub fn new(code: ErrorCode, message: Text) -> Self {
        Self(Box::new(ErrorFields {
            code,
            message,
            hint: None,
            details: None,
        }))
    }

    pub fn invalid(message: Text) -> Self {
        Self::new(ErrorCode::InvalidArgument, message)
    }

    /// A file that could not be read or written.
    pub fn file(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        let path = path.display();
        let message = text!(
            "Cannot use {path}: {cause}",
            "{path}을(를) 사용할 수 없습니다: {cause}"
        );
        Self::new(ErrorCode::StorageError, message)
    }

    pub fn with_hint(mut self, hint: Text) -> Self {
        self.0.hint = Some(hint);
        self
    }

    pub fn try_command(self, command: impl std::fmt::Display) -> Self {
        self.with_hint(text!("Try: {command}", "다음을 실행해 보세요: {command}"))
    }

    pub fn with_details(mut self, details: Value) -> Self {
        self.0.details = Some(details);
        self
    }

    pub fn to_json(&self, lang: Lang) -> String {
        #[derive(Serialize)]
        struct Body<'a> {
            code: ErrorCode,
            message: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            details: Option<&'a Value>,
            #[serde(skip_serializing_if = "Option::is_none")]
            hint: Option<&'a str>,
        }
        let body = crate::api::to_json(&Body {
            code: self.code,
            message: self.message.get(lang),
            details: self.details.as_ref(),
            hint: self.hint.as_ref().map(|hint| hint.get(lang)),
        });
        format!(r#"{{"schemaVersion":{SCHEMA_VERSION},"error":{body}}}"#)
    }
}

impl std::ops::Deref for Error {
    type Target = ErrorFields;

    fn deref(&self) -> &ErrorFields {
        &self.0
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.code, self.message.en)
    }
}

impl std::error::Error for Error {}
