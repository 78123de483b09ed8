//! Merges an export into the store. Nothing is written until every line has passed. The merge then
//! goes in short transactions, and since a repeat changes nothing, repeating it finishes one that was
//! interrupted.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

use app::api::to_json;
use app::{Error, Result, text};
use serde::Serialize;

use super::{Arrival, BATCH_BYTES, PathMap, Placer, reading};
use crate::Store;
use crate::store::{Merged, Replica, Route};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// In a folder that config `ignore` lists.
    pub ignored: usize,
    /// Always 0. The JSON never loses a field.
    pub expiring: usize,
    /// Rules, drops and forgettings that were news.
    pub project_items: usize,
}

/// An export whose lines have all passed. They wait, masked, in a temporary file that has no name.
pub struct Checked {
    file: File,
    sessions: usize,
    items: Vec<crate::store::ProjectItem>,
}

impl Checked {
    /// `name` is the file to blame.
    pub fn read(name: &str, source: impl Read) -> Result<Self> {
        let mut file = BufWriter::new(tempfile::tempfile().map_err(no_room)?);
        let (mut sessions, mut items) = (0, Vec::new());
        reading::read(name, source, |line| {
            match line {
                super::Parsed::Item(item) => items.push(*item),
                super::Parsed::Session(replica) => {
                    sessions += 1;
                    writeln!(file, "{}", to_json(&replica)).map_err(no_room)?;
                }
            }
            Ok(())
        })?;
        let mut file = file.into_inner().map_err(|it| no_room(it.into_error()))?;
        file.rewind().map_err(no_room)?;
        Ok(Self {
            file,
            sessions,
            items,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.sessions == 0 && self.items.is_empty()
    }

    pub fn sessions(&self) -> usize {
        self.sessions
    }

    /// Tells `progress` how many more lines are done.
    pub fn import(self, store: &Store, map: &PathMap, progress: impl Fn(usize)) -> Result<Tally> {
        let mut lines = BufReader::new(self.file).lines();
        let mut next_batch = || -> io::Result<Vec<Replica>> {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BATCH_BYTES
                && let Some(line) = lines.next().transpose()?
            {
                bytes += line.len();
                batch.push(serde_json::from_str(&line)?);
            }
            progress(batch.len());
            Ok(batch)
        };
        let mut placer = Placer::new(store, map, Route::Import);
        let project_items = super::items::merge(store, &mut placer, self.items, Route::Import)?;
        let tally = merge_all(store, placer, || next_batch().map_err(no_room))?;
        Ok(Tally {
            project_items,
            ..tally
        })
    }
}

fn no_room(cause: io::Error) -> Error {
    Error::file(&std::env::temp_dir(), cause).with_hint(text!(
        "An import needs room for a copy of its file in that folder.",
        "가져오려면 이 폴더에 파일 사본을 둘 공간이 필요합니다."
    ))
}

/// An empty batch is the end.
fn merge_all(
    store: &Store,
    mut placer: Placer<'_>,
    mut next_batch: impl FnMut() -> Result<Vec<Replica>>,
) -> Result<Tally> {
    let mut tally = Tally::default();
    let mut merge = || -> Result<()> {
        let mut batch = next_batch()?;
        if batch.is_empty() {
            return Ok(());
        }
        while !batch.is_empty() {
            let total = batch.len();
            let arrivals = placer.place_all(batch)?;
            tally.ignored += total - arrivals.len();
            merge_batch(store, arrivals, &mut tally)?;
            batch = next_batch()?;
        }
        store.link_orphans(Route::Import)?;
        store.index_all()?;
        store.release_retention()
    };
    merge().map_err(|error| match tally.added + tally.updated {
        0 => error,
        _ => error.with_hint(text!(
            "Part of the file is imported. Run the command again to finish.",
            "파일의 일부만 가져왔습니다. 명령을 다시 실행하면 나머지를 가져옵니다."
        )),
    })?;
    Ok(tally)
}

fn merge_batch(store: &Store, arrivals: Vec<Arrival>, tally: &mut Tally) -> Result<()> {
    store.write_in_slices(
        arrivals.into_iter().enumerate(),
        |writer, (index, arrival)| {
            if index == 0 {
                writer.hold_retention()?;
            }
            let identity = arrival.replica.identity();
            *match arrival.merge(writer, Route::Import)? {
                Merged::Added => &mut tally.added,
                Merged::Updated => &mut tally.updated,
                Merged::Unchanged => &mut tally.unchanged,
            } += 1;
            writer.note_arrival(Some(&identity))
        },
    )
}
