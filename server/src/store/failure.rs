//! Explains SQLite and file failures, with what to do about each.

use app::{AGENTS, Agent, Error, ErrorCode, Result, Shell, Text, text};
use rusqlite::ErrorCode as Sqlite;

use crate::DataDir;

enum Trouble {
    Busy,
    Refused,
    Full,
    Damaged,
    Other,
}

pub(crate) struct Cause(Trouble, String);

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        let kind = match error.sqlite_error_code() {
            Some(Sqlite::DatabaseBusy | Sqlite::DatabaseLocked) => Trouble::Busy,
            Some(Sqlite::CannotOpen | Sqlite::ReadOnly | Sqlite::PermissionDenied) => {
                Trouble::Refused
            }
            Some(Sqlite::DiskFull) => Trouble::Full,
            Some(Sqlite::NotADatabase | Sqlite::DatabaseCorrupt) => Trouble::Damaged,
            _ => Trouble::Other,
        };
        Self(kind, error.to_string())
    }
}

impl From<std::io::Error> for Cause {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let kind = match error.kind() {
            PermissionDenied | ReadOnlyFilesystem => Trouble::Refused,
            StorageFull | QuotaExceeded => Trouble::Full,
            _ => Trouble::Other,
        };
        Self(kind, error.to_string())
    }
}

pub(crate) trait OrStorageError<T> {
    fn or_read_error(self, dir: &DataDir) -> Result<T>;
    fn or_write_error(self, dir: &DataDir) -> Result<T>;
}

impl<T, E: Into<Cause>> OrStorageError<T> for std::result::Result<T, E> {
    fn or_read_error(self, dir: &DataDir) -> Result<T> {
        self.map_err(|error| explain(error.into(), dir, text!("read", "읽을")))
    }

    fn or_write_error(self, dir: &DataDir) -> Result<T> {
        self.map_err(|error| explain(error.into(), dir, text!("write to", "기록할")))
    }
}

fn explain(Cause(kind, cause): Cause, dir: &DataDir, action: Text) -> Error {
    let database = dir.database();
    let (path, Text { en, ko }) = (database.display(), action);
    let message = text!(
        "Cannot {en} {path}: {cause}",
        "{path}을(를) {ko} 수 없습니다: {cause}"
    );
    let code = if matches!(kind, Trouble::Busy) {
        ErrorCode::DbBusy
    } else {
        ErrorCode::StorageError
    };
    let hint = match kind {
        Trouble::Busy => text!(
            "Another process is holding the store's lock. Nothing was changed; run the command again.",
            "다른 프로세스가 저장소를 잠그고 있습니다. 바뀐 것은 없으니 명령을 다시 실행하세요."
        ),
        Trouble::Refused => sandbox_hint(dir),
        Trouble::Full => text!(
            "The disk is full. Nothing was lost; free some space and run the command again.",
            "디스크가 가득 찼습니다. 잃은 것은 없으니 공간을 확보한 뒤 명령을 다시 실행하세요."
        ),
        Trouble::Damaged => {
            let quoted = Shell::NATIVE.quote(&database.to_string_lossy());
            text!(
                "The file is damaged, and Relay has left it as it is. To go back to a backup: relay restore FILE. Or move it away to start afresh. To salvage rows, try: sqlite3 {quoted} .recover",
                "파일이 손상되어 그대로 두었습니다. 백업으로 되돌리려면: relay restore FILE. 또는 파일을 다른 곳으로 옮기고 새로 시작하세요. 기록을 건지려면: sqlite3 {quoted} .recover"
            )
        }
        Trouble::Other => text!(
            "Check that the disk has free space, then try: relay doctor",
            "디스크에 여유 공간이 있는지 확인한 뒤 실행해 보세요: relay doctor"
        ),
    };
    Error::new(code, message).with_hint(hint)
}

fn sandbox_hint(dir: &DataDir) -> Text {
    let folder = app::api::to_json(&dir.normalized());
    let line = |agent: &Agent| {
        let setting = agent.sandbox_setting?.replace("{}", &folder);
        Some(format!("\n  {}, {setting}", agent.name))
    };
    let settings: String = AGENTS.iter().filter_map(line).collect();
    text!(
        "The folder or file is read-only here. Inside an agent's sandbox, use Relay's MCP tools, or ask the user to approve one of these settings:{settings}",
        "여기서는 폴더나 파일이 읽기 전용입니다. 에이전트의 샌드박스 안이라면 Relay의 MCP 도구를 쓰거나, 사용자에게 다음 설정 중 하나를 승인받으세요:{settings}"
    )
}
