//! The table's columns: which of them fit a width, and a session's row in them.

use std::collections::{BTreeMap, HashMap};

use app::{Lang, Session};
use ratatui::text::{Line, Span};

use super::look::{self, PIN, QUIET, STRONG};
use super::projects;
use super::text::{clip, fit, one_line, tail, width};

/// The mark for state and the space after it.
const MARK: usize = 2;
const GAP: &str = "  ";
/// Commands take a UUID's start from this length on.
const SHORTEST_ID: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Name,
    Project,
    Branch,
    Agent,
    Machine,
    Id,
    Created,
    Updated,
    Summary,
}

use Column::{Agent, Branch, Created, Id, Machine, Name, Project, Summary, Updated};

/// How the width is spent: each step shows a column or widens it to so many cells, if its content
/// needs them. Once a column has found no room, no later one is shown.
const STEPS: [(Column, usize); 16] = [
    (Name, 28),
    (Project, 10),
    (Agent, 11),
    (Branch, 10),
    (Machine, 8),
    (Name, 36),
    (Updated, 16),
    (Name, 48),
    (Branch, 24),
    (Project, 24),
    (Agent, 18),
    (Machine, 16),
    (Name, 60),
    (Id, 40),
    (Created, 16),
    (Summary, 16),
];

impl Column {
    fn title(self, lang: Lang) -> &'static str {
        match self {
            Name => lang.pick("Name", "이름"),
            Project => lang.pick("Project", "프로젝트"),
            Branch => lang.pick("Branch", "브랜치"),
            Agent => lang.pick("Agent", "에이전트"),
            Machine => lang.pick("Machine", "컴퓨터"),
            Id => "Agent Session ID",
            Created => lang.pick("Created", "생성"),
            Updated => lang.pick("Updated", "갱신"),
            Summary => lang.pick("Summary", "요약"),
        }
    }
}

#[derive(Clone, Copy)]
struct Slot {
    column: Column,
    cells: usize,
}

pub struct Columns {
    slots: Vec<Slot>,
    project_names: HashMap<String, String>,
    /// How much of a UUID tells the rows apart.
    short_id: usize,
    lang: Lang,
}

impl Columns {
    pub fn fitting(sessions: &[Session], total: usize, lang: Lang) -> Self {
        let short_id = distinct_length(sessions);
        let room = total.saturating_sub(MARK + GAP.len());
        let mut columns = Self {
            slots: [
                (Name, 0),
                (Id, short_id.min(room / 2).max(SHORTEST_ID).min(room)),
            ]
            .map(|(column, cells)| Slot { column, cells })
            .to_vec(),
            project_names: projects::names(sessions.iter().map(|session| &*session.project)),
            short_id,
            lang,
        };
        let (mut is_full, mut widths) = (false, BTreeMap::new());
        for (column, most) in STEPS {
            let widest = *widths
                .entry(column)
                .or_insert_with(|| columns.widest(column, sessions));
            let wanted = columns.wanted(column, widest, most);
            let spare = total.saturating_sub(columns.used());
            match columns.slots.iter_mut().find(|slot| slot.column == column) {
                // A UUID is worth its room only when all of it fits.
                Some(slot) if column == Id && slot.cells + spare < widest.min(most) => {
                    is_full = true
                }
                Some(slot) => slot.cells = wanted.clamp(slot.cells, slot.cells + spare),
                None if wanted == 0 => {}
                None if is_full || wanted + GAP.len() > spare => is_full = true,
                None => columns.slots.push(Slot {
                    column,
                    cells: wanted,
                }),
            }
        }
        columns.slots.sort_by_key(|slot| slot.column);
        let spare = total.saturating_sub(columns.used());
        if let Some(summary) = columns
            .slots
            .last_mut()
            .filter(|slot| slot.column == Summary)
        {
            summary.cells += spare;
        }
        columns
    }

