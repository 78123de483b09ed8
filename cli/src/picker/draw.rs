//! The table, its preview and the detail, between a title line and a line of keys.

use app::{Session, t};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::overlays;
use super::state::{Notice, Picker};
use crate::render::columns::Columns;
use crate::render::look::{self, ACCENT, BAD, QUIET, STRONG};
use crate::render::matching::matching_line;
use crate::render::sheet::Sheet;
use crate::render::text::{clip, fit, line_width, one_line, tail, width, wrap};
use crate::render::{detail, story, table};

/// Reverse video shows with any theme, and with no colour at all.
pub const SELECTED: Style = Style::new().reversed();
const LEAST_FOR_PREVIEW: u16 = 28;
const PREVIEW_LINES: u16 = 9;

pub fn draw(frame: &mut Frame<'_>, picker: &mut Picker) {
    let parts = [
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(1),
    ];
    let [title, middle, foot] = Layout::vertical(parts).areas(frame.area());
    let place = match picker.opened.clone() {
        Some(session) => draw_detail(frame, picker, &session, middle),
        None => draw_table(frame, picker, middle),
    };
    draw_title(frame, picker, &place, title);
    frame.render_widget(foot_line(picker, foot.width.into()), foot);
    overlays::draw(frame, picker);
}

fn draw_title(frame: &mut Frame<'_>, picker: &Picker, place: &str, area: Rect) {
    let room = usize::from(area.width).saturating_sub(width(place) + 1);
    let scope = match &picker.shown_filter.project {
        Some(project) => one_line(app::session::folder_name(project)),
        None => t!(picker.lang, "All projects", "모든 프로젝트"),
    };
    let mut line = Line::from(Span::styled("Relay  ", ACCENT));
    if let Some(session) = &picker.opened {
        line.push_span(Span::styled(one_line(session.project_name()), STRONG));
    } else if picker.is_typing || !picker.query.is_empty() {
        line.push_span(Span::styled(format!("{scope}  "), STRONG));
        if line_width(&line) + 12 > room {
            line = Line::default();
        }
        line.push_span(Span::styled("/", ACCENT));
        line.push_span(
            tail(
                &one_line(&format!("{}|", picker.query)),
                room.saturating_sub(line_width(&line)),
            )
            .trim_end_matches('|')
            .to_owned(),
        );
        if picker.is_typing {
            // An input method draws the syllable being composed at the real cursor.
            frame.set_cursor_position((area.x + line_width(&line) as u16, area.y));
        }
    } else {
        line.push_span(Span::styled(scope, STRONG));
    }
    let mut line = fit(line, room);
    line.push_span(Span::styled(format!(" {place}"), QUIET));
    frame.render_widget(line, area);
}

/// Returns where the selection is, for the title line.
fn draw_table(frame: &mut Frame<'_>, picker: &mut Picker, area: Rect) -> String {
    let (cells, lang) = (usize::from(area.width), picker.lang);
    let words = picker.shown_filter.words.clone();
    let preview_height = if frame.area().height >= LEAST_FOR_PREVIEW {
        PREVIEW_LINES
    } else {
        0
    };
    let parts = [
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(preview_height),
    ];
    let [header, body, preview] = Layout::vertical(parts).areas(area);
    (picker.body, picker.row_height) = (
        body,
        if words.is_some() && body.height >= 2 {
            2
        } else {
            1
        },
    );
    if picker.total == 0 {
        let advice = match picker.only_here && words.is_none() {
            true => t!(
                lang,
                "No session here. Press Tab for all projects.",
                "여기에는 세션이 없습니다. Tab으로 모든 프로젝트를 보세요."
            ),
            false => table::nothing_found(&picker.shown_filter, lang),
        };
        frame.render_widget(
            Paragraph::new(Vec::from_iter(
                wrap(&advice, cells).into_iter().map(Line::from),
            )),
            area,
        );
        return "0".to_owned();
    }
    let visible = u64::from(body.height / picker.row_height).max(1);
    picker.top = picker.top.min(picker.total.saturating_sub(visible)).clamp(
        (picker.selected + 1).saturating_sub(visible),
        picker.selected,
    );
    let columns = Columns::fitting(&picker.rows, cells, lang);
    frame.render_widget(columns.header(), header);
    let mut lines = Vec::new();
    for position in picker.top..(picker.top + visible).min(picker.total) {
        let session = picker.row(position);
        let row = session.map_or(Line::styled("  …", QUIET), |session| columns.row(session));
        lines.push(match position == picker.selected {
            true => Line::styled(fit(row, cells).to_string(), SELECTED),
            false => row,
        });
        if let Some(words) = words.as_ref().filter(|_| picker.row_height > 1) {
            let found = session.and_then(|session| session.matched_line.as_deref());
            lines.push(matching_line(found.unwrap_or(""), words, cells));
        }
    }
    frame.render_widget(Paragraph::new(lines), body);
    frame.render_widget(Paragraph::new(preview_lines(picker, cells)), preview);
    format!("{}/{}", picker.selected + 1, picker.total)
}

