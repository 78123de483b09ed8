//! Reading and replacing a file that belongs to another program.

use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use app::{Text, text};
use server::system::draft::Draft;

use super::Edit;

/// An agent may keep its history in the file that lists its MCP servers.
const MAX_BYTES: u64 = 64 << 20;
const MAX_LINKS: usize = 40;

fn failure(cause: std::io::Error) -> Text {
    text!("{cause}", "{cause}")
}

/// None if there is no such file. A BOM is still in the text.
pub fn read(path: &Path) -> Edit<Option<String>> {
    let metadata = match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other.map_err(failure)?,
    };
    if !metadata.is_file() {
        return Err(text!("it is not a regular file", "일반 파일이 아닙니다"));
    }
    if metadata.len() > MAX_BYTES {
        return Err(text!("it is larger than 64 MB", "64 MB보다 큽니다"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|mut file| file.read_to_end(&mut bytes))
        .map_err(failure)?;
    String::from_utf8(bytes).map(Some).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|byte| *byte == b'\n').count();
        text!(
            "line {line} is not UTF-8; save the file as UTF-8",
            "{line}번째 줄이 UTF-8이 아닙니다. 파일을 UTF-8로 저장하세요"
        )
    })
}

/// Runs `edit` on the text without its BOM, which neither parser takes.
pub fn behind_bom(text: &str, edit: impl FnOnce(&str) -> Edit<String>) -> Edit<String> {
    let body = text.trim_start_matches('\u{feff}');
    Ok(format!(
        "{}{}",
        &text[..text.len() - body.len()],
        edit(body)?
    ))
}

/// The file that a chain of symlinks ends at, even one that does not exist yet.
pub fn target(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match std::fs::read_link(&path) {
            Ok(next) => path = path.parent().unwrap_or(&path).join(next),
            Err(_) => break,
        }
    }
    path
}

/// A rename would get past the flag that the user set to keep the file as it is.
pub fn check_writable(path: &Path) -> Edit<()> {
    match std::fs::metadata(path) {
        Ok(file) if file.permissions().readonly() => {
            Err(text!("it is read-only", "읽기 전용입니다"))
        }
        _ => Ok(()),
    }
}

/// Replaces the file in one step, unless it no longer holds `expected`: its agent may be running.
pub fn replace(path: &Path, expected: Option<&str>, text: &str) -> Edit<()> {
    let path = target(path);
    std::fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(failure)?;
    // A new file stays private, as a draft is: agents go on to keep credentials in some of these.
    let draft = Draft::of(&path).map_err(failure)?;
    let mut file = draft.file();
    #[cfg(unix)]
    if let Ok(old) = std::fs::metadata(&path) {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root needs to.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()));
        file.set_permissions(old.permissions()).map_err(failure)?;
    }
    file.write_all(text.as_bytes()).map_err(failure)?;
    file.sync_all().map_err(failure)?;
    if read(&path)?.as_deref() != expected {
        return Err(text!(
            "another program changed it just now; run the command again",
            "방금 다른 프로그램이 이 파일을 바꿨습니다. 명령을 다시 실행하세요"
        ));
    }
    draft.commit().map_err(failure)
}

/// Removes what a killed installer left of its work on this file.
pub fn remove_drafts(path: &Path) {
    Draft::remove_all(&target(path));
}

pub fn remove(path: &Path) -> Edit<()> {
    std::fs::remove_file(target(path)).map_err(failure)
}
