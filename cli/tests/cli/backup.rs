//! `backup` and `restore`, and what becomes of the store that a restore replaces.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::support::{Sandbox, fixture, write_file};

const FILE: &str = "백업 #1?.db";

/// Windows allows no question mark in a name.
fn name() -> String {
    FILE.replace('?', if cfg!(windows) { "" } else { "?" })
}

/// Sessions `one` and `two` are in its backup, and `later` is not.
fn backed_up() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.record("one", "Rounded the totals");
    sandbox.record("two", "Renamed the coupons");
    assert_eq!(sandbox.json(&["backup", &name()])["sessions"], 2);
    sandbox.record("later", "Translated the receipts");
    sandbox
}

fn sorted_ids(sandbox: &Sandbox) -> Vec<String> {
    let mut ids = sandbox.ids(&["list", "--limit", "100"]);
    ids.sort();
    ids
}

/// Returns the path of the copy that it kept.
#[track_caller]
fn restore(sandbox: &Sandbox, file: &str) -> String {
    let body = sandbox.json(&["restore", file, "--yes"]);
    body["kept"].as_str().unwrap_or_default().to_owned()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn empty_wal(sandbox: &Sandbox) {
    let checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)";
    sandbox.database().execute_batch(checkpoint).unwrap();
}

#[test]
fn a_backup_is_one_private_file_and_a_restore_can_be_undone() {
    let sandbox = backed_up();
    let file = sandbox.project.join(name());
    let kept = restore(&sandbox, &name());
    assert_eq!(sorted_ids(&sandbox), ["one", "two"]);
    assert_eq!(files_in(&sandbox.project), std::slice::from_ref(&file));
    #[cfg(unix)]
    for path in [file.as_path(), kept.as_ref()] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    // A second restore must not cost the copy that the first one kept.
    restore(&sandbox, &name());
    restore(&sandbox, &kept);
    assert_eq!(sorted_ids(&sandbox), ["later", "one", "two"]);
    assert_eq!(sandbox.ids(&["search", "receipts"]), ["later"]);
}

#[test]
fn restore_needs_a_yes_only_where_there_is_a_store() {
    let (sandbox, fresh) = (backed_up(), Sandbox::new());
    let file = sandbox.project.join(name());
    let arguments = ["restore", file.to_str().unwrap()];
    sandbox.run_json(&arguments).error(2, "INVALID_ARGUMENT");
    assert_eq!(sorted_ids(&sandbox), ["later", "one", "two"]);
    assert_eq!(fresh.json(&arguments)["kept"], json!(null));
    assert_eq!(sorted_ids(&fresh), ["one", "two"]);
    assert!(!sandbox.data.join("replaced").exists() && !fresh.data.join("replaced").exists());
}

#[test]
fn backup_writes_over_an_earlier_backup_and_nothing_else() {
    let sandbox = backed_up();
    assert_eq!(sandbox.json(&["backup", &name()])["sessions"], 3);
    write_file(&sandbox.project.join("notes.txt"), "mine");
    let other = rusqlite::Connection::open(sandbox.project.join("shop.db")).unwrap();
    other.execute_batch("CREATE TABLE orders (id)").unwrap();
    for path in [
        sandbox.project.join("notes.txt"),
        sandbox.project.join("shop.db"),
        sandbox.project.clone(),
        sandbox.data.join("relay.db"),
        sandbox.data.join("relay.db-journal"),
    ] {
        let before = std::fs::read(&path).ok();
        let run = sandbox.run_json(&["backup", path.to_str().unwrap()]);
        run.error(2, "INVALID_ARGUMENT");
        assert_eq!(std::fs::read(&path).ok(), before);
    }
    sandbox
        .run_json(&["backup", "no/folder.db"])
        .error(5, "STORAGE_ERROR");
    Sandbox::new()
        .run_json(&["backup", "a.db"])
        .error(1, "NOT_FOUND");
}

#[test]
fn restore_refuses_what_is_not_a_sound_backup() {
    let sandbox = backed_up();
    let good = std::fs::read(sandbox.project.join(name())).unwrap();
    let mut scribbled = good.clone();
    scribbled[8192..16384].fill(0xA5);
    let changed = |sql: &str| {
        let path = sandbox.root.join("changed.db");
        write_file(&path, &good);
        rusqlite::Connection::open(&path)
            .unwrap()
            .execute_batch(sql)
            .unwrap();
        std::fs::read(path).unwrap()
    };
    let invalid = (2, "INVALID_ARGUMENT");
    for (bytes, (status, code), reason) in [
        (Vec::new(), invalid, "not a backup"),
        (
            sandbox.run(&["export"]).stdout.into(),
            invalid,
            "relay import",
        ),
        (good[..good.len() / 2].to_vec(), invalid, "damaged"),
        (good[..good.len() - 100].to_vec(), invalid, "damaged"),
        (scribbled, invalid, "damaged"),
        (
            changed("ALTER TABLE sessions RENAME TO visits"),
            invalid,
            "not a backup",
        ),
        (
            changed("PRAGMA user_version = 99"),
            (5, "SCHEMA_MISMATCH"),
            "bad.db was written by a newer",
        ),
    ] {
        write_file(&sandbox.project.join("bad.db"), bytes);
        let error = sandbox
            .run_json(&["restore", "bad.db", "--yes"])
            .error(status, code);
        assert!(error.to_string().contains(reason), "{error}");
    }
    for path in [
        sandbox.data.join("relay.db"),
        sandbox.root.join("absent.db"),
        sandbox.root.clone(),
    ] {
        let run = sandbox.run_json(&["restore", path.to_str().unwrap(), "--yes"]);
        run.error(2, "INVALID_ARGUMENT");
    }
    assert_eq!(sorted_ids(&sandbox), ["later", "one", "two"]);
    assert!(!sandbox.data.join("replaced").exists());
}

