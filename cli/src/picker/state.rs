//! What the picker shows, and how input changes it. It touches neither the terminal nor the store.

use app::api::Paging;
use app::{AGENTS, Agent, Error, Lang, Session, Status, t};
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use server::store::{Filter, SessionRef};
use server::system::git::Place;
use unicode_segmentation::UnicodeSegmentation;

use super::choice::Choice;
use super::keys::{self, Key};
use super::loader::{Full, Loaded, Request};
use super::marker::Mark;
use crate::render;

/// The table holds a window of this many rows around the selection, however long the list is.
const WINDOW: u64 = 300;
const WINDOW_STEP: u64 = 100;
const WHEEL_LINES: isize = 3;
const MAX_QUERY: usize = 200;

#[derive(Debug, PartialEq)]
pub enum Exit {
    Close(u8),
    Choose(Box<Session>, Choice),
}

pub enum Overlay {
    Help,
    Pass {
        session: Box<Session>,
        agents: Vec<&'static Agent>,
        selected: usize,
    },
}

/// What stands in place of the keys until the next one is pressed.
#[derive(Debug, PartialEq)]
pub enum Notice {
    Problem(String),
    Receipt(String),
}

pub struct Picker {
    pub lang: Lang,
    /// From the command line, without its words.
    filter: Filter,
    here: Option<Place>,
    pub only_here: bool,
    pub query: String,
    pub is_typing: bool,
    /// The filter that `rows` answer, which lags behind typing.
    pub shown_filter: Filter,
    pub rows: Vec<Session>,
    /// The position of `rows[0]` in the whole list, in which `selected` and `top` also count.
    pub first_row: u64,
    pub total: u64,
    pub selected: u64,
    pub top: u64,
    pub full: Option<Full>,
    /// The session whose detail is open.
    pub opened: Option<Session>,
    /// Opened by `show`, with no table to go back to.
    pub is_detail_only: bool,
    /// Whether the open session's story stands in place of its detail.
    pub shows_story: bool,
    pub scroll: usize,
    pub overlay: Option<Overlay>,
    pub notice: Option<Notice>,
    /// Shown already, and still to be written.
    pub marks: Vec<(SessionRef, Mark)>,
    /// Where the last frame put the rows, or the overlay's, and how many lines one takes.
    pub body: Rect,
    pub row_height: u16,
    pub is_installed: fn(&Agent) -> bool,
    pub exit: Option<Exit>,
}

impl Picker {
    pub fn new(mut filter: Filter, offset: u64, here: Option<Place>, lang: Lang) -> Self {
        let shown_filter = filter.clone();
        Self {
            lang,
            query: filter.words.take().unwrap_or_default(),
            only_here: filter.project.is_some(),
            filter,
            here,
            is_typing: false,
            shown_filter,
            rows: Vec::new(),
            first_row: 0,
            total: 0,
            selected: offset,
            top: offset,
            full: None,
            opened: None,
            is_detail_only: false,
            shows_story: false,
            scroll: 0,
            overlay: None,
            notice: None,
            marks: Vec::new(),
            body: Rect::default(),
            row_height: 1,
            is_installed: crate::setup::places::has_program,
            exit: None,
        }
    }

    pub fn opened_on(self, session: &Session) -> Self {
        Self {
            opened: Some(session.clone()),
            is_detail_only: true,
            ..self
        }
    }

    pub fn request(&self) -> Request {
        let mut filter = self.filter.clone();
        filter.words = Some(self.query.trim().to_owned()).filter(|words| !words.is_empty());
        match &self.here {
            _ if !self.only_here => (filter.project, filter.worktree_first) = (None, None),
            Some(here) if filter.project.is_none() => {
                (filter.project, filter.worktree_first) =
                    (Some(here.project.clone()), Some(here.worktree.clone()))
            }
            _ => {}
        }
        let is_same_list = filter == self.shown_filter;
        let offset = (self.selected / WINDOW_STEP).saturating_sub(1) * WINDOW_STEP;
        // A new list is at first read only as far as a screen reaches, which keeps typing lively.
        let paging = match is_same_list && self.selected > 0 {
            true => Paging {
                limit: WINDOW as u32,
                offset,
            },
            false => Paging::first(WINDOW_STEP as u32),
        };
        let focus = self
            .current()
            .filter(|_| is_same_list || self.opened.is_some());
        Request {
            filter,
            paging,
            focus: focus.map(|session| session.id.clone()),
            with_story: self.shows_story && self.opened.is_some(),
        }
    }

    pub fn row(&self, position: u64) -> Option<&Session> {
        self.rows
            .get(position.checked_sub(self.first_row)? as usize)
    }

    pub fn current(&self) -> Option<&Session> {
        self.opened.as_ref().or(self.row(self.selected))
    }

