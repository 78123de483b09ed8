//! Stores that sync through a real bare repository, and files that are not as Relay writes them.

use age::x25519;

use super::file::{self, Entry, Flaw};
use crate::fuzz;
use crate::store::tests::Desk;
use crate::store::{Merged, Route};
use crate::transfer::{PathMap, Placer, checks};

/// The key of `fixtures/formats/sync-1.age`, which protects nothing else.
fn fixture_key() -> x25519::Identity {
    let key = include_str!("../../../fixtures/formats/sync-1.key");
    key.trim().parse().unwrap()
}

const FORMAT_1: &[u8] = include_bytes!("../../../fixtures/formats/sync-1.age");

fn merge_all(desk: &Desk, entries: Vec<Entry>) -> Vec<Merged> {
    let (store, map, source) = (
        desk.store(),
        PathMap::default(),
        Route::Sync { round: None },
    );
    let replicas = entries.into_iter().filter_map(|entry| match entry {
        Entry::Session(mut replica) => {
            checks::mask(&mut replica);
            Some(*replica)
        }
        Entry::Deleted(_) | Entry::Item(_) => None,
    });
    let arrivals = Placer::new(&store, &map, source).place_all(replicas.collect());
    let mut merged = Vec::new();
    let written = store.write_in_slices(arrivals.unwrap(), |writer, arrival| {
        arrival.merge(writer, source).map(|it| merged.push(it))
    });
    written.map(|()| merged).unwrap()
}

#[test]
fn format_1_opens_whole() {
    let entries = file::open(FORMAT_1, &fixture_key()).unwrap();
    assert!(matches!(entries[0], Entry::Deleted(_)));
    let desk = Desk::new();
    assert_eq!(merge_all(&desk, entries), [Merged::Added; 2]);
    let second = desk.session("second");
    assert_eq!(second.machine.as_deref(), Some("desk"));
    assert_eq!(desk.parent_of("second").as_deref(), Some("first"));
    let left = desk.store().read(|view| view.left_behind(&second.id));
    assert_eq!(left.unwrap().unwrap().paths, ["login.js"]);
}

#[test]
fn format_2_opens_whole_with_its_code() {
    let key = include_str!("../../../fixtures/formats/sync-2.key")
        .trim()
        .parse()
        .unwrap();
    let entries = file::open(include_bytes!("../../../fixtures/formats/sync-2.age"), &key).unwrap();
    let items = entries
        .iter()
        .filter(|entry| matches!(entry, Entry::Item(_)));
    assert_eq!(items.count(), 2);
    let desk = Desk::new();
    assert_eq!(merge_all(&desk, entries), [Merged::Added; 2]);
    assert_eq!(desk.parent_of("second").as_deref(), Some("first"));
    let code = age::decrypt(&key, include_bytes!("../../../fixtures/formats/code-1.age")).unwrap();
    let snapshot = crate::code::Snapshot::read(&code).unwrap();
    let paths = Vec::from_iter(snapshot.changes.iter().map(|change| &*change.path));
    assert_eq!(
        (paths, snapshot.commits),
        (vec!["login.js", "새파일.js"], 1)
    );
    let left = desk
        .store()
        .read(|view| view.left_behind(&desk.session("second").id));
    assert_eq!(left.unwrap().unwrap().code.unwrap().id, snapshot.id());
}

#[test]
fn each_kind_of_bad_file_is_told_apart() {
    let key = fixture_key();
    let flaw = |sealed: &[u8]| file::open(sealed, &key).unwrap_err();
    let header = b"{\"format\":1}\n";
    assert_eq!(
        flaw(&file::seal(header, &super::setup::new_key())),
        Flaw::WrongKey
    );
    assert_eq!(
        flaw(&file::seal(b"{\"format\":3}\nanything", &key)),
        Flaw::Newer(3)
    );
    let bomb = [&header[..], &vec![b'\n'; file::MAX_BYTES as usize]].concat();
    assert_eq!(flaw(&file::seal(&bomb, &key)), Flaw::TooLarge);
    let no_session = file::seal(b"{\"format\":1}\n{\"session\":{}}", &key);
    for damaged in [&FORMAT_1[..FORMAT_1.len() - 1], b"", b"plain", &no_session] {
        assert!(matches!(flaw(damaged), Flaw::Damaged(_)));
    }
}

#[test]
fn fuzz_fetched_files() {
    let (key, desk) = (fixture_key(), Desk::new());
    fuzz::run(&[FORMAT_1], |sealed| {
        assert_eq!(file::open(sealed, &key).is_ok(), sealed == FORMAT_1);
    });
    let packed = age::decrypt(&key, FORMAT_1).unwrap();
    let lines = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    let (header, lines) = lines.split_once('\n').unwrap();
    let seeds: Vec<String> = lines
        .lines()
        .map(|line| format!("{header}\n{line}"))
        .collect();
    fuzz::run(&seeds, |lines| {
        let sealed = file::seal(lines, &key);
        if let Ok(entries) = file::open(&sealed, &key) {
            merge_all(&desk, entries);
            let again = merge_all(&desk, file::open(&sealed, &key).unwrap());
            assert!(again.iter().all(|merged| *merged == Merged::Unchanged));
            desk.ids();
        }
    });
}

/// Windows' tests run where there is no git.
#[cfg(unix)]
mod through_git;
