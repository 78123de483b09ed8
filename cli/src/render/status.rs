//! What waits, what runs and who is free, on one screen.

use app::api::{AgentStatus, Overview};
use app::{Agent, Session, Shell, State, Status, Timestamp, lines, t};
use chrono::{DateTime, Utc};
use ratatui::text::{Line, Span};
use server::sync::Health;
use server::system::git::Place;
use server::system::paths;

use super::look::{self, ACCENT, BAD, PLAIN, QUIET, STRONG};
use super::text::{clip, dotted, fit, harmless, line_width, one_line, tail, width, wrap};
use crate::language::{lang, tr};

const TITLE_CELLS: usize = 100;
/// What a title keeps, however long its branch and folder are.
const SHORTEST_TITLE: usize = 36;

/// How much is shown.
#[derive(Clone, Copy)]
struct Layout {
    waiting: usize,
    running: usize,
    /// Whether the agents that are simply free share a line.
    joins_agents: bool,
}

impl Layout {
    /// The fullest first. Running work gives way before work that waits.
    fn all() -> impl Iterator<Item = Self> {
        let counts = [
            (8, 8),
            (8, 4),
            (4, 4),
            (4, 3),
            (4, 2),
            (3, 2),
            (3, 1),
            (2, 1),
            (1, 1),
        ];
        counts.into_iter().flat_map(|(waiting, running)| {
            [false, true].map(|joins_agents| Self {
                waiting,
                running,
                joins_agents,
            })
        })
    }
}

pub struct Screen<'a> {
    pub overview: &'a Overview,
    /// None for all projects.
    pub place: Option<&'a Place>,
    /// None where sync is not set up.
    pub sync: Option<&'a Health>,
    pub home: Option<String>,
    pub data_dir: Option<&'a str>,
    pub now: DateTime<Utc>,
    pub cells: usize,
}

