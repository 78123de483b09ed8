//! Folds a transcript into its session, a part at a time. The session's story is loaded.

use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use app::Timestamp;
use chrono::{DateTime, Utc};

use super::Transcript;
use crate::agents::transcripts::Extent;
use crate::facts::reading::{Finding, Found, Reading};
use crate::session::{Bookmark, Checks, Record, Source};

/// What one step reads, so that its findings take little memory.
const STEP_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub struct Read {
    pub has_reached_end: bool,
    /// When the first and the last of what was read happened.
    pub span: Option<(DateTime<Utc>, DateTime<Utc>)>,
}

pub fn bookmark(record: &mut Record) -> &mut Bookmark {
    record.progress.transcript.get_or_insert_default()
}

/// The session's transcript is at `path` from now on.
pub fn switch_to(record: &mut Record, path: &str) {
    let old = Transcript::of(record);
    let was_at = std::mem::replace(&mut bookmark(record).path, path.to_owned());
    record.work.transcript_path = Some(path.to_owned());
    let name = |path: &str| {
        Some(
            Path::new(path.trim_end_matches(".zst"))
                .file_name()?
                .to_owned(),
        )
    };
    // It has only been moved or compressed.
    if was_at == path || (old.is_none() && name(&was_at) == name(path)) {
        return;
    }
    let both = Transcript::of(record).zip(old);
    let Some((shared @ 1.., old)) = both.map(|(new, old)| (new.shared_with(&old), old)) else {
        return start_over(record);
    };
    // A rewind that starts a new file. What is unread of the old one may confirm what hooks said.
    advance(record, &old, STEP_BYTES, None);
    record.story.take_back(&(shared..u64::MAX));
    let bookmark = bookmark(record);
    bookmark.has_stale_work |= bookmark.work_changed_at >= Some(shared);
    bookmark.left_out.retain(|part| part.start < shared);
    let ends = bookmark.left_out.iter_mut().map(|part| &mut part.end);
    for position in ends.chain([
        &mut bookmark.position,
        &mut bookmark.story_from,
        &mut bookmark.work_from,
        &mut bookmark.hooked_at,
    ]) {
        *position = shared.min(*position);
    }
}

fn start_over(record: &mut Record) {
    let end = Transcript::of(record).and_then(|transcript| transcript.end());
    record.story.forget_positions();
    let bookmark = bookmark(record);
    // The new file may repeat what was kept out of the old one.
    if std::mem::replace(bookmark, Bookmark::new(&bookmark.path)).has_withheld {
        bookmark.withhold(end.unwrap_or(0));
    }
}

/// Passes over all before `position`.
pub fn skip_to(record: &mut Record, position: u64) {
    let bookmark = bookmark(record);
    if bookmark.position < position {
        (bookmark.position, bookmark.memory, bookmark.has_stale_work) =
            (position, Default::default(), false);
        if bookmark.work_from < position {
            // What settled a failure may lie in the part that is passed over.
            record.work.checks = Checks::default();
        }
    }
}

/// Reads about `bytes` on from the bookmark.
pub fn advance(
    record: &mut Record,
    transcript: &Transcript,
    mut bytes: u64,
    deadline: Option<Instant>,
) -> Read {
    // Some agents take a turn back by cutting the file short.
    if let Some(end) = transcript
        .end()
        .filter(|end| *end < bookmark(record).position)
    {
        record.story.take_back(&(end..u64::MAX));
        record.work.clear();
        start_over(record);
    }
    let mut read = Read::default();
    loop {
        let start = bookmark(record).position;
        let step = match transcript.extent {
            Extent::Bytes(_) => bytes.min(STEP_BYTES),
            _ => u64::MAX - start,
        };
        let next = read.part(record, transcript, start..start + step, deadline);
        bytes = bytes.saturating_sub(next.saturating_sub(start));
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return read;
        }
        let is_at_end = next < start + step || transcript.end().is_some_and(|end| next >= end);
        read.has_reached_end = is_at_end && !bookmark(record).has_stale_work;
        if is_at_end && !read.has_reached_end {
            begin_work_anew(record);
        }
        if read.has_reached_end || bytes == 0 {
            return read;
        }
    }
}

fn begin_work_anew(record: &mut Record) {
    record.work.clear();
    let bookmark = bookmark(record);
    *bookmark = Bookmark {
        story_from: bookmark.position,
        position: 0,
        work_from: 0,
        work_changed_at: None,
        has_stale_work: false,
        memory: Default::default(),
        ..bookmark.clone()
    };
}

impl Read {
    /// Leaves the bookmark at the part's end, and returns that.
    fn part(
        &mut self,
        record: &mut Record,
        transcript: &Transcript,
        part: Range<u64>,
        deadline: Option<Instant>,
    ) -> u64 {
        let mut reading = Reading::default();
        reading.keeps_rules = transcript.keeps_rules;
        let bookmark = bookmark(record);
        (reading.left_out, reading.deadline) = (bookmark.left_out.clone(), deadline);
        (reading.memory, reading.has_withheld) =
            (std::mem::take(&mut bookmark.memory), bookmark.has_withheld);
        let next = transcript.read(part, &mut reading);
        (bookmark.position, bookmark.memory) = (next, reading.memory.into_storable());
        let spans = self.span.into_iter().chain(reading.span);
        self.span = spans.reduce(|(start, end), (first, last)| (start.min(first), end.max(last)));
        for found in &reading.found {
            if let Finding::TakenBack(part) = &found.finding {
                record.leave_out(part, found.position);
            }
        }
        for Found {
            finding,
            position,
            at,
        } in reading.found
        {
            let at = at.map(Timestamp::from);
            match finding {
                Finding::Fact(fact) => record.apply(fact, &Source::Transcript { at, position }),
                Finding::TakenBack(part) => record.story.take_back(&part),
            }
        }
        record.settle();
        next
    }
}
