//! Fits a document's sections into its size limit.

use app::clues::CUT_MARK;

use crate::capture::clip;

pub(super) const MAX_BYTES: usize = 6000;
/// A section with less room than this is left out.
const MIN_BODY: usize = 40;

pub(super) struct Section {
    pub heading: String,
    /// Ready to print; see [`super::quoting`].
    pub body: String,
    /// The room that it is sure of, so that a long request cannot crowd out the failing test.
    pub share: usize,
    pub overflow: Overflow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overflow {
    /// Takes what room the others leave, then loses its end.
    Grow,
    CutEnd,
    /// Keeps its first line and its end, as a command and the end of its output.
    CutMiddle,
    /// Half a path or command would mislead, so it takes spare room or is left out.
    Omit,
}

/// `sections` come in their order of priority.
pub(super) fn assemble(opening: &str, sections: Vec<Section>, closing: &str) -> String {
    let sections: Vec<Section> = sections
        .into_iter()
        .filter(|section| !section.body.is_empty())
        .collect();
    let headings: Vec<String> = sections
        .iter()
        .map(|section| format!("\n\n## {}\n", section.heading))
        .collect();
    let mut spare =
        MAX_BYTES.saturating_sub(opening.len() + closing.len() + headings.concat().len());
    let mut take = |wanted: usize| {
        let given = wanted.min(spare);
        spare -= given;
        given
    };
    let mut rooms: Vec<usize> = sections
        .iter()
        .map(|section| take(section.body.len().min(section.share)))
        .collect();
    for (section, room) in sections.iter().zip(&mut rooms) {
        if matches!(section.overflow, Overflow::Grow | Overflow::Omit) {
            *room += take(section.body.len() - *room);
        }
    }
    let mut document = opening.to_owned();
    for ((section, heading), room) in sections.iter().zip(headings).zip(rooms) {
        if let Some(body) = fitted(section, room) {
            document += &(heading + &body);
        }
    }
    document + closing
}

fn fitted(Section { body, overflow, .. }: &Section, room: usize) -> Option<String> {
    match overflow {
        _ if body.len() <= room => Some(body.clone()),
        _ if room < MIN_BODY => None,
        Overflow::Omit => None,
        Overflow::Grow | Overflow::CutEnd => Some(clip::head_bytes(body, room)),
        Overflow::CutMiddle => {
            let (first_line, rest) = body.split_once('\n').unwrap_or((body, ""));
            let start = format!("{}\n> {CUT_MARK}", clip::head_bytes(first_line, room / 2));
            let end = rest.ceil_char_boundary(rest.len().saturating_sub(room - start.len()));
            Some(start + &rest[end..])
        }
    }
}