    pub fn take(&mut self, loaded: Loaded) {
        if let Some(error) = loaded.error {
            return self.report(&error);
        }
        if let Some((filter, list)) = loaded.list {
            let kept = self
                .row(self.selected)
                .and_then(|old| list.items.iter().position(|row| row.id == old.id));
            if filter != self.shown_filter {
                (self.selected, self.top) = (0, 0);
            } else if let Some(position) = kept.map(|index| list.page.offset + index as u64) {
                // The selection stays on its session, and once scrolled also on its line.
                self.top = if self.top == 0 {
                    0
                } else {
                    (self.top + position).saturating_sub(self.selected)
                };
                self.selected = position;
            }
            (self.shown_filter, self.first_row, self.total, self.rows) =
                (filter, list.page.offset, list.page.total, list.items);
            self.select(self.selected);
        }
        if self
            .opened
            .as_ref()
            .is_some_and(|opened| Some(&opened.id) == loaded.focus.as_ref())
        {
            self.opened = loaded.full.as_ref().map(|full| full.detail.session.clone());
            if self.opened.is_none() {
                self.is_detail_only = false;
                self.complain(
                    "That session has been deleted.",
                    "그 세션은 삭제되었습니다.",
                );
            }
        }
        self.full = loaded.full;
    }

    pub fn report(&mut self, error: &Error) {
        self.notice = Some(Notice::Problem(error.message.get(self.lang).to_owned()));
    }

    fn complain(&mut self, en: &'static str, ko: &'static str) {
        self.notice = Some(Notice::Problem(self.lang.pick(en, ko).to_owned()));
    }

    fn select(&mut self, position: u64) {
        self.selected = position.min(self.total.saturating_sub(1));
    }

