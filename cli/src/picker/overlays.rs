//! The two boxes that open over the picker: the list of keys, and the agents to pass to.

use app::Lang;
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};

use super::draw::SELECTED;
use super::state::{Overlay, Picker};
use crate::render::look::{self, ACCENT};
use crate::render::table;
use crate::render::text::{clip, fit, line_width, width};

/// Wide enough for the longest name of a key.
const KEY_CELLS: usize = 13;

pub fn draw(frame: &mut Frame<'_>, picker: &mut Picker) {
    let lang = picker.lang;
    match &picker.overlay {
        None => {}
        Some(Overlay::Help) => drop(draw_box(frame, lang.pick("Keys", "키"), help(lang), 0)),
        Some(Overlay::Pass {
            agents, selected, ..
        }) => {
            let widest = agents.iter().map(|agent| width(agent.name)).max();
            let cells = widest.unwrap_or(0) + 3;
            let lines = agents.iter().enumerate().map(|(index, agent)| {
                let number = Span::styled(
                    match index {
                        ..10 => format!("{} ", (index + 1) % 10),
                        _ => "  ".to_owned(),
                    },
                    ACCENT,
                );
                let line = fit(
                    Line::from(vec![number, look::agent(agent.provider, agent.agent)]),
                    cells,
                );
                if index == *selected {
                    Line::styled(line.to_string(), SELECTED)
                } else {
                    line
                }
            });
            let body = draw_box(
                frame,
                lang.pick("Pass to", "넘길 곳"),
                lines.collect(),
                *selected,
            );
            (picker.body, picker.row_height) = (body, 1);
        }
    }
}

fn help(lang: Lang) -> Vec<Line<'static>> {
    let keys = [
        ("p", "Pass to another agent", "다른 에이전트에 넘기기"),
        (
            "Enter Space",
            "Open; then copy the context",
            "열기, 연 뒤에는 컨텍스트 복사",
        ),
        ("h", "Copy the handoff", "인계 문서 복사"),
        ("r", "Copy the resume command", "다시 여는 명령 복사"),
        ("s", "The story, or the detail", "대화 흐름 또는 상세"),
        ("f", "In the story: forget words", "대화 흐름에서 단어 잊기"),
        ("d", "Mark as done, or undo that", "완료 표시 또는 취소"),
        ("*", "Pin, or unpin", "고정 또는 해제"),
        ("/", "Search", "검색"),
        ("Tab", "This project, or all", "이 프로젝트 또는 전체"),
        ("↑ ↓ j k", "Move or scroll", "이동, 스크롤"),
        ("PgUp PgDn", "By a page", "한 쪽씩 이동"),
        ("g G", "To the start or the end", "맨 처음, 맨 끝"),
        ("Backspace", "Back", "뒤로"),
        ("Esc", "Back, or close", "뒤로 또는 닫기"),
        ("q Ctrl+C", "Close without copying", "복사하지 않고 닫기"),
    ];
    let mut lines = Vec::from(keys.map(|(key, en, ko)| {
        let mut line = fit(Span::styled(key, ACCENT), KEY_CELLS);
        line.push_span(lang.pick(en, ko));
        line
    }));
    lines.push(Line::default());
    lines.extend(table::legend(table::meanings(lang), 40));
    lines
}

/// Keeps line `wanted` in view, and returns where the lines are.
fn draw_box(
    frame: &mut Frame<'_>,
    title: &'static str,
    lines: Vec<Line<'static>>,
    wanted: usize,
) -> Rect {
    let widest = lines.iter().map(line_width).fold(width(title), usize::max) as u16;
    let area = frame.area().centered(
        Constraint::Length(widest + 4),
        Constraint::Length(lines.len() as u16 + 2),
    );
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::horizontal(1))
        .title(Span::styled(format!(" {title} "), ACCENT));
    let inner = block.inner(area);
    // Half of a wide character at the left edge would cover the border.
    for y in area.top()..area.bottom() {
        if let Some(cell) = area
            .x
            .checked_sub(1)
            .and_then(|x| frame.buffer_mut().cell_mut((x, y)))
            .filter(|cell| width(cell.symbol()) > 1)
        {
            cell.set_symbol(" ");
        }
    }
    let shown = lines
        .into_iter()
        .skip((wanted + 1).saturating_sub(inner.height.into()))
        .map(|line| clip(line, inner.width.into()));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(Vec::from_iter(shown)).block(block), area);
    inner
}
