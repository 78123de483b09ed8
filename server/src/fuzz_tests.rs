//! Whatever bytes the readers are given, they do not panic and the store stays readable.

use std::path::{Path, PathBuf};

use app::api::{Paging, to_json};
use app::{AGENTS, Lang};

use crate::capture::transcript;
use crate::session::clues::MAX_CLUE_BYTES;
use crate::store::Filter;
use crate::transfer::{self, PathMap};
use crate::{Config, DataDir, Store, fuzz, handoff, hook, work};

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fixtures")
        .join(path)
}

fn store_in(folder: &tempfile::TempDir) -> Store {
    Store::new(
        DataDir::new("test", folder.path().to_str().unwrap()).unwrap(),
        Config::default(),
    )
}

fn assert_readable(store: &Store) {
    let checked = store.read(|view| {
        for session in work::list(view, &Filter::default(), Paging::first(2))?.items {
            let document =
                handoff::handoff(view, &session, &handoff::Options::new(Lang::Ko))?.markdown;
            assert!(
                document.len() <= 6000 && document.matches("</relay-handoff>").count() == 1,
                "{document}"
            );
        }
        Ok(())
    });
    checked.unwrap();
}

#[test]
fn fuzz_payloads() {
    let files = walkdir::WalkDir::new(fixture("hooks"))
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let seeds: Vec<Vec<u8>> = files
        .filter_map(|file| std::fs::read(file.path()).ok())
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let store = store_in(&folder);
    let mut agents = AGENTS.iter().cycle();
    fuzz::run(&seeds, |bytes| {
        let call = hook::Invocation {
            cwd: Some(store.dir().normalized().to_owned()),
            ..hook::Invocation::new(agents.next().unwrap().kind, Lang::En)
        };
        if let Ok(reply) = crate::capture::payload::read(bytes)
            .and_then(|payload| hook::run(&store, &call, &payload))
        {
            assert!(reply.is_object());
            assert_readable(&store);
        }
    });
    assert_eq!(crate::capture::log::entries(store.dir()), []);
}

#[test]
fn fuzz_transcripts() {
    let seeds: Vec<Vec<u8>> = transcript::tests::samples()
        .map(|(_, bytes)| bytes)
        .collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fuzz::run(&seeds, |bytes| {
        std::fs::write(&file, bytes).unwrap();
        for agent in &AGENTS {
            let (facts, next) = transcript::tests::read_from(agent.kind, file.path(), 0);
            let clues = transcript::tests::record(facts).clues();
            assert!(next <= bytes.len() as u64 && to_json(&clues).len() <= MAX_CLUE_BYTES);
        }
    });
}

#[test]
fn fuzz_imports() {
    let export = std::fs::read_to_string(fixture("formats/export-1.jsonl")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let store = store_in(&folder);
    fuzz::run(&export.lines().collect::<Vec<_>>(), |bytes| {
        let import = || {
            transfer::Checked::read("input", bytes)
                .map(|lines| lines.import(&store, &PathMap::default(), |_| ()).unwrap())
        };
        if import().is_ok() {
            let again = import().unwrap();
            assert_eq!((again.added, again.updated), (0, 0));
            assert_readable(&store);
        }
    });
}
