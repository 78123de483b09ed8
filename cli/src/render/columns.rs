//! The table's columns: which of them fit a width, and a session's row in them.

use app::{Lang, Session};
use ratatui::text::{Line, Span};

use super::look::{self, PIN, QUIET, STRONG};
use super::text::{clip, fit, one_line, width};

/// The mark for state and the space after it.
const MARK: usize = 2;
const GAP: &str = "  ";
const SHORTEST_ID: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Name,
    Project,
    Agent,
    Id,
    Created,
    Updated,
    Summary,
}

use Column::{Agent, Created, Id, Name, Project, Summary, Updated};

const SHOWN: [Column; 7] = [Name, Project, Agent, Id, Created, Updated, Summary];
const HIDDEN_IN_TURN: [Column; 5] = [Summary, Created, Updated, Agent, Project];

impl Column {
    fn title(self, lang: Lang) -> &'static str {
        match self {
            Name => lang.pick("Name", "이름"),
            Project => lang.pick("Project", "프로젝트"),
            Agent => lang.pick("Agent", "에이전트"),
            Id => "Agent Session ID",
            Created => lang.pick("Created", "생성"),
            Updated => lang.pick("Updated", "갱신"),
            Summary => lang.pick("Summary", "요약"),
        }
    }

    fn cell(self, session: &Session, lang: Lang) -> Span<'static> {
        match self {
            Name if session.pinned => format!("{PIN} {}", one_line(session.display_name())).into(),
            Name => one_line(session.display_name()).into(),
            Project => one_line(session.project_name()).into(),
            Agent => look::agent(&session.provider, &session.agent),
            Id => Span::styled(one_line(&session.provider_session_id), QUIET),
            Created => Span::styled(look::time(&session.created_at), QUIET),
            Updated => look::time(&session.updated_at).into(),
            // A search's matching line has a line of its own, where there is room to read it.
            Summary => {
                let automatic = app::session::summary_label(&session.summary, lang);
                let written = session.note().or(session.last_clue.as_deref());
                one_line(written.unwrap_or(automatic)).into()
            }
        }
    }

    /// The least and the most that it takes, given how wide its content is.
    fn bounds(self, sessions: &[Session], lang: Lang) -> (usize, usize) {
        let widest = || {
            let cells = sessions.iter().map(|session| self.cell(session, lang));
            cells.fold(width(self.title(lang)), |widest, cell| {
                widest.max(width(&cell.content))
            })
        };
        let (content, least, most) = match self {
            Name => (widest(), 16, 60),
            Project => (widest(), 9, 16),
            Agent => (widest(), 12, 12),
            Id => (widest(), 40, 40),
            Created | Updated => return (14, 14),
            Summary => return (16, usize::MAX),
        };
        (content.min(least), content.min(most))
    }
}

#[derive(Clone, Copy)]
struct Slot {
    column: Column,
    cells: usize,
    most: usize,
}

pub struct Columns {
    slots: Vec<Slot>,
    lang: Lang,
}

impl Columns {
    pub fn fitting(sessions: &[Session], total: usize, lang: Lang) -> Self {
        let slot = |column: Column| {
            let (cells, most) = column.bounds(sessions, lang);
            Slot {
                column,
                cells,
                most,
            }
        };
        let slots = SHOWN.map(slot).to_vec();
        let mut columns = Self { slots, lang };
        for column in HIDDEN_IN_TURN {
            if columns.used() > total {
                columns.slots.retain(|slot| slot.column != column);
            }
        }
        if columns.used() > total {
            columns.squeeze(total);
        }
        let spare = |columns: &Self| total.saturating_sub(columns.used());
        columns.grow(Name, spare(&columns).min(12));
        columns.grow(Project, spare(&columns));
        let shares = if columns.cells(Summary) > 0 { 3 } else { 1 };
        columns.grow(Name, spare(&columns) / shares);
        columns.grow(Summary, spare(&columns));
        columns
    }

    fn used(&self) -> usize {
        let cells: usize = self.slots.iter().map(|slot| slot.cells + GAP.len()).sum();
        MARK + cells - GAP.len()
    }

    fn cells(&self, column: Column) -> usize {
        let slot = self.slots.iter().find(|slot| slot.column == column);
        slot.map_or(0, |slot| slot.cells)
    }

    fn grow(&mut self, column: Column, by: usize) {
        if let Some(slot) = self.slots.iter_mut().find(|slot| slot.column == column) {
            slot.cells = (slot.cells + by).min(slot.most);
        }
    }

    /// Only name and ID are left. The ID gives way first, down to a start that still tells it apart.
    fn squeeze(&mut self, total: usize) {
        let room = total.saturating_sub(MARK + GAP.len());
        if let [name, id] = self.slots.as_mut_slice() {
            id.cells = room.saturating_sub(name.cells).max(SHORTEST_ID).min(room);
            name.cells = room - id.cells;
        }
    }

    pub fn shows_whole_id(&self, session: &Session) -> bool {
        width(&Id.cell(session, self.lang).content) <= self.cells(Id)
    }

    pub fn header(&self) -> Line<'static> {
        self.line(" ".into(), |Slot { column, cells, .. }| {
            let title = column.title(self.lang);
            let is_cut = column == Id && width(title) > cells;
            Span::styled(if is_cut { "ID" } else { title }, STRONG)
        })
    }

    pub fn row(&self, session: &Session) -> Line<'static> {
        self.line(look::mark(session.state), |slot| {
            slot.column.cell(session, self.lang)
        })
    }

    fn line(&self, mark: Span<'static>, cell: impl Fn(Slot) -> Span<'static>) -> Line<'static> {
        let mut line = Line::from(mark);
        for (index, slot) in self.slots.iter().enumerate() {
            line.push_span(if index == 0 { " " } else { GAP });
            line.extend(match slot.column {
                Summary => clip(cell(*slot), slot.cells),
                _ => fit(cell(*slot), slot.cells),
            });
        }
        line
    }
}
