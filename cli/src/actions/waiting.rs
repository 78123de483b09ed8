//! `pass --wait`: until there is work that has stopped, and an agent that is free.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use app::api::AgentStatus;
use app::{Agent, Result, Session, State, Status, Timestamp, t};
use chrono::{DateTime, TimeDelta, Utc};
use server::session::Record;
use server::sync::{self, Occasion};
use server::{Store, agents, capture, work};

use super::pass::{first_free, statuses};
use crate::context;
use crate::language::lang;
use crate::render::{self, look, text};

const TICK: Duration = Duration::from_secs(1);
/// By the wall clock, which goes on while the machine sleeps.
const BETWEEN_LOOKS: TimeDelta = TimeDelta::seconds(3);

pub struct Wait<'a> {
    pub store: &'a Store,
    pub folder: &'a str,
    /// None for any that is free.
    pub agent: Option<&'static Agent>,
    /// The Relay ID of the work, once that is known.
    pub session: Option<String>,
    pub topic: Vec<String>,
    pub began: Timestamp,
}

pub enum Outcome {
    Pass(Box<Session>, &'static Agent),
    /// In the session's own agent.
    Resume(Box<Session>, &'static Agent),
    /// With the reason.
    Nothing(String),
}

/// What it waits for, and until when, if that is known.
type Awaited = (String, Option<DateTime<Utc>>);

impl Wait<'_> {
    pub fn run(mut self) -> Result<Outcome> {
        let (mut awaited, mut looked_at, mut has_waited) =
            (Awaited::default(), DateTime::default(), false);
        let is_terminal = std::io::stderr().is_terminal();
        let outcome = loop {
            let now = Utc::now();
            if (now - looked_at).abs() >= BETWEEN_LOOKS {
                looked_at = now;
                match self.look(&mut has_waited) {
                    Ok(Err(next)) => {
                        if next != awaited && !is_terminal {
                            context::remark(&next.0);
                        }
                        awaited = next;
                    }
                    Ok(Ok(outcome)) => break Ok(outcome),
                    Err(error) => break Err(error),
                }
            }
            if is_terminal {
                redraw(&format!("{}{}", awaited.0, countdown(awaited.1, now)));
            }
            std::thread::sleep(TICK);
        };
        if is_terminal {
            redraw("");
        }
        outcome
    }

    fn look(&mut self, has_waited: &mut bool) -> Result<std::result::Result<Outcome, Awaited>> {
        let (store, lang) = (self.store, lang());
        super::sync_in_background(store, Occasion::Choice);
        sync::wait_for_fetch(store.dir());
        let Some(record) = self.work()? else {
            return Ok(Err((
                t!(
                    lang,
                    "Waiting for work here to stop",
                    "여기서 작업이 멈추기를 기다리는 중"
                ),
                None,
            )));
        };
        let (session, name) = (&record.session, render::mention(&record.session));
        let nothing = |why: String| Ok(Ok(Outcome::Nothing(why)));
        if session.status == Some(Status::Done) {
            return nothing(t!(lang, "{name} is done.", "{name} 작업이 완료되었습니다."));
        } else if session.taken_up {
            return nothing(t!(
                lang,
                "{name} has been taken up.",
                "{name} 작업은 다른 세션이 이어받았습니다."
            ));
        } else if !has_stopped(&record) && *has_waited {
            return nothing(t!(
                lang,
                "{name} has gone on by itself.",
                "{name} 작업이 스스로 재개되었습니다."
            ));
        } else if !has_stopped(&record) && session.machine.is_none() && !is_open(&record) {
            return nothing(t!(
                lang,
                "{name} has ended, and left nothing waiting.",
                "{name} 세션이 대기 중인 작업 없이 끝났습니다."
            ));
        } else if !has_stopped(&record) {
            return Ok(Err((
                t!(
                    lang,
                    "Waiting for {name} to stop",
                    "{name} 작업이 멈추기를 기다리는 중"
                ),
                None,
            )));
        }
        (*has_waited, self.session) = (true, Some(session.id.clone()));
        let mut statuses = statuses(store, self.agent)?;
        // One that waits for the user to type would only take the terminal.
        statuses.retain(|it| {
            self.agent.is_some()
                || it
                    .agent()
                    .is_some_and(|it| agents::of(it.kind).takes_first_prompt())
        });
        let Some(agent) = AgentStatus::best_for(session, &statuses) else {
            let first =
                first_free(&statuses).ok_or_else(|| super::pass::nobody_is_free(session, &[]))?;
            let (agent, reset) = (
                first.agent().map_or("", |it| it.name),
                first.limit_resets_at.as_ref(),
            );
            let when = reset
                .map(|at| format!(" ({})", look::time(at)))
                .unwrap_or_default();
            let line = t!(
                lang,
                "Waiting for {agent}{when} to take {name}",
                "{name} 작업을 넘길 {agent}{when}을(를) 기다리는 중"
            );
            return Ok(Err((line, reset.and_then(Timestamp::datetime))));
        };
        if !store.write(|writer| writer.claim_pass(&session.id, &self.began))? {
            return nothing(t!(
                lang,
                "Another terminal has just passed {name} on.",
                "다른 터미널이 방금 {name} 작업을 넘겼습니다."
            ));
        }
        // Its own profile may still be at the limit, though the default one is free.
        let is_held =
            !session.profile.is_empty() && session.limit_resets_at > Some(Utc::now().into());
        let is_own = session.known_agent() == Some(agent) && session.machine.is_none() && !is_held;
        let (session, label) = (Box::new(session.clone()), agent.name);
        Ok(Ok(match is_own {
            true if is_open(&record) && record.progress.window.life_sign.is_some() => {
                Outcome::Nothing(t!(
                    lang,
                    "{label} is free again, and {name} is still open in it. Go on there.",
                    "{label}을(를) 다시 쓸 수 있고 {name} 세션이 아직 열려 있습니다. 그곳에서 이어 가세요."
                ))
            }
            true if !is_open(&record) && agents::of(agent.kind).resumes_with_prompt() => {
                Outcome::Resume(session, agent)
            }
            _ => Outcome::Pass(session, agent),
        }))
    }

    fn work(&self) -> Result<Option<Record>> {
        self.store.read(|view| {
            let session = match &self.session {
                Some(id) => Some(view.get(id)?),
                None => work::waiting_work(view, self.folder, &self.topic)?,
            };
            let record = |session| {
                let mut record = capture::current_record(view, session)?;
                record.session = view.seen_from(self.folder, record.session)?;
                Ok(record)
            };
            let record = session.map(record).transpose()?;
            Ok(record.filter(|record| self.session.is_some() || has_stopped(record)))
        })
    }
}

fn is_open(record: &Record) -> bool {
    record.session.machine.is_none() && record.session.ended_at.is_none() && !record.has_died()
}

/// A turn that was interrupted in a window which is still open is the user's to go on with.
fn has_stopped(record: &Record) -> bool {
    let session = &record.session;
    let is_handed_off = session.status == Some(Status::Handoff) && !record.is_in_mid_turn();
    let has_gone = session.ended_at.is_some() || record.has_died();
    session.waiting && (session.state == State::Limit || is_handed_off || has_gone)
}

fn countdown(until: Option<DateTime<Utc>>, now: DateTime<Utc>) -> String {
    let left = until.map(|until| (until - now).num_seconds().max(0));
    left.map(|left| format!(" · {}:{:02}:{:02}", left / 3600, left / 60 % 60, left % 60))
        .unwrap_or_default()
}

fn redraw(line: &str) {
    let _ = write!(
        anstream::stderr(),
        "\r{}\r",
        text::fit(line.to_owned(), render::line_room().saturating_sub(1))
    );
}
