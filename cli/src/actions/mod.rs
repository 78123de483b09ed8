//! What the commands, the picker and MCP all do. Nothing here knows of any of them.

mod background;
mod caller;
mod forget;
mod pass;
mod recall;
pub mod waiting;

use app::api::Handoff;
use app::session::Git;
use app::{AGENTS, AgentKind, Result, Session, t};
use server::capture::spool;
use server::handoff::project_rules;
use server::handoff::{Options, quoting};
use server::store::{NewSession, SessionRef};
use server::system::git::Place;
use server::text::input::{self, optional};
use server::{Store, work};

pub use self::background::{accompany_agent, detached, sync_in_background, sync_when_due};
pub use self::caller::calling_agent;
pub use self::forget::{forget, read_words};
pub use self::pass::{Launch, pass};
pub use self::recall::recall;
use crate::env;
use crate::language::lang;
use crate::setup::places::has_program;

pub fn session_ref(
    id_name: &str,
    id: &str,
    provider_name: &str,
    provider: Option<&str>,
) -> Result<SessionRef> {
    Ok(SessionRef {
        id: input::session_id(id_name, id)?,
        provider: optional(provider_name, provider, input::slug)?,
    })
}

/// Where the repository at `folder` stands. It runs git, so call it before taking the write lock.
pub fn git_status(store: &Store, folder: &str) -> Option<Git> {
    if env::is_on("RELAY_NO_GIT") {
        None
    } else {
        Place::of(folder).status(store.now().into())
    }
}

/// Those that can be started. A settings folder outlasts its program, and so shows nothing.
pub fn installed_agents() -> Vec<AgentKind> {
    let found = AGENTS.iter().filter(|agent| has_program(agent));
    found.map(|agent| agent.kind).collect()
}

/// By either ID. If its folder was renamed to the one that `folder` lies in, it is given there.
pub fn find_work(store: &Store, target: &SessionRef, folder: Option<&str>) -> Result<Session> {
    store.read(|view| {
        let session = server::capture::current(view, view.find_by_either_id(target)?)?;
        match folder {
            Some(folder) => view.seen_from(folder, session),
            None => Ok(session),
        }
    })
}

/// The work that "continue" would take in `folder`, which is never one of the sessions in `except`.
pub fn default_work(store: &Store, folder: &str, except: &[&str]) -> Result<Session> {
    sync_in_background(store, server::sync::Occasion::Choice);
    server::sync::wait_for_fetch(store.dir());
    store.read(|view| work::latest_work(view, folder, except))
}

/// `callers` are the Agent Session IDs of those who ask.
pub fn handoff(store: &Store, session: &Session, callers: &[&str]) -> Result<Handoff> {
    handoff_with(store, session, callers, Options::new(lang()))
}

/// An agent whose hooks do not run gets the project's rules and the message of `relay pass` here.
pub fn handoff_with(
    store: &Store,
    session: &Session,
    callers: &[&str],
    mut options: Options,
) -> Result<Handoff> {
    options.asks_git = !env::is_on("RELAY_NO_GIT");
    store.read(|view| {
        let mut handoff = server::handoff::handoff(view, session, &options)?;
        handoff.markdown += &project_rules::untold(view, session, callers, options.lang)?;
        if let Some(message) = view.pass_message(&session.id)? {
            let message = quoting::block(&message);
            handoff.markdown += &t!(
                options.lang,
                "\nThe user added this instruction when passing the work on:\n{message}",
                "\n사용자가 작업을 넘기며 덧붙인 지시입니다:\n{message}"
            );
        }
        Ok(handoff)
    })
}

/// Returns the child and the parent.
pub fn link(
    store: &Store,
    parent: &SessionRef,
    mut child: NewSession,
    folder: Option<&str>,
) -> Result<(Session, Session)> {
    let child_folder =
        store.read(
            |view| match (view.try_find(&child.provider, &child.session_id)?, folder) {
                (Some(existing), _) => Ok(existing.working_directory),
                (None, Some(given)) => Ok(given.to_owned()),
                (None, None) => Ok(view.find(parent)?.working_directory),
            },
        );
    child.git = child_folder
        .ok()
        .and_then(|folder| git_status(store, &folder));
    spool::write(store, |writer| writer.take_over(parent, child, folder))
}