impl Screen<'_> {
    /// As much as fits `rows`, and never less than one session of each kind.
    pub fn lines(&self, rows: usize) -> Vec<Line<'static>> {
        let mut lines = Vec::new();
        for layout in Layout::all() {
            lines = self.laid_out(layout);
            let height = |line: &Line<'_>| line_width(line).div_ceil(self.cells).max(1);
            if lines.iter().map(height).sum::<usize>() <= rows {
                break;
            }
        }
        lines
    }

    fn laid_out(&self, layout: Layout) -> Vec<Line<'static>> {
        let scope = self.place.map_or_else(
            || tr("All projects", "모든 프로젝트").to_owned(),
            |place| tail(&self.folder(&place.project), self.cells),
        );
        let mut lines = vec![Span::styled(scope, STRONG).into()];
        lines.extend(self.sync_lines());
        let mut section =
            |heading: Line<'static>, body: Vec<Line<'static>>, nothing: &'static str| {
                lines.extend([Line::default(), heading]);
                if body.is_empty() {
                    lines.push(indented(2, Span::styled(nothing, QUIET).into()));
                }
                lines.extend(body);
            };
        let Overview {
            waiting,
            running,
            waiting_total,
            running_total,
            ..
        } = self.overview;
        section(
            self.heading(
                tr("Waiting", "대기 중"),
                *waiting_total,
                layout.waiting,
                "--waiting",
            ),
            self.sessions(waiting, layout.waiting),
            tr("Nothing waits.", "대기 중인 작업이 없습니다."),
        );
        section(
            self.heading(
                tr("Running", "진행 중"),
                *running_total,
                layout.running,
                "--state active",
            ),
            self.sessions(running, layout.running),
            tr("Nothing runs.", "진행 중인 작업이 없습니다."),
        );
        section(
            Span::styled(tr("Agents", "에이전트"), ACCENT).into(),
            self.agents(layout.joins_agents),
            tr(
                "None was found. Install one, then run: relay install",
                "에이전트가 없습니다. 하나를 설치한 뒤 실행하세요: relay install",
            ),
        );
        lines
    }

    fn sync_lines(&self) -> Vec<Line<'static>> {
        let Some(health) = self.sync else {
            return Vec::new();
        };
        let style = if health.is_stuck() { BAD } else { QUIET };
        let lines = wrap(&one_line(&health.line(self.now, lang())), self.cells);
        let styled = |line: String| Span::styled(line, style).into();
        lines.into_iter().map(styled).collect()
    }

    fn heading(
        &self,
        title: &'static str,
        total: u64,
        shown: usize,
        filter: &str,
    ) -> Line<'static> {
        let more = (total > shown as u64).then(|| {
            let project = self.place.map_or("", |_| " --project .");
            let more = t!(
                lang(),
                "{total} in all: relay list {filter}{project}",
                "모두 {total}개: relay list {filter}{project}"
            );
            Span::styled(more, QUIET)
        });
        dotted(std::iter::once(Span::styled(title, ACCENT)).chain(more))
    }

    fn sessions(&self, sessions: &[Session], shown: usize) -> Vec<Line<'static>> {
        let lines = |session: &Session| {
            let mut lines = vec![
                indented(2, self.title(session)),
                indented(4, self.state(session)),
            ];
            let code = session
                .code
                .iter()
                .flat_map(|code| wrap(&code.line(lang()), self.cells - 4));
            lines.extend(code.map(|line| indented(4, line.into())));
            let apply = session
                .code
                .as_ref()
                .and_then(|code| code.command(Shell::NATIVE));
            let commands = apply
                .map(|it| harmless(&it))
                .into_iter()
                .chain([self.command(session)]);
            lines.extend(commands.map(|command| indented(4, Span::styled(command, QUIET).into())));
            lines
        };
        sessions.iter().take(shown).flat_map(lines).collect()
    }

    /// With its branch, and its folder if that is not this one.
    fn title(&self, session: &Session) -> Line<'static> {
        let folder = &session.working_directory;
        let is_here = |place: &Place| paths::below(&place.worktree, &paths::real(folder)).is_some();
        let folder = (!self.place.is_some_and(is_here)).then(|| self.folder(folder));
        let parts: Vec<String> = session
            .branch()
            .map(one_line)
            .into_iter()
            .chain(folder)
            .collect();
        let title = one_line(session.display_name());
        let room = self.cells.saturating_sub(4 + 3 * parts.len());
        let share = room.saturating_sub(width(&title).min(SHORTEST_TITLE)) / parts.len().max(1);
        let parts: Vec<String> = parts.iter().map(|part| tail(part, share)).collect();
        let left = room.saturating_sub(parts.iter().map(|part| width(part)).sum());
        let title = Span::styled(clip(title, left.min(TITLE_CELLS)).to_string(), STRONG);
        let mut line = dotted(std::iter::once(title).chain(parts.into_iter().map(Span::raw)));
        line.spans
            .splice(..0, [look::mark(session.state), " ".into()]);
        line
    }

    fn folder(&self, path: &str) -> String {
        let below_home = self.home.as_ref().and_then(|home| paths::below(home, path));
        match below_home {
            Some("") | None => one_line(path),
            Some(rest) => one_line(&format!("~/{rest}")),
        }
    }

    fn state(&self, session: &Session) -> Line<'static> {
        let worked = session.updated_at.datetime().unwrap_or(self.now);
        let machine = session.machine.as_deref().map(one_line);
        let parts = [
            machine.map(|name| t!(lang(), "on {name}", "{name}에서 작업")),
            Some(self.why(session)),
            Some(app::time::ago((self.now - worked).num_seconds(), lang())),
        ];
        let agent = look::agent(&session.provider, &session.agent);
        dotted(std::iter::once(agent).chain(parts.into_iter().flatten().map(Span::raw)))
    }

    fn command(&self, session: &Session) -> String {
        let agents = &self.overview.agents;
        harmless(&lines::carry_on(
            session,
            agents,
            self.data_dir,
            Shell::NATIVE,
        ))
    }

    fn why(&self, session: &Session) -> String {
        let lang = lang();
        match (session.state, &session.limit_resets_at) {
            (State::Limit, Some(reset)) if *reset > Timestamp::from(self.now) => {
                let reset = look::time(reset);
                t!(lang, "usage limit until {reset}", "{reset}까지 사용 한도")
            }
            (State::Limit, Some(_)) => {
                t!(lang, "usage limit, since reset", "사용 한도 (지금은 풀림)")
            }
            (State::Limit, None) => t!(lang, "usage limit", "사용 한도"),
            (State::Interrupted, _) => t!(lang, "interrupted", "중단됨"),
            _ if session.status == Some(Status::Handoff) => {
                t!(lang, "marked for handoff", "인계 대기로 표시됨")
            }
            _ if session.status == Some(Status::Blocked) => t!(lang, "blocked", "막힘"),
            _ => t!(lang, "open", "열려 있음"),
        }
    }

    fn agents(&self, joins_free: bool) -> Vec<Line<'static>> {
        let statuses = self.overview.agents.iter();
        let known = statuses.filter_map(|status| Some((status.agent()?, status)));
        let (joined, apart): (Vec<_>, Vec<_>) = known.partition(|(_, status)| {
            joins_free && status.is_free() && status.used_percent.is_none()
        });
        let widest = apart.iter().map(|(agent, _)| width(agent.name)).max();
        let line = |(agent, status): (&Agent, &AgentStatus)| {
            let name = look::agent(agent.provider, agent.agent);
            let mut line = fit(name, widest.unwrap_or(0) + 2);
            line.push_span(room_left(status));
            line
        };
        let mut lines: Vec<Line<'static>> = apart.into_iter().map(line).collect();
        if !joined.is_empty() {
            let names: Vec<&str> = joined.iter().map(|(agent, _)| agent.name).collect();
            let names = names.join(", ");
            let free = t!(lang(), "free: {names}", "여유 있음: {names}");
            lines.extend(wrap(&free, self.cells - 2).into_iter().map(Line::from));
        }
        lines.into_iter().map(|line| indented(2, line)).collect()
    }
}

fn room_left(status: &AgentStatus) -> Span<'static> {
    let lang = lang();
    let reset = status.limit_resets_at.as_ref().map(look::time);
    if status.at_limit {
        let text = match reset {
            Some(reset) => t!(lang, "at its limit until {reset}", "{reset}까지 사용 한도"),
            None => t!(lang, "at its limit", "사용 한도"),
        };
        return Span::styled(text, BAD);
    }
    let (room, style) = match status.is_nearly_spent() {
        true => (
            tr("nearly spent", "거의 소진"),
            look::mark(State::Interrupted).style,
        ),
        false if !status.can_start => (tr("not on PATH", "PATH에 없음"), QUIET),
        false => (tr("free", "여유 있음"), PLAIN),
    };
    let used = status.used_percent;
    let used = used.map(|used| t!(lang, ", {used}% used", ", {used}% 사용"));
    let reset = reset.map(|reset| t!(lang, ", resets {reset}", ", {reset} 초기화"));
    let parts = [Some(room.to_owned()), used, reset];
    Span::styled(parts.into_iter().flatten().collect::<String>(), style)
}

fn indented(cells: usize, mut line: Line<'static>) -> Line<'static> {
    line.spans.insert(0, " ".repeat(cells).into());
    line
}
