//! The one place that decides which work is meant when no session is named.

use app::{AgentKind, Error, ErrorCode, Result, Session, Shell, Status, Timestamp, lines, text};
use chrono::TimeDelta;
use serde_json::json;

use super::{Project, Topic, recency};
use crate::capture::{all_current, current};
use crate::session::Record;
use crate::store::View;
use crate::store::projects::Latest;
use crate::system::git::Place;
use crate::text::{clip, secrets};

/// A prompt links nothing older than this, unless it waits.
const RECENT: TimeDelta = TimeDelta::days(7);
/// Waiting work that the user has gone on editing beside for this long was given up.
const GIVEN_UP_AFTER: TimeDelta = TimeDelta::days(1);
const MAX_WAITING: u32 = 20;
const MAX_LATEST: u32 = 8;
const MAX_LATEST_FOR_TOPIC: u32 = 40;
const MAX_LISTED: usize = 8;
/// A longer answer than this tells of work, even where no edit was seen.
const ACKNOWLEDGEMENT: usize = 200;

/// What is known of the work that is meant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted<'a> {
    /// The Agent Session IDs of those who ask.
    pub except: &'a [&'a str],
    pub agent: Option<AgentKind>,
    pub topic: &'a [String],
    pub reach: Reach,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    /// Waiting work, or else the latest.
    #[default]
    Any,
    Waiting,
    /// Whatever was done last, in order to look at it. A run that another agent started counts.
    Latest,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Take(Session),
    /// It could be any of these, newest first.
    Unclear(Vec<Session>),
    /// Nothing here, and these wait in the project's other worktrees.
    Elsewhere(Vec<Session>),
    /// Too old, or from another worktree: worth reading, but not to be linked unasked.
    Distant(Session),
    Nothing,
}

pub fn choose(view: &View<'_>, place: &Place, wanted: &Wanted<'_>) -> Result<Choice> {
    let chooser = Chooser {
        view,
        project: view.project(place)?,
        wanted,
        topic: Topic::new(wanted.topic),
    };
    chooser.choose()
}

/// Whether a bare "continue" in a new session in the same folder would take exactly this one.
pub fn continue_takes(view: &View<'_>, session: &Session) -> Result<bool> {
    let place = Place::of(&session.working_directory);
    let choice = choose(view, &place, &Wanted::default())?;
    Ok(matches!(choice, Choice::Take(taken) if taken.id == session.id))
}

struct Chooser<'a> {
    view: &'a View<'a>,
    project: Project,
    wanted: &'a Wanted<'a>,
    topic: Topic,
}

