//! A list as a printed table, and what to say when it is empty.

use app::api::{List, Page};
use app::{Lang, Session, State, t};
use ratatui::text::{Line, Span};
use server::store::Filter;

use super::columns::Columns;
use super::look::{self, QUIET};
use super::matching::matching_line;
use super::text::{line_width, one_line, wrap};

pub fn lines(
    list: &List<Session>,
    filter: &Filter,
    cells: usize,
    lang: Lang,
) -> Vec<Line<'static>> {
    let sentence = |text: &str| wrap(text, cells).into_iter().map(Line::from);
    if list.page.total == 0 {
        return sentence(&nothing_found(filter, lang)).collect();
    }
    let paging = paging(list.page, list.items.len(), lang);
    if list.items.is_empty() {
        return sentence(&paging.unwrap_or_default()).collect();
    }
    let columns = Columns::fitting(&list.items, cells, lang);
    let mut lines = vec![columns.header()];
    for session in &list.items {
        lines.push(columns.row(session));
        // The other commands need it, and here there is no detail to open.
        if !columns.shows_usable_id(session) {
            let id = one_line(&session.provider_session_id);
            lines.push(Span::styled(format!("  {id}"), QUIET).into());
        }
        if let (Some(found), Some(words)) = (&session.matched_line, &filter.words) {
            lines.push(matching_line(found, words, cells));
        }
    }
    lines.push(Line::default());
    let is_listed = |entry: &Span<'_>| {
        let mut marks = list.items.iter().map(look::row_mark);
        marks.any(|mark| entry.content.starts_with(&*mark.content))
    };
    lines.extend(legend(meanings(lang).filter(is_listed), cells));
    lines.extend(paging.iter().flat_map(|text| sentence(text)));
    lines
}

/// Each mark that a row can have, with what it means.
pub fn meanings(lang: Lang) -> impl Iterator<Item = Span<'static>> {
    let states = State::ALL.map(|state| look::state(state, lang));
    states.into_iter().chain(look::other_marks(lang))
}

/// Those meanings on as few lines as fit.
pub fn legend(meanings: impl Iterator<Item = Span<'static>>, cells: usize) -> Vec<Line<'static>> {
    let mut lines: Vec<Line<'static>> = Vec::new();
    for entry in meanings.map(Line::from) {
        match lines.last_mut() {
            Some(line) if line_width(line) + 3 + line_width(&entry) <= cells => {
                line.push_span("   ");
                line.extend(entry);
            }
            _ => lines.push(entry),
        }
    }
    lines
}

/// Which part of a list this is and how to see more, unless it is all of it.
pub fn paging(page: Page, shown: usize, lang: Lang) -> Option<String> {
    let Page { offset, total, .. } = page;
    let (first, last) = (offset + 1, offset + shown as u64);
    if shown as u64 == total {
        None
    } else if shown == 0 {
        Some(t!(
            lang,
            "--offset {offset} is past the end, as there are {total} in all. Start from --offset 0",
            "모두 {total}개라서 --offset {offset} 뒤에는 없습니다. --offset 0부터 보세요"
        ))
    } else if last < total {
        Some(t!(
            lang,
            "Showing {first}-{last} of {total}. For more, add --offset {last}",
            "{total}개 중 {first}~{last}번째입니다. 더 보려면 --offset {last} 옵션을 붙이세요"
        ))
    } else {
        Some(t!(
            lang,
            "Showing {first}-{last} of {total}",
            "{total}개 중 {first}~{last}번째입니다"
        ))
    }
}

pub fn nothing_found(filter: &Filter, lang: Lang) -> String {
    if let Some(words) = &filter.words {
        t!(
            lang,
            "No session has all of: {words}\nTry fewer words, or part of a word.",
            "다음 단어가 모두 들어 있는 세션이 없습니다: {words}\n단어를 줄이거나 단어의 일부로 찾아보세요."
        )
    } else if *filter != Filter::default() {
        t!(
            lang,
            "No session matches these filters.\nTo see them all: relay list",
            "조건에 맞는 세션이 없습니다.\n모두 보려면: relay list"
        )
    } else {
        t!(
            lang,
            "No sessions yet. They appear as you work in a connected agent.\n\n  relay install  connect your agents\n  relay scan     add earlier sessions\n  relay demo     look at sample sessions",
            "아직 세션이 없습니다. 연결된 에이전트에서 작업하면 여기에 나타납니다.\n\n  relay install  에이전트 연결\n  relay scan     이전 세션 가져오기\n  relay demo     예시 세션 둘러보기"
        )
    }
}