/// One line for each thing that says whether this is the session to take up.
fn preview_lines(picker: &Picker, cells: usize) -> Vec<Line<'static>> {
    let (Some(session), lang) = (picker.current(), picker.lang) else {
        return Vec::new();
    };
    let mut facts = vec![(lang.pick("Note", "메모"), session.note().map(str::to_owned))];
    if let Some(clues) = picker
        .full
        .as_ref()
        .filter(|full| full.detail.session.id == session.id)
        .map(|full| &full.detail.clues)
    {
        let todos: Vec<&str> = clues.todos.iter().map(|todo| todo.text.as_str()).collect();
        facts.extend([
            (
                lang.pick("Request", "요청"),
                clues.last_request().map(str::to_owned),
            ),
            (lang.pick("Answer", "답변"), clues.last_answer.clone()),
            (lang.pick("To do", "할 일"), Some(todos.join(" · "))),
            (
                lang.pick("Failing", "실패"),
                clues
                    .last_failure
                    .as_ref()
                    .map(|failure| detail::failed_command(failure, lang)),
            ),
            (lang.pick("Files", "파일"), Some(clues.files.join(", "))),
        ]);
    }
    let mut lines = vec![
        Line::styled("─".repeat(cells), QUIET),
        clip(
            Span::styled(one_line(session.display_name()), STRONG),
            cells,
        ),
        clip(look::state_line(session, lang), cells),
    ];
    lines.extend(facts.into_iter().filter_map(|(label, value)| {
        let mut line = fit(Span::styled(label, QUIET), 9);
        line.push_span(one_line(&value.filter(|value| !value.is_empty())?));
        Some(clip(line, cells))
    }));
    lines
}

/// Returns how far down the page is, for the title line.
fn draw_detail(
    frame: &mut Frame<'_>,
    picker: &mut Picker,
    session: &Session,
    area: Rect,
) -> String {
    (picker.body, picker.row_height) = (area, 1);
    let Some(sheet) = opened_sheet(picker, session, area.width.into()) else {
        frame.render_widget(Line::styled("…", QUIET), area);
        return String::new();
    };
    let (length, height) = (sheet.lines.len(), usize::from(area.height));
    picker.scroll = picker.scroll.min(length.saturating_sub(height));
    frame.render_widget(
        Paragraph::new(Vec::from_iter(
            sheet.lines.into_iter().skip(picker.scroll).take(height),
        )),
        area,
    );
    match length > height {
        true => format!("{}%", (picker.scroll + height) * 100 / length),
        false => String::new(),
    }
}

/// None until it has been read.
fn opened_sheet(picker: &Picker, session: &Session, cells: usize) -> Option<Sheet> {
    let full = picker
        .full
        .as_ref()
        .filter(|full| full.detail.session.id == session.id)?;
    if !picker.shows_story {
        let (history, chain) = (Some(&full.history), Some(&full.chain));
        return Some(detail::sheet(
            &full.detail,
            history,
            chain,
            cells,
            picker.lang,
        ));
    }
    let mut sheet = detail::titled(session, cells, picker.lang);
    story::add_story(&mut sheet, full.story.as_ref()?, picker.lang);
    Some(sheet)
}

/// As many keys as fit, the most useful first. The one that lists them all always stays.
fn foot_line(picker: &Picker, cells: usize) -> Line<'static> {
    match &picker.notice {
        Some(Notice::Problem(text)) => return clip(Span::styled(one_line(text), BAD), cells),
        Some(Notice::Receipt(text)) => return clip(one_line(text), cells),
        None => {}
    }
    let key =
        |key: &'static str, en: &'static str, ko: &'static str| (key, picker.lang.pick(en, ko));
    let (pass, handoff, resume, quit) = (
        key("p", "pass", "넘기기"),
        key("h", "handoff", "인계 문서"),
        key("r", "resume", "다시 열기"),
        key("q", "quit", "닫기"),
    );
    let (done, pin) = (key("d", "done", "완료"), key("*", "pin", "고정"));
    let story = if picker.shows_story && picker.opened.is_some() {
        key("s", "detail", "상세")
    } else {
        key("s", "story", "흐름")
    };
    let scope = if picker.only_here {
        key("Tab", "all", "전체")
    } else {
        key("Tab", "this project", "이 프로젝트")
    };
    let mut hints = match picker.opened {
        _ if picker.is_typing => vec![
            key("↑↓", "move", "이동"),
            key("Esc", "clear", "지우기"),
            key("Enter", "done", "완료"),
        ],
        Some(_) => vec![
            key("Enter", "copy context", "컨텍스트 복사"),
            pass,
            story,
            handoff,
            resume,
            key("Esc", "back", "뒤로"),
            done,
            pin,
            quit,
            key("?", "keys", "키"),
        ],
        None => vec![
            pass,
            key("Enter", "open", "열기"),
            key("/", "search", "검색"),
            scope,
            handoff,
            done,
            pin,
            story,
            resume,
            quit,
            key("?", "keys", "키"),
        ],
    };
    if picker.shows_story && picker.opened.is_some() {
        hints.insert(3, key("f", "forget", "잊기"));
    }
    loop {
        let spans = hints.iter().flat_map(|(key, meaning)| {
            [
                Span::raw("  "),
                Span::styled(*key, ACCENT),
                Span::styled(format!(" {meaning}"), QUIET),
            ]
        });
        let line = Line::from_iter(spans.skip(1));
        if line_width(&line) <= cells || hints.len() == 1 {
            return line;
        }
        hints.remove(hints.len() - 2);
    }
}