    fn widest(&self, column: Column, sessions: &[Session]) -> usize {
        if matches!(column, Created | Updated | Summary) {
            return usize::MAX;
        }
        let cells = sessions
            .iter()
            .map(|session| width(&self.cell(column, session).content));
        cells.max().unwrap_or(0)
    }

    /// The cells for a column's content and title, up to `most`; none if it has no content.
    fn wanted(&self, column: Column, widest: usize, most: usize) -> usize {
        let has_parents = || self.project_names.values().any(|name| name.contains('/'));
        match column {
            _ if widest == 0 => 0,
            Project if has_parents() => widest.clamp(8, most.max(16)),
            _ => widest.max(width(column.title(self.lang))).min(most),
        }
    }

    fn cell(&self, column: Column, session: &Session) -> Span<'static> {
        let optional = |text: Option<&str>| one_line(text.unwrap_or_default()).into();
        match column {
            Name if session.pinned => format!("{PIN} {}", one_line(session.display_name())).into(),
            Name => one_line(session.display_name()).into(),
            Project => optional(self.project_names.get(&session.project).map(String::as_str)),
            Branch => optional(session.branch()),
            Agent => look::agent(&session.provider, &session.agent),
            Machine => optional(session.machine.as_deref()),
            Id => Span::styled(one_line(&session.provider_session_id), QUIET),
            Created => Span::styled(look::time(&session.created_at), QUIET),
            Updated => look::time(&session.updated_at).into(),
            // A search's matching line has a line of its own, where there is room to read it.
            Summary => {
                let automatic = app::session::summary_label(&session.summary, self.lang);
                let written = session.note().or(session.last_clue.as_deref());
                one_line(written.unwrap_or(automatic)).into()
            }
        }
    }

    fn used(&self) -> usize {
        let cells: usize = self.slots.iter().map(|slot| slot.cells + GAP.len()).sum();
        MARK + cells - GAP.len()
    }

    /// Whether the row has the whole ID, or as much of a UUID as commands need.
    pub fn shows_usable_id(&self, session: &Session) -> bool {
        let id = &session.provider_session_id;
        let needed = if is_uuid(id) {
            self.short_id
        } else {
            width(&one_line(id))
        };
        self.slots
            .iter()
            .any(|slot| slot.column == Id && slot.cells >= needed)
    }

    pub fn header(&self) -> Line<'static> {
        self.line(" ".into(), |Slot { column, cells }| {
            let title = column.title(self.lang);
            let is_cut = column == Id && width(title) > cells;
            Span::styled(if is_cut { "ID" } else { title }, STRONG)
        })
    }

    pub fn row(&self, session: &Session) -> Line<'static> {
        self.line(look::row_mark(session), |Slot { column, cells }| {
            let cell = self.cell(column, session);
            match column {
                // No ellipsis, so that it can be pasted.
                Id if is_uuid(&cell.content) && self.shows_usable_id(session) => {
                    let start = cell.content[..cells.min(cell.content.len())].to_owned();
                    cell.content(start)
                }
                // Branches differ at their ends: feature/login, feature/search.
                Branch => tail(&cell.content, cells).into(),
                _ => cell,
            }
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

fn is_uuid(id: &str) -> bool {
    id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && id
            .bytes()
            .all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// The shortest start, in whole groups, in which the UUIDs differ. Some agents begin them with the time.
fn distinct_length(sessions: &[Session]) -> usize {
    let ids = sessions
        .iter()
        .map(|session| session.provider_session_id.as_str());
    let mut ids: Vec<&str> = ids.filter(|id| is_uuid(id)).collect();
    ids.sort_unstable();
    let differ = |length: &usize| {
        ids.windows(2)
            .all(|pair| pair[0][..*length] != pair[1][..*length])
    };
    [SHORTEST_ID, 13, 18, 23]
        .into_iter()
        .find(differ)
        .unwrap_or(36)
}
