//! The two things that Relay needs from a repository's own `config`.

use std::path::Path;

use super::first_bytes;

const MAX_BYTES: u64 = 256 << 10;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Config {
    /// `core.worktree`.
    pub worktree: Option<String>,
    /// The URLs of the remotes, those of `origin` first.
    pub remotes: Vec<String>,
}

impl Config {
    pub fn of(git_folder: &Path) -> Self {
        let bytes = first_bytes(&git_folder.join("config"), MAX_BYTES).unwrap_or_default();
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)
    }

    pub fn parse(text: &str) -> Self {
        let (mut worktree, mut remotes) = (None, Vec::new());
        let (mut section, mut name) = (String::new(), "");
        for line in text.lines() {
            let mut line = line.trim();
            if let Some((header, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
                let (kind, rest_of_header) = header.split_once([' ', '.']).unwrap_or((header, ""));
                (section, name) = (kind.to_lowercase(), rest_of_header.trim_matches(['"', ' ']));
                line = rest;
            }
            let Some((key, written)) = line.split_once('=') else {
                continue;
            };
            match (section.as_str(), key.trim().to_lowercase().as_str()) {
                ("core", "worktree") => worktree = Some(value(written)),
                ("remote", "url") => remotes.push((name != "origin", value(written))),
                _ => {}
            }
        }
        remotes.sort_by_key(|(is_other, _)| *is_other);
        let remotes = remotes.into_iter().map(|(_, url)| url).collect();
        Self { worktree, remotes }
    }
}

fn value(written: &str) -> String {
    let (mut value, mut is_quoted) = (String::new(), false);
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '\\' => value.extend(characters.next()),
            '#' | ';' if !is_quoted => break,
            other => value.push(other),
        }
    }
    value.trim().to_owned()
}