impl Chooser<'_> {
    fn choose(&self) -> Result<Choice> {
        let (here, elsewhere): (Vec<Record>, Vec<Record>) = self
            .candidates()?
            .into_iter()
            .partition(|record| self.is_here(record));
        let since = Timestamp::from(self.view.now() - RECENT);
        // Work waits for as long as it takes, but does not compete with what has only just stopped.
        let just_stopped =
            |record: &Record| record.session.waiting && record.session.updated_at >= since;
        let counts_any_age = !self.wanted.topic.is_empty() || !here.iter().any(just_stopped);
        let is_recent = |record: &Record| {
            record.session.updated_at >= since || (record.session.waiting && counts_any_age)
        };
        let (recent, old): (Vec<Record>, Vec<Record>) = here.into_iter().partition(is_recent);
        if let Some(choice) = self.among(self.on_topic(recent)?)? {
            return Ok(choice);
        }
        let (waiting, older): (Vec<Record>, Vec<Record>) =
            elsewhere.into_iter().partition(is_recent);
        if !waiting.is_empty() {
            return Ok(Choice::Elsewhere(listed(self.on_topic(waiting)?)));
        }
        let counts =
            |record: &Record| record.session.waiting || self.wanted.reach != Reach::Waiting;
        let mut distant = old.into_iter().chain(older).find(counts);
        if distant.is_none() && self.wanted.reach != Reach::Waiting {
            distant = self.records(self.latest(None, true)?)?.into_iter().next();
        }
        Ok(distant.map_or(Choice::Nothing, |record| Choice::Distant(record.session)))
    }

    /// What waits in the project, and this worktree's latest work. Newest first.
    fn candidates(&self) -> Result<Vec<Record>> {
        let mut sessions = Vec::new();
        for path in self.project.paths() {
            sessions.extend(all_current(
                self.view,
                self.view.unsettled(Some(path), MAX_WAITING)?,
            )?);
        }
        sessions.retain(|session| session.waiting);
        let yesterday = Timestamp::from(self.view.now() - GIVEN_UP_AFTER);
        // Later work shows whether that was given up.
        if self.wanted.reach != Reach::Waiting
            || sessions.iter().any(|it| it.updated_at < yesterday)
        {
            let worktree = Some(self.project.place.worktree.as_str());
            let mut latest = self.latest(worktree, self.wanted.reach == Reach::Latest)?;
            if latest.is_empty() {
                latest = self.latest(worktree, true)?;
            }
            sessions.extend(latest);
        }
        let mut records = self.records(sessions)?;
        records.retain(|record| record.session.waiting || self.is_here(record));
        Ok(records)
    }

    fn latest(&self, worktree: Option<&str>, with_runs: bool) -> Result<Vec<Session>> {
        let mut found = Vec::new();
        for path in self.project.paths() {
            let latest = Latest {
                // Under a former path, the worktree had another name too.
                worktree: worktree.filter(|_| path == self.project.place.project),
                agent: self.wanted.agent.map(AgentKind::agent),
                with_runs,
                limit: match self.wanted.topic {
                    [] => MAX_LATEST,
                    _ => MAX_LATEST_FOR_TOPIC,
                },
            };
            found.extend(self.view.latest_in(path, latest)?);
        }
        found.retain(|session| self.is_wanted(session));
        Ok(found)
    }

    fn is_wanted(&self, session: &Session) -> bool {
        let is_by = |kind: AgentKind| session.agent == kind.agent().agent;
        let id = session.provider_session_id.as_str();
        !self.wanted.except.contains(&id) && self.wanted.agent.is_none_or(is_by)
    }

    fn records(&self, mut sessions: Vec<Session>) -> Result<Vec<Record>> {
        sessions.retain(|session| self.is_wanted(session));
        sessions.sort_by_cached_key(|session| {
            (recency(self.view, &session.updated_at), session.id.clone())
        });
        sessions.dedup_by(|one, other| one.id == other.id);
        let record = |session| {
            let mut record = self.view.record(current(self.view, session)?)?;
            self.project.relocate(&mut record);
            Ok(record)
        };
        sessions.into_iter().map(record).collect()
    }

    fn is_here(&self, record: &Record) -> bool {
        record.worktree == self.project.place.worktree || record.session.machine.is_some()
    }

    /// Those that fit the topic best. A topic that fits none may be in other words or another language.
    fn on_topic(&self, records: Vec<Record>) -> Result<Vec<Record>> {
        let fit = |record: &Record| {
            let matches = self.topic.matches(self.view, record)?;
            let counts = record.session.waiting || self.topic.is_named_by(matches);
            Ok(if counts { matches } else { 0 })
        };
        let fits: Vec<usize> = records.iter().map(fit).collect::<Result<_>>()?;
        let best = fits.iter().copied().max();
        let rated = records.into_iter().zip(fits);
        Ok(rated
            .filter_map(|(record, fit)| (Some(fit) == best).then_some(record))
            .collect())
    }

    fn among(&self, mut records: Vec<Record>) -> Result<Option<Choice>> {
        if self.wanted.reach == Reach::Latest {
            return Ok(records.into_iter().next().map(take));
        }
        let given_up: Vec<String> = records
            .iter()
            .filter(|it| self.was_given_up(it, &records))
            .map(|it| it.session.id.clone())
            .collect();
        let counts = |session: &Session| session.waiting || self.wanted.reach != Reach::Waiting;
        records.retain(|record| counts(&record.session) && !given_up.contains(&record.session.id));
        let waiting = self.waiting_work(&records)?;
        let Some(newest) = waiting.first().map(|index| records[*index].session.clone()) else {
            let latest = records.into_iter().next();
            return latest.map(|latest| self.furthest(latest)).transpose();
        };
        let rival = records.iter().position(|other| self.rivals(other, &newest));
        Ok(Some(match (waiting.len(), rival) {
            (1, None) => Choice::Take(newest),
            _ => {
                let is_listed = |index: &usize| waiting.contains(index) || rival == Some(*index);
                let indexed = records.into_iter().enumerate();
                let kept =
                    indexed.filter_map(|(index, record)| is_listed(&index).then_some(record));
                Choice::Unclear(listed(kept.collect()))
            }
        }))
    }

    /// The indexes of those that wait. Where one continues another, its handoff covers both.
    fn waiting_work(&self, records: &[Record]) -> Result<Vec<usize>> {
        let waiting = || (0..records.len()).filter(|index| records[*index].session.waiting);
        let mut kept = Vec::new();
        'sessions: for index in waiting() {
            for other in waiting().filter(|other| *other != index) {
                let (session, other) = (&records[index].session, &records[other].session);
                if other.parent_session_id.is_some()
                    && self.view.descends_from(&other.id, &session.id)?
                {
                    continue 'sessions;
                }
            }
            kept.push(index);
        }
        Ok(kept)
    }

    /// A later session competes with waiting work if it edited files and has come to rest.
    fn rivals(&self, other: &Record, waiting: &Session) -> bool {
        let session = &other.session;
        recency(self.view, &session.updated_at) < recency(self.view, &waiting.updated_at)
            && !other.work.files.is_empty()
            && !other.is_in_mid_turn()
            && !session.waiting
            && !session.taken_up
            && session.status != Some(Status::Done)
    }

    fn was_given_up(&self, Record { session, .. }: &Record, others: &[Record]) -> bool {
        let edited_much_later = |other: &Record| {
            let at = &other.session.updated_at;
            let times = session.updated_at.datetime().zip(at.datetime());
            !other.work.files.is_empty()
                && !other.is_in_mid_turn()
                && other.session.status != Some(Status::Done)
                && !at.is_ahead_of(self.view.now())
                && times.is_some_and(|(stopped, edited)| edited - stopped > GIVEN_UP_AFTER)
        };
        session.waiting
            && session.status != Some(Status::Handoff)
            && others.iter().any(edited_much_later)
    }

    /// The session that has got furthest with this one's work, unless an agent was named.
    fn furthest(&self, mut record: Record) -> Result<Choice> {
        if self.wanted.agent.is_some() {
            return Ok(take(record));
        }
        if record.session.taken_up {
            let since = record.session.updated_at.as_str();
            let successor = self.view.latest_successor(&record.session.id, since)?;
            let successor = self.records(Vec::from_iter(successor))?.pop();
            record = successor.filter(has_begun).unwrap_or(record);
        }
        if !has_begun(&record) {
            let parent = Vec::from_iter(self.view.parent(&record.session)?);
            record = self.records(parent)?.pop().unwrap_or(record);
        }
        Ok(take(record))
    }
}

