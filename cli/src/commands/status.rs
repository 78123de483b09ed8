use std::process::ExitCode;

use app::api::Overview;
use app::{Result, Timestamp};
use serde::Serialize;
use server::store::View;
use server::sync;
use server::system::git::Place;
use server::system::paths;
use server::work::{self, Scope};

use crate::context::Context;
use crate::language::{lang, tr};
use crate::render::status::Screen;
use crate::{actions, env, render};

#[derive(clap::Args, Default)]
#[command(about = tr("Show what waits, what runs, and which agents are free", "대기 중인 작업, 진행 중인 작업, 여유 있는 에이전트를 보여 줍니다"))]
pub struct Args {
    #[arg(long, help = tr("All projects, not only this one", "이 프로젝트만이 아니라 모든 프로젝트"))]
    all: bool,
}

#[derive(Serialize)]
struct Body<'a> {
    #[serde(flatten)]
    overview: &'a Overview,
    #[serde(skip_serializing_if = "Option::is_none")]
    sync: Option<SyncBody<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SyncBody<'a> {
    last_worked: Option<&'a Timestamp>,
    problem: Option<&'a str>,
    unsent: u64,
    unsendable: &'a [String],
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let store = context.store()?;
    actions::sync_in_background(&store, sync::Occasion::Choice);
    sync::wait_for_fetch_until(store.dir(), std::time::Instant::now() + sync::BRIEF_WAIT);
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
    let health = sync::health(&store);
    let body = Body {
        overview: &overview,
        sync: health.as_ref().map(|health| SyncBody {
            last_worked: health.last_worked.as_ref(),
            problem: health.problem.as_ref().map(|problem| problem.get(lang())),
            unsent: health.unsent,
            unsendable: &health.unsendable,
        }),
    };
    context.emit(&body, || {
        let screen = Screen {
            overview: &overview,
            place: place.as_ref(),
            sync: health.as_ref(),
            home: home(),
            data_dir: env::unusual_data_dir(&store),
            now: store.now(),
            cells: render::line_room(),
        };
        render::text::to_ansi(&screen.lines(render::screen_room()))
    })
}

/// A plain folder, or a home that keeps dotfiles, is a project only once a session has run in it.
fn is_project(view: &View<'_>, place: &Place) -> Result<bool> {
    let is_home = home().is_some_and(|home| home == place.project);
    Ok((place.is_repository() && !is_home) || view.has_sessions_in(&place.project)?)
}

fn home() -> Option<String> {
    Some(paths::real(&paths::from_native(&env::home()?)?))
}