#[test]
fn restore_takes_a_copied_folder_another_page_size_and_an_old_store() {
    let (sandbox, other) = (backed_up(), Sandbox::new());
    restore(&other, sandbox.data.join("relay.db").to_str().unwrap());
    assert_eq!(sorted_ids(&other), ["later", "one", "two"]);

    let file = rusqlite::Connection::open(sandbox.project.join(name())).unwrap();
    file.execute_batch("PRAGMA page_size = 1024; VACUUM")
        .unwrap();
    restore(&sandbox, &name());
    assert_eq!(sorted_ids(&sandbox), ["one", "two"]);

    write_file(
        &other.project.join("old.db"),
        std::fs::read(fixture("ts-relay/relay.db")).unwrap(),
    );
    other.configure(json!({ "retentionDays": 1 }));
    let body = other.json(&["restore", "old.db", "--yes"]);
    assert_eq!(body["sessions"], sorted_ids(&other).len());
}

#[test]
fn a_damaged_store_is_no_backup_and_can_be_restored_over() {
    let damages: [fn(&mut Vec<u8>); 5] = [
        |bytes| bytes[..100].fill(0xA5),
        |bytes| bytes[100..4096].fill(0xA5),
        |bytes| bytes[8192..16384].fill(0xA5),
        |bytes| bytes.truncate(8192),
        |bytes| bytes.truncate(1),
    ];
    for damage in damages {
        let sandbox = backed_up();
        empty_wal(&sandbox);
        let mut bytes = std::fs::read(sandbox.data.join("relay.db")).unwrap();
        damage(&mut bytes);
        write_file(&sandbox.data.join("relay.db"), &bytes);
        let error = sandbox
            .run_json(&["backup", &name()])
            .error(5, "STORAGE_ERROR");
        assert!(
            error["hint"].as_str().unwrap().contains("relay restore"),
            "{error}"
        );

        let kept = PathBuf::from(restore(&sandbox, &name()));
        assert_eq!(sorted_ids(&sandbox), ["one", "two"]);
        assert_eq!(std::fs::read(&kept).unwrap().get(100..), bytes.get(100..));
        assert_eq!(sandbox.json(&["delete", "one"])["wiped"], true);
        assert!(!kept.exists() && !sandbox.data_holds("Rounded"));
    }
}

#[test]
fn delete_and_purge_cover_the_kept_copy() {
    let sandbox = backed_up();
    let kept = restore(&sandbox, &name());
    // The second is in the copy alone.
    for (id, text) in [("one", "Rounded"), ("later", "Translated")] {
        assert!(sandbox.data_holds(text));
        assert_eq!(sandbox.json(&["delete", id])["wiped"], true);
        assert!(!sandbox.data_holds(text) && !sandbox.data_holds(&text.to_lowercase()));
    }
    sandbox
        .run_json(&["delete", "later"])
        .error(3, "SESSION_NOT_FOUND");
    restore(&sandbox, &kept);
    assert_eq!(sorted_ids(&sandbox), ["two"]);
    sandbox.json(&["uninstall", "--purge", "--yes"]);
    assert!(!sandbox.data.exists());
}

#[test]
fn nothing_that_is_written_meanwhile_is_lost() {
    let sandbox = &backed_up();
    let done = AtomicBool::new(false);
    let write = || {
        let mut ids = Vec::new();
        while !done.load(Ordering::Relaxed) {
            ids.push(format!("busy-{}", ids.len()));
            sandbox.prompt("claude", &ids[ids.len() - 1], "Round the cart total");
        }
        ids
    };
    let (written, copies) = std::thread::scope(|scope| {
        let writer = scope.spawn(write);
        let copies = scope.spawn(|| {
            [(); 4].map(|()| {
                sandbox.json(&["backup", "busy.db"]);
                PathBuf::from(restore(sandbox, "busy.db"))
            })
        });
        let copies = copies.join();
        done.store(true, Ordering::Relaxed);
        (writer.join().unwrap(), copies.unwrap())
    });
    // An event that lost the lock waits for the next write.
    sandbox.record("last", "Finished");
    let holds = |database: &PathBuf, id: &str| {
        let sql = "SELECT count(*) FROM sessions WHERE provider_session_id = ?";
        let database = rusqlite::Connection::open(database).unwrap();
        database.query_row(sql, [id], |row| row.get(0)) == Ok(1)
    };
    let databases = [&copies[..], &[sandbox.data.join("relay.db")]].concat();
    assert!(!written.is_empty());
    for id in written {
        assert!(
            databases.iter().any(|database| holds(database, &id)),
            "{id}"
        );
    }
}