/// Whether it has got beyond being told to go on and saying that it will.
fn has_begun(record: &Record) -> bool {
    record.shows_work()
        || record.session.note().is_some()
        || !record.work.todos.is_empty()
        || record.work.checks.failure.is_some()
        || record.story.summary().answer_chars > ACKNOWLEDGEMENT
}

fn take(record: Record) -> Choice {
    Choice::Take(record.session)
}

fn listed(records: Vec<Record>) -> Vec<Session> {
    let first = records.into_iter().take(MAX_LISTED);
    first.map(|record| record.session).collect()
}

/// What `handoff` and `pass` take when no session is named. They mix nothing up by reaching
/// further than a prompt does, since one only reads and the other starts in the session's folder.
pub fn latest_work(view: &View<'_>, folder: &str, except: &[&str]) -> Result<Session> {
    let place = Place::of(folder);
    let wanted = Wanted {
        except,
        ..Wanted::default()
    };
    match choose(view, &place, &wanted)? {
        Choice::Take(session) | Choice::Distant(session) => Ok(session),
        Choice::Elsewhere(mut sessions) if sessions.len() == 1 => Ok(sessions.remove(0)),
        Choice::Unclear(sessions) | Choice::Elsewhere(sessions) => Err(unclear(&sessions)),
        // A row that the TypeScript Relay wrote is filed under its bare folder at first.
        Choice::Nothing if folder != place.project => {
            let latest = view.recent_work(folder, folder, except, 1)?.pop();
            latest.ok_or_else(|| no_work(&place.project))
        }
        Choice::Nothing => Err(no_work(&place.project)),
    }
}

