//! What is known of a session. A fact changes it through [`Record::apply`], and another machine's
//! copy through [`Stamped::merge`]. Nothing here reads the store or knows an agent.

mod apply;
mod bookmark;
mod checks;
pub(crate) mod clues;
mod forget;
mod merge;
mod moving;
pub(crate) mod older;
pub mod progress;
pub mod rules;
mod stamps;
pub mod story;
#[cfg(test)]
mod tests;
mod work;

use app::session::{AUTOMATIC_SUMMARY, folder_name};
use app::{Session, State, Timestamp};
use uuid::Uuid;

pub use self::apply::Source;
pub use self::bookmark::Bookmark;
pub use self::checks::Checks;
pub(crate) use self::forget::{Eraser, Extent};
pub(crate) use self::merge::{Incoming, Stamped};
pub use self::progress::{Identity, Progress};
pub(crate) use self::stamps::Lineage;
pub use self::stamps::{LeftBehind, Machine, Part, SentCode, Stamps};
use self::story::Story;
pub use self::work::WorkState;
use crate::facts::Turn;
use crate::system::git::Place;
use crate::system::life_sign::LifeSign;
use crate::text::input;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// As the JSON shows it.
    pub session: Session,
    pub worktree: String,
    /// What was said. Only its summary is there until the store is asked to load it.
    pub story: Story,
    /// What was done.
    pub work: WorkState,
    pub progress: Progress,
    /// Whether the store has yet to get it.
    pub is_new: bool,
}

impl Record {
    /// A session as a hook makes it. `folder` is normalised.
    pub fn new(provider: &str, agent: &str, session_id: &str, folder: &str, at: Timestamp) -> Self {
        let place = Place::of(folder);
        let session = Session {
            id: format!("ses_{}", Uuid::new_v4()),
            provider: provider.to_owned(),
            agent: agent.to_owned(),
            provider_session_id: session_id.to_owned(),
            session_name: Some(folder_name(folder).chars().take(input::MAX_NAME).collect()),
            working_directory: folder.to_owned(),
            summary: AUTOMATIC_SUMMARY.to_owned(),
            created_at: at.clone(),
            updated_at: at,
            project: place.project,
            ..Session::default()
        };
        Self {
            session,
            worktree: place.worktree,
            is_new: true,
            ..Self::default()
        }
    }

    pub fn link_to(&mut self, parent: &Session) {
        self.session.parent_session_id = Some(parent.id.clone());
        self.work.inherited_title.clone_from(&parent.title);
    }

    /// The session is working again, whatever had stopped it.
    pub fn resume(&mut self, at: &Timestamp) {
        if let Some(bookmark) = &mut self.progress.transcript {
            bookmark.resumed_at = at.clone();
        }
        self.work.turn = Some(Turn::Finished);
    }

    /// Ends a run of changes: brings the story within its limit, and the fields that follow from it
    /// and from the work into line.
    pub(crate) fn settle(&mut self) {
        let Self {
            session,
            story,
            work,
            ..
        } = self;
        if let Some(chosen) = work.chosen.as_ref().filter(|_| story.is_loaded()) {
            story.drop_choosing(chosen);
        }
        story.settle(work.inherited_title.is_some());
        let own_title = work.given_title.as_ref().or(story.summary().title.as_ref());
        // One piece of work keeps one title. A fork may be another.
        session.title = match work.origin {
            None => work.inherited_title.as_ref().or(own_title),
            Some(_) => own_title.or(work.inherited_title.as_ref()),
        }
        .cloned();
        session.last_clue.clone_from(&story.summary().last_line);
        session.limit_resets_at = None;
        match &work.turn {
            Some(Turn::Limit { resets_at }) => {
                (session.state, session.limit_resets_at) = (State::Limit, resets_at.clone())
            }
            Some(Turn::Interrupted) => session.state = State::Interrupted,
            _ => {}
        }
    }

    /// A note aside, real work is an edit or a request other than "go on".
    pub fn shows_work(&self) -> bool {
        let has_request = self.story.summary().title.is_some() && !self.work.may_be_hidden;
        !self.is_aside() && (has_request || !self.work.files.is_empty())
    }

    /// Whether its transcript has shown it to be a side chat or a subagent, whose hooks did not say so.
    pub(crate) fn is_aside(&self) -> bool {
        let bookmark = self.progress.transcript.as_ref();
        bookmark.is_some_and(|bookmark| bookmark.memory.is_subagent)
    }

    /// Whether it has done more than be told to go on.
    pub(crate) fn has_news(&self) -> bool {
        self.shows_work() || self.session.note().is_some() || self.story.summary().answer_chars > 0
    }

    /// A transcript's path alone is no clue: every session has one.
    pub fn has_clues(&self) -> bool {
        let work = &self.work;
        self.story.summary().last_line.is_some()
            || !work.files.is_empty()
            || !work.todos.is_empty()
            || work.checks.failure.is_some()
    }

    /// Whether its process is known to have gone, though it may never have said so.
    pub fn has_died(&self) -> bool {
        let sign = self.progress.window.life_sign.as_ref();
        self.session.machine.is_none() && sign.is_some_and(LifeSign::has_died)
    }

    pub fn is_in_mid_turn(&self) -> bool {
        self.work.turn == Some(Turn::Open) && self.session.state == State::Active
    }
}
