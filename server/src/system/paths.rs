//! Folder paths as the store keeps them: absolute, with forward slashes, folded as text.

use std::path::Path;

use app::{Error, Result, text};

use crate::text::input;

/// Folds an absolute path of the running platform. Symlinks and letter case are left alone.
pub fn normalize(path: &str) -> Option<String> {
    if cfg!(windows) {
        fold_windows(path)
    } else {
        fold_posix(path)
    }
}

/// Folds an absolute path of any platform, since a store may hold sessions from another.
pub fn normalize_any(path: &str) -> Option<String> {
    normalize(path)
        .or_else(|| fold_windows(path))
        .or_else(|| fold_posix(path))
}

pub fn from_native(path: &Path) -> Option<String> {
    normalize(dunce::simplified(path).to_str()?)
}

/// The path with symlinks and letter case resolved, or as it is if it does not exist.
pub fn real(path: &str) -> String {
    let resolved = dunce::canonicalize(path)
        .ok()
        .filter(|_| Path::new(path).is_absolute());
    resolved
        .and_then(|real| from_native(&real))
        .unwrap_or_else(|| path.to_owned())
}

fn fold_posix(path: &str) -> Option<String> {
    Some(fold("/", path.strip_prefix('/')?))
}

fn fold_windows(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let path = path
        .strip_prefix("//?/")
        .filter(|rest| has_drive(rest))
        .unwrap_or(&path);
    if has_drive(path) {
        return Some(fold(&path[..3], &path[3..]));
    }
    let mut parts = path.strip_prefix("//")?.splitn(3, '/');
    let server = parts.next().filter(|name| !name.is_empty())?;
    let share = parts.next().filter(|name| !name.is_empty())?;
    Some(fold(
        &format!("//{server}/{share}/"),
        parts.next().unwrap_or(""),
    ))
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

fn fold(root: &str, rest: &str) -> String {
    let mut parts = Vec::new();
    for part in rest.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    format!("{root}{}", parts.join("/"))
}

/// `path` itself if it is absolute, else taken from `base`.
pub fn resolve(base: &str, path: &str) -> String {
    normalize_any(path)
        .or_else(|| normalize_any(&format!("{base}/{path}")))
        .unwrap_or_else(|| path.to_owned())
}

/// The part of `path` below `folder`; empty for the folder itself. Both are normalised.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let folder = folder.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(folder.len())?;
    let same = start == folder || (has_drive(path) && start.eq_ignore_ascii_case(folder));
    if !same {
        return None;
    }
    if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

/// A folder given to a filter. It need not exist.
pub fn filter(name: &str, value: &str) -> Result<String> {
    normalize_any(&input::line(name, value, input::MAX_PATH)?)
        .ok_or_else(|| not_absolute(name, value))
}

/// The same, or the name of a project that only another machine has: `laptop-1a2b:/work/shop`.
pub fn project_filter(name: &str, value: &str) -> Result<String> {
    filter(name, value).or_else(|error| match value.split_once(':') {
        Some((_, path)) if filter(name, path).is_ok() => input::line(name, value, input::MAX_PATH),
        _ => Err(error),
    })
}

/// A folder given to a write.
pub fn existing_folder(name: &str, value: &str) -> Result<String> {
    let path = normalize(&input::line(name, value, input::MAX_PATH)?)
        .ok_or_else(|| not_absolute(name, value))?;
    if Path::new(&path).is_dir() {
        return Ok(path);
    }
    Err(Error::invalid(text!(
        "{name}: there is no folder at {path}",
        "{name}: {path} 폴더가 없습니다"
    )))
}

pub fn not_absolute(name: &str, value: &str) -> Error {
    Error::invalid(text!(
        "{name} must be an absolute path, not \"{value}\"",
        "{name}에는 절대 경로가 필요합니다: \"{value}\""
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn folds_windows_paths() {
        for (path, folded) in [
            (r"C:\a\b\", Some("C:/a/b")),
            (r"c:\", Some("c:/")),
            (r"C:\a\..\..\민아\.\b", Some("C:/민아/b")),
            (r"\\srv\share\x", Some("//srv/share/x")),
            (r"\\srv\share\..\x", Some("//srv/share/x")),
            (r"\\?\D:\long", Some("D:/long")),
            ("C:relative", None),
            ("민아", None),
        ] {
            assert_eq!(fold_windows(path).as_deref(), folded, "{path}");
        }
    }

    #[test]
    fn a_backslash_is_part_of_a_posix_name() {
        assert_eq!(fold_posix(r"/a\b//x/../c/").as_deref(), Some(r"/a\b/c"));
        assert_eq!(fold_posix("/..").as_deref(), Some("/"));
        assert_eq!(fold_posix("a/b"), None);
    }

    #[test]
    fn a_shared_prefix_is_not_a_subfolder() {
        assert_eq!(below("/code/shop", "/code/shop/src/a.js"), Some("src/a.js"));
        assert_eq!(below("/code/shop", "/code/shop"), Some(""));
        assert_eq!(below("/code/shop", "/code/shop-old/a.js"), None);
        assert_eq!(below("/", "/a"), Some("a"));
        assert_eq!(below("c:/Work", "C:/work/a"), Some("a"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn folding_is_final_and_leaves_no_dots(root in r"/|C:\\|\\\\srv\\share\\", rest in r"([a한 ]{1,2}|\.|\.\.|/|\\){0,12}") {
            let folded = normalize_any(&format!("{root}{rest}")).unwrap();
            let fold_again = if root == "/" { fold_posix } else { fold_windows };
            prop_assert_eq!(fold_again(&folded), Some(folded.clone()));
            prop_assert!(folded.split('/').all(|part| part != "." && part != ".."));
        }
    }
}