/// The work that waits in this worktree or else in another of the project, and that the topic names, if one is given.
pub fn waiting_work(view: &View<'_>, folder: &str, topic: &[String]) -> Result<Option<Session>> {
    named(view, folder, topic, Reach::Waiting)
}

/// The work that these words name.
pub fn work_about(view: &View<'_>, folder: &str, topic: &[String]) -> Result<Session> {
    let words = topic.join(" ");
    let message = text!(
        "No session here has the ID or the topic {words}",
        "ID나 주제가 {words}인 세션이 여기에 없습니다"
    );
    named(view, folder, topic, Reach::Any)?
        .ok_or_else(|| Error::new(ErrorCode::SessionNotFound, message).try_command("relay status"))
}

fn named(view: &View<'_>, folder: &str, words: &[String], reach: Reach) -> Result<Option<Session>> {
    let (wanted, topic) = (
        Wanted {
            topic: words,
            reach,
            ..Wanted::default()
        },
        Topic::new(words),
    );
    let found = match choose(view, &Place::of(folder), &wanted)? {
        Choice::Take(session) => vec![session],
        Choice::Unclear(sessions) | Choice::Elsewhere(sessions) => sessions,
        Choice::Distant(session) if !words.is_empty() => vec![session],
        _ => Vec::new(),
    };
    let mut fitting = Vec::new();
    for session in found {
        let matches = topic.matches(view, &view.record(session.clone())?)?;
        fitting.extend((words.is_empty() || topic.is_named_by(matches)).then_some(session));
    }
    match fitting.len() {
        0 | 1 => Ok(fitting.pop()),
        _ => Err(unclear(&fitting)),
    }
}

fn no_work(project: &str) -> Error {
    let message = text!(
        "No earlier session has done any work in {project}",
        "{project}에서 작업한 이전 세션이 없습니다"
    );
    Error::new(ErrorCode::SessionNotFound, message).try_command("relay list")
}

fn unclear(sessions: &[Session]) -> Error {
    let line = |session: &Session| {
        let (id, folder) = (session.handle(), &session.working_directory);
        let name = clip::one_line(&secrets::mask(session.display_name()), 60);
        format!("\n  {id} · {} · {name} · {folder}", session.agent_label())
    };
    let list: String = sessions.iter().map(line).collect();
    let message = text!(
        "Several sessions could be meant; name one by its ID:{list}",
        "해당하는 세션이 여러 개입니다. ID로 하나를 지정하세요:{list}"
    );
    let choice = |session: &Session| {
        let id = &session.provider_session_id;
        json!({ "providerSessionId": id, "provider": session.provider })
    };
    let choices: Vec<_> = sessions.iter().map(choice).collect();
    let example = lines::command_on("handoff", &sessions[0], "", Shell::NATIVE);
    Error::new(ErrorCode::AmbiguousSessionId, message)
        .try_command(example)
        .with_details(json!({ "choices": choices }))
}
