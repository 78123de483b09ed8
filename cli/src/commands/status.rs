use std::process::ExitCode;

use app::api::{AgentStatus, Overview};
use app::{Result, Session, Shell, State, Status, Timestamp, lines, t};
use chrono::{DateTime, Utc};
use ratatui::text::{Line, Span};
use server::git::Place;
use server::paths;
use server::store::View;
use server::work::{self, Scope};

use crate::context::Context;
use crate::language::{lang, tr};
use crate::render::look::{self, ACCENT, BAD, PLAIN, QUIET, STRONG};
use crate::render::text::{clip, dotted, fit, one_line, to_ansi, width};
use crate::{actions, env};

/// Of each kind, so that the whole fits one screen.
const MOST_SHOWN: usize = 4;
const TITLE_CELLS: usize = 56;

#[derive(clap::Args, Default)]
#[command(about = tr("Show what waits, what runs, and which agents are free", "대기 중인 작업, 진행 중인 작업, 여유 있는 에이전트를 보여 줍니다"))]
pub struct Args {
    #[arg(long, help = tr("All projects, not only this one", "이 프로젝트만이 아니라 모든 프로젝트"))]
    all: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let store = context.store()?;
    let here = context.cwd().ok().map(|folder| Place::of(&folder));
    let (overview, place) = store.read(|view| {
        let place = match here {
            Some(place) if !args.all && is_project(view, &place)? => Some(place),
            _ => None,
        };
        let installed = actions::installed_agents();
        let scope = Scope { place, installed };
        Ok((work::status(view, &scope)?, scope.place))
    })?;
    context.emit(&overview, || {
        let screen = Screen {
            overview: &overview,
            place: place.as_ref(),
            data_dir: env::unusual_data_dir(&store),
            now: store.now(),
        };
        to_ansi(&screen.lines())
    })
}

/// A plain folder, or a home that keeps dotfiles, is a project only once a session has run in it.
fn is_project(view: &View<'_>, place: &Place) -> Result<bool> {
    let home = env::home().and_then(|home| paths::from_native(&home));
    let is_home = home.is_some_and(|home| paths::real(&home) == place.project);
    Ok((place.is_repository() && !is_home) || view.has_sessions_in(&place.project)?)
}

struct Screen<'a> {
    overview: &'a Overview,
    /// None for all projects.
    place: Option<&'a Place>,
    data_dir: Option<&'a str>,
    now: DateTime<Utc>,
}

impl Screen<'_> {
    fn lines(&self) -> Vec<Line<'static>> {
        let scope = self.place.map_or_else(
            || tr("All projects", "모든 프로젝트").to_owned(),
            |place| one_line(&place.project),
        );
        let mut lines = vec![Line::styled(scope, STRONG)];
        let mut section = |title: &'static str, body: Vec<Line<'static>>, nothing: &'static str| {
            lines.extend([Line::default(), Span::styled(title, ACCENT).into()]);
            if body.is_empty() {
                lines.push(indented(2, Span::styled(nothing, QUIET).into()));
            }
            lines.extend(body);
        };
        section(
            tr("Waiting", "대기 중"),
            self.sessions(&self.overview.waiting, "--waiting"),
            tr("Nothing waits.", "대기 중인 작업이 없습니다."),
        );
        section(
            tr("Running", "진행 중"),
            self.sessions(&self.overview.running, "--state active"),
            tr("Nothing runs.", "진행 중인 작업이 없습니다."),
        );
        section(
            tr("Agents", "에이전트"),
            self.agents(),
            tr(
                "None was found. Install one, then run: relay install",
                "에이전트가 없습니다. 하나를 설치한 뒤 실행하세요: relay install",
            ),
        );
        lines
    }

    fn sessions(&self, sessions: &[Session], filter: &str) -> Vec<Line<'static>> {
        let shown = sessions.iter().take(MOST_SHOWN);
        let mut lines: Vec<_> = shown.flat_map(|session| self.session(session)).collect();
        if sessions.len() > MOST_SHOWN {
            let project = self.place.map_or("", |_| " --project .");
            let more = t!(
                lang(),
                "There are more: relay list {filter}{project}",
                "더 있습니다: relay list {filter}{project}"
            );
            lines.push(indented(2, Span::styled(more, QUIET).into()));
        }
        lines
    }

    fn session(&self, session: &Session) -> [Line<'static>; 3] {
        let title = clip(one_line(session.display_name()), TITLE_CELLS).to_string();
        let folder = &session.working_directory;
        let is_here = |place: &Place| paths::below(&place.worktree, &paths::real(folder)).is_some();
        let machine = session.machine.as_ref();
        let whereabouts = [
            session.branch().map(str::to_owned),
            (!self.place.is_some_and(is_here)).then(|| folder.clone()),
            machine.map(|name| t!(lang(), "on {name}", "{name}에서")),
        ];
        let whereabouts = whereabouts.into_iter().flatten();
        let whereabouts = whereabouts.map(|part| Span::raw(one_line(&part)));
        let mut first = dotted(std::iter::once(Span::styled(title, STRONG)).chain(whereabouts));
        first
            .spans
            .splice(..0, [look::mark(session.state), " ".into()]);
        let worked = session.updated_at.datetime().unwrap_or(self.now);
        let standing = dotted([
            look::agent(&session.provider, &session.agent),
            Span::raw(self.why(session)),
            Span::raw(app::time::ago((self.now - worked).num_seconds(), lang())),
        ]);
        let agents = &self.overview.agents;
        let command = lines::carry_on(session, agents, self.data_dir, Shell::NATIVE);
        [
            indented(2, first),
            indented(4, standing),
            indented(
                4,
                Span::styled(crate::render::harmless(&command), QUIET).into(),
            ),
        ]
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

    fn agents(&self) -> Vec<Line<'static>> {
        let statuses = self.overview.agents.iter();
        let known = statuses.filter_map(|status| Some((status.agent()?, status)));
        let widest = known.clone().map(|(agent, _)| width(agent.name)).max();
        let line = |(agent, status): (&app::Agent, &AgentStatus)| {
            let name = look::agent(agent.provider, agent.agent);
            let mut line = fit(name, widest.unwrap_or(0) + 2);
            line.push_span(room_left(status));
            indented(2, line)
        };
        known.map(line).collect()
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