    pub fn handle(&mut self, event: &Event) {
        match event {
            // Windows also reports releases.
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.notice = None;
                if !(self.is_typing && self.edit_query(key)) {
                    for key in keys::meaning(key) {
                        self.press(key);
                    }
                }
            }
            Event::Paste(text) if self.is_typing => self.type_text(text),
            Event::Mouse(mouse) => self.point(mouse),
            _ => {}
        }
    }

    fn type_text(&mut self, text: &str) {
        let typed = text.chars().map(|character| {
            if character.is_control() {
                ' '
            } else {
                character
            }
        });
        self.query = self.query.chars().chain(typed).take(MAX_QUERY).collect();
    }

    /// Says whether the key was for the search field.
    fn edit_query(&mut self, key: &KeyEvent) -> bool {
        match (key.code, keys::is_control(key)) {
            (KeyCode::Char(character), false) => self.type_text(&character.to_string()),
            (KeyCode::Char('u'), true) => self.query.clear(),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => {
                self.is_typing = !self.query.is_empty();
                self.query.truncate(
                    self.query
                        .grapheme_indices(true)
                        .next_back()
                        .map_or(0, |(start, _)| start),
                );
            }
            (KeyCode::Enter, _) => self.is_typing = false,
            (KeyCode::Esc, _) => (self.query, self.is_typing) = (String::new(), false),
            _ => return false,
        }
        true
    }

    fn point(&mut self, mouse: &MouseEvent) {
        let is_inside = self.body.contains(Position::new(mouse.column, mouse.row));
        let line = is_inside.then(|| u64::from((mouse.row - self.body.y) / self.row_height));
        let is_click = mouse.kind == MouseEventKind::Down(MouseButton::Left);
        let step = if self.opened.is_some() && self.overlay.is_none() {
            WHEEL_LINES
        } else {
            1
        };
        let is_on_target = match (mouse.kind, &mut self.overlay, line) {
            (MouseEventKind::ScrollDown, ..) => return self.press(Key::Lines(step)),
            (MouseEventKind::ScrollUp, ..) => return self.press(Key::Lines(-step)),
            (kind, ..) if kind != MouseEventKind::Moved && !is_click => false,
            (
                _,
                Some(Overlay::Pass {
                    selected, agents, ..
                }),
                Some(line),
            ) => {
                *selected = (*selected as u64)
                    .saturating_sub(u64::from(self.body.height) - 1)
                    .saturating_add(line)
                    .min(agents.len() as u64 - 1) as usize;
                true
            }
            (_, Some(_), _) if is_click => return self.overlay = None,
            (_, Some(_), _) => false,
            _ if self.opened.is_some() => true,
            (_, _, Some(line)) if self.top + line < self.total => {
                self.select(self.top + line);
                true
            }
            _ => false,
        };
        if is_click && is_on_target {
            self.press(Key::Confirm);
        }
    }

    fn press(&mut self, key: Key) {
        let page = isize::try_from(self.body.height / self.row_height)
            .unwrap_or(1)
            .max(1);
        match key {
            _ if self.exit.is_some() => {}
            Key::Quit => self.exit = Some(Exit::Close(0)),
            _ if self.overlay.is_some() => self.press_in_overlay(key),
            Key::Lines(count) => self.advance(count),
            Key::Pages(count) => self.advance(count * page),
            Key::First => self.advance(isize::MIN),
            Key::Last => self.advance(isize::MAX),
            Key::Confirm if self.opened.is_some() => self.choose(Choice::Context),
            Key::Confirm => self.open(false),
            Key::Escape if self.is_detail_only || self.opened.is_none() => {
                self.exit = Some(Exit::Close(0))
            }
            Key::Escape | Key::Back => (self.opened, self.is_detail_only) = (None, false),
            Key::Search if self.opened.is_none() => self.is_typing = true,
            Key::Scope if self.opened.is_none() => self.only_here = !self.only_here,
            Key::Pass => self.offer_agents(),
            Key::Handoff => self.choose(Choice::Handoff),
            Key::Resume => self.resume(),
            Key::Story => self.open(self.opened.is_none() || !self.shows_story),
            Key::Done => self.mark(|session| match session.status {
                Some(Status::Done) => Mark::Status(Status::Working),
                _ => Mark::Status(Status::Done),
            }),
            Key::Pin => self.mark(|session| Mark::Pinned(!session.pinned)),
            Key::Help => self.overlay = Some(Overlay::Help),
            Key::Forget if self.shows_story && self.opened.is_some() => self.choose(Choice::Forget),
            Key::Search | Key::Scope | Key::Forget | Key::Digit(_) => {}
        }
    }

    /// Drawing keeps the scroll within the page, whose length only it knows.
    fn advance(&mut self, lines: isize) {
        match self.opened {
            Some(_) => self.scroll = self.scroll.saturating_add_signed(lines),
            None => self.select(self.selected.saturating_add_signed(lines as i64)),
        }
    }

    fn open(&mut self, story: bool) {
        self.opened = self.current().cloned();
        (self.shows_story, self.scroll, self.is_typing) = (story, 0, false);
    }

    fn resume(&mut self) {
        let Some(session) = self.current() else {
            return;
        };
        match (render::resume_command(session), &session.machine) {
            (Some(command), _) => self.choose(Choice::Resume(command)),
            (None, Some(machine)) => {
                self.notice = Some(Notice::Problem(t!(
                    self.lang,
                    "It can be resumed only on {machine}. Press p to carry on here.",
                    "{machine}에서만 다시 열 수 있습니다. 여기서 이어 가려면 p를 누르세요."
                )));
            }
            (None, None) => self.complain(
                "Relay knows no resume command for it.",
                "이 세션을 다시 여는 명령을 알지 못합니다.",
            ),
        }
    }

    /// The screen changes at once, so that the same key again takes it back.
    fn mark(&mut self, choose: impl Fn(&Session) -> Mark) {
        let Some(session) = self.current().cloned() else {
            return;
        };
        let (mark, name, lang) = (choose(&session), session.display_name(), self.lang);
        let shown = self.rows.iter_mut().chain(&mut self.opened);
        shown
            .filter(|shown| shown.id == session.id)
            .for_each(|shown| mark.apply(shown));
        self.marks.push((SessionRef::from(&session), mark));
        self.notice = Some(Notice::Receipt(match mark {
            Mark::Status(Status::Done) => {
                t!(lang, "Marked done: {name}", "완료로 표시했습니다: {name}")
            }
            Mark::Status(_) => t!(
                lang,
                "No longer done: {name}",
                "완료 표시를 지웠습니다: {name}"
            ),
            Mark::Pinned(true) => t!(lang, "Pinned: {name}", "고정했습니다: {name}"),
            Mark::Pinned(false) => t!(lang, "Unpinned: {name}", "고정을 해제했습니다: {name}"),
        }));
    }

    fn choose(&mut self, choice: Choice) {
        self.exit = self
            .current()
            .map(|session| Exit::Choose(Box::new(session.clone()), choice));
    }

    fn offer_agents(&mut self) {
        let Some(session) = self.current().cloned() else {
            return;
        };
        let mut agents: Vec<&Agent> = AGENTS
            .iter()
            .filter(|agent| (self.is_installed)(agent))
            .collect();
        // The session's own agent is the one that has just stopped.
        agents.sort_by_key(|agent| (session.known_agent() == Some(agent), agent.name));
        match agents.is_empty() {
            true => self.complain(
                "No agent is on PATH. Press h to copy the handoff.",
                "PATH에 에이전트가 없습니다. h로 인계 문서를 복사하세요.",
            ),
            false => {
                self.overlay = Some(Overlay::Pass {
                    session: Box::new(session),
                    agents,
                    selected: 0,
                })
            }
        }
    }

    fn press_in_overlay(&mut self, key: Key) {
        let Some(Overlay::Pass {
            session,
            agents,
            selected,
        }) = &mut self.overlay
        else {
            return self.overlay = None;
        };
        let chosen = match key {
            Key::Lines(count) => {
                return *selected = selected.saturating_add_signed(count).min(agents.len() - 1);
            }
            Key::Escape | Key::Back => return self.overlay = None,
            Key::Confirm | Key::Pass => agents.get(*selected),
            Key::Digit(number) => agents.get((number + 9) % 10),
            _ => None,
        };
        self.exit = chosen.map(|agent| Exit::Choose(session.clone(), Choice::Pass(agent)));
    }
}
