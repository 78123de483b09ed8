//! What a prompt brings: work to take over, work to look at, news of the session's own chain, or a
//! line about what waits.

use app::api::Limit;
use app::{AgentKind, Result, Session, Timestamp};

use super::picking;
use super::stage::Stage;
use super::{Decision, Planner};
use crate::agents::host_text::Prompt;
use crate::capture::{all_current, current};
use crate::session::Record;
use crate::session::progress::{PendingMessage, Takeover};
use crate::session::story::Chosen;
use crate::store::View;
use crate::store::links::Direction;
use crate::system::git::Place;
use crate::text::intent::{self, Reading, Wish};
use crate::work::{self, Choice, Reach, Topic, Wanted};

const MAX_LINKED: usize = 20;
const MAX_NEWS: usize = 3;

impl Planner<'_> {
    pub(super) fn answer(self, prompt: &Prompt, decision: &mut Decision) -> Result<()> {
        decision.pending.retain(PendingMessage::outlasts_its_turn);

        let reading = prompt.words.as_deref().map(intent::read);
        let is_about_other_work = reading.as_ref().is_some_and(|it| it.kind != Wish::OwnTask);
        let stage = self.stage(prompt, is_about_other_work)?;
        let offered = std::mem::take(&mut decision.window(self.record).offered);
        let words = prompt.words.as_deref().unwrap_or_default();
        let meant = match offered.is_empty() || self.record.session.parent_session_id.is_some() {
            true => picking::corrected(self.view, self.record, words)?,
            false => picking::picked(self.view, &offered, words)?,
        };
        // The user may ask about the choices before making one.
        if meant.is_none() && words.ends_with(['?', '？']) {
            decision.window(self.record).offered = offered;
        }
        let mut reply = Reply {
            view: self.view,
            own: self.record,
            stage,
            is_behind: self.occasion.is_behind,
            decision,
        };
        match (&prompt.passed_session, &reading) {
            (Some(relay_id), _) => reply.passed(relay_id)?,
            _ if let Some(meant) = meant => reply.take_instead(&meant, words),
            (_, Some(reading)) => reply.read(reading)?,
            _ => reply.tell_of_successors()?,
        }
        let asks_nothing = |it: &Reading| it.kind != Wish::OwnTask && it.instruction.is_none();
        let stays_blank = decision.link_to.is_none() && reading.as_ref().is_none_or(asks_nothing);
        decision.window(self.record).is_blank = stage == Stage::Blank && stays_blank;
        Ok(())
    }
}

struct Reply<'a> {
    view: &'a View<'a>,
    own: &'a Record,
    stage: Stage,
    is_behind: bool,
    decision: &'a mut Decision,
}

impl Reply<'_> {
    fn passed(&mut self, relay_id: &str) -> Result<()> {
        let passed = self.view.try_get(relay_id)?;
        if let Some(passed) = passed.filter(|it| it.id != self.own.session.id) {
            let passed = current(self.view, passed)?;
            self.take(&passed, PendingMessage::Passed(passed.id.clone()));
        }
        Ok(())
    }

    fn read(&mut self, reading: &Reading) -> Result<()> {
        match reading.kind {
            Wish::OwnTask => self.tell_of_successors(),
            Wish::Look => self.look(reading),
            Wish::TakeOver => self.go_on(reading),
            Wish::Unsure => match self.choose(reading, Reach::Waiting)? {
                Choice::Take(waiting) if self.fits_topic(&waiting, reading)? => self.go_on(reading),
                choice => {
                    self.tell_of_successors()?;
                    self.mention_waiting(choice);
                    Ok(())
                }
            },
        }
    }

    fn go_on(&mut self, reading: &Reading) -> Result<()> {
        self.decision.resumes = true;
        let chain = self.chain(Direction::All, &Timestamp::default())?;
        let choice = match self.stage {
            Stage::Blank if reading.agent.is_none() && reading.topic.is_empty() => {
                super::cleared::prefer_own_work(
                    self.view,
                    self.own,
                    self.choose(reading, Reach::Any)?,
                )?
            }
            Stage::Blank => self.choose(reading, Reach::Any)?,
            _ => self.choose(reading, Reach::Waiting)?,
        };
        let is_in_chain = |it: &Session| chain.iter().any(|member| member.session.id == it.id);
        let has_task = self.stage == Stage::Working || !chain.is_empty();
        let means_other_work = !offered(&choice).iter().any(is_in_chain)
            && (!has_task || self.is_named(&choice, reading)?);
        if means_other_work {
            self.tell_of_successors()?;
            if self.is_behind {
                // What waits here may be the very work that another machine has gone on with.
                self.decision.queue(PendingMessage::Fetching);
                return Ok(());
            }
            return self.offer(choice, reading);
        }
        let own = &self.own.session;
        if self.is_behind
            && (own.state.is_cut_short()
                || own.status == Some(app::Status::Handoff)
                || !chain.is_empty())
        {
            self.decision.queue(PendingMessage::Fetching);
        }
        let outside = offered(&choice).iter().filter(|it| !is_in_chain(it));
        let outside = outside.cloned().collect();
        self.tell_news(chain, true)?;
        self.mention_waiting(Choice::Unclear(outside));
        Ok(())
    }

    fn offer(&mut self, choice: Choice, reading: &Reading) -> Result<()> {
        let is_only_topic = reading.agent.is_none() && !reading.topic.is_empty();
        let message = match choice {
            // A topic that fits nothing may be new work, on which finished work has no claim.
            Choice::Take(session)
                if is_only_topic && !session.waiting && !self.fits_topic(&session, reading)? =>
            {
                PendingMessage::Mention(vec![session.id])
            }
            Choice::Take(session) => {
                self.take(&session, PendingMessage::Handoff(session.id.clone()));
                return Ok(());
            }
            Choice::Unclear(sessions) => {
                self.decision.window(self.own).offered = ids(&sessions);
                PendingMessage::Choice(ids(&sessions))
            }
            Choice::Elsewhere(sessions) => PendingMessage::Elsewhere(ids(&sessions)),
            Choice::Distant(session) => PendingMessage::Mention(vec![session.id]),
            Choice::Nothing if reading.agent.is_none() => return Ok(()),
            // The agent that was named has nothing waiting, which is worth a line.
            Choice::Nothing => {
                let mut latest = self.choose(reading, Reach::Latest)?;
                if latest == Choice::Nothing {
                    latest = self.choose_by(None, &reading.topic, Reach::Waiting)?;
                }
                PendingMessage::Mention(ids(offered(&latest)))
            }
        };
        self.decision.queue(message);
        Ok(())
    }

    fn take(&mut self, session: &Session, message: PendingMessage) {
        self.decision.queue(message);
        self.decision.takeovers.push(self.takeover_of(session));
        self.decision.limits.extend(Limit::of(session));
        self.decision.link_to = Some(session.id.clone());
        self.decision.told_until = self.view.now().into();
        self.decision.resumes = true;
    }

    fn take_instead(&mut self, meant: &Session, prompt: &str) {
        self.take(meant, PendingMessage::Handoff(meant.id.clone()));
        self.decision
            .unlinks
            .clone_from(&self.own.session.parent_session_id);
        self.decision.chosen = Some(Chosen::by(
            (!picking::says_more(prompt)).then_some(prompt),
            self.view.now().into(),
        ));
    }

    fn takeover_of(&self, session: &Session) -> Takeover {
        Takeover {
            from: session.id.clone(),
            at: Timestamp::from(self.view.now()).max(session.updated_at.clone()),
        }
    }

    fn look(&mut self, reading: &Reading) -> Result<()> {
        let chain = self.chain(Direction::All, &self.told_until()?)?;
        let told: Vec<String> = chain.iter().map(|it| it.session.id.clone()).collect();
        self.tell_news(chain, false)?;
        let asks_where_we_were = reading.agent.is_none() && reading.instruction.is_none();
        let choice = match asks_where_we_were {
            true if self.stage == Stage::Blank && reading.topic.is_empty() => {
                super::cleared::prefer_own_work(
                    self.view,
                    self.own,
                    self.choose(reading, Reach::Any)?,
                )?
            }
            true => self.choose(reading, Reach::Any)?,
            false => self.choose(reading, Reach::Latest)?,
        };
        if offered(&choice).iter().any(|it| told.contains(&it.id)) {
            return Ok(());
        }
        // To a session with a task of its own, the past is first of all its own.
        let worked_beside = |it: &Session| it.updated_at > self.own.session.created_at;
        let is_meant = self.stage != Stage::Working
            || self.is_named(&choice, reading)?
            || (!asks_where_we_were && offered(&choice).iter().any(worked_beside));
        match choice {
            choice if !is_meant => self.mention_waiting(choice),
            Choice::Take(session) | Choice::Distant(session) => {
                self.decision.queue(PendingMessage::Reference(session.id));
            }
            choice => self.offer(choice, reading)?,
        }
        Ok(())
    }

    /// One line. A session with a task of its own hears only of what stopped since its last turn.
    fn mention_waiting(&mut self, choice: Choice) {
        let is_new = |it: &Session| {
            self.stage != Stage::Working || it.updated_at > self.own.session.updated_at
        };
        let waiting = offered(&choice)
            .iter()
            .filter(|it| it.waiting && is_new(it));
        let waiting: Vec<String> = waiting.map(|session| session.id.clone()).collect();
        if !waiting.is_empty() {
            self.decision.queue(PendingMessage::Mention(waiting));
        }
    }

    fn choose(&self, reading: &Reading, reach: Reach) -> Result<Choice> {
        match self.choose_by(reading.agent, &reading.topic, reach)? {
            // The user may have been speaking to this agent, not of its other sessions.
            Choice::Nothing if reading.agent.is_some() && !self.names_other_agent(reading) => {
                self.choose_by(None, &reading.topic, reach)
            }
            choice => Ok(choice),
        }
    }

    fn choose_by(
        &self,
        agent: Option<AgentKind>,
        topic: &[String],
        reach: Reach,
    ) -> Result<Choice> {
        let wanted = Wanted {
            except: &[&self.own.session.provider_session_id],
            agent,
            topic,
            reach,
        };
        work::choose(self.view, &Place::of(&self.own.worktree), &wanted)
    }

    fn names_other_agent(&self, reading: &Reading) -> bool {
        let own = self.own.session.known_agent().map(|agent| agent.kind);
        reading.agent.is_some_and(|named| Some(named) != own)
    }

    fn is_named(&self, choice: &Choice, reading: &Reading) -> Result<bool> {
        match offered(choice).first() {
            Some(first) if !self.names_other_agent(reading) => self.fits_topic(first, reading),
            first => Ok(first.is_some()),
        }
    }

    /// Whether the topic names that session's work, and better than this one's.
    fn fits_topic(&self, session: &Session, reading: &Reading) -> Result<bool> {
        let topic = Topic::new(&reading.topic);
        let matches = topic.matches(self.view, &self.view.record(session.clone())?)?;
        let own_matches = match self.stage {
            Stage::Working => topic.matches(self.view, self.own)?,
            _ => 0,
        };
        Ok(topic.is_named_by(matches) && matches > own_matches)
    }

    fn tell_of_successors(&mut self) -> Result<()> {
        if self.view.has_successor(&self.own.session.id)? {
            let successors = self.chain(Direction::Later, &self.told_until()?)?;
            self.tell_news(successors, false)?;
        }
        Ok(())
    }

    fn chain(&self, direction: Direction, since: &Timestamp) -> Result<Vec<Record>> {
        let members =
            self.view
                .linked_sessions(&self.own.session.id, direction, since, MAX_LINKED)?;
        let members = all_current(self.view, members)?;
        let records = members.into_iter().map(|it| self.view.record(it));
        records.collect()
    }

    /// Up to when it knows what its chain has done.
    fn told_until(&self) -> Result<Timestamp> {
        let (session, progress) = (&self.own.session, &self.own.progress);
        let took = self.view.last_takeover(&session.id)?;
        let times = [&progress.told_until, &session.created_at].into_iter();
        let times = times
            .chain(&took)
            .filter(|at| !at.is_ahead_of(self.view.now()));
        Ok(times.max().cloned().unwrap_or_default())
    }

    /// If `goes_on`, the members' work is taken back now. Otherwise the prompt may be an aside, and
    /// it is taken back with the next edit.
    fn tell_news(&mut self, members: Vec<Record>, goes_on: bool) -> Result<()> {
        let since = self.told_until()?;
        let is_new = |member: &Record| {
            let at = &member.session.updated_at;
            *at > since && !at.is_ahead_of(self.view.now()) && member.has_news()
        };
        let (mut now, mut on_edit) = (Vec::new(), self.own.progress.window.takes_on_edit.clone());
        let is_told = |member: &&Record| is_new(member) || (goes_on && member.session.waiting);
        for member in members.iter().filter(is_told).take(MAX_NEWS) {
            let session = &member.session;
            self.decision.queue(PendingMessage::News {
                session: session.id.clone(),
                since: since.clone(),
                is_taken_back: goes_on && !member.is_in_mid_turn(),
            });
            if is_new(member) && session.updated_at > self.decision.told_until {
                self.decision.told_until = session.updated_at.clone();
            }
            self.decision.limits.extend(Limit::of(session));
            on_edit.retain(|earlier| earlier.from != session.id);
            match (member.is_in_mid_turn(), goes_on) {
                (true, _) => {}
                (false, true) => now.push(self.takeover_of(session)),
                (false, false) => on_edit.insert(0, self.takeover_of(session)),
            }
        }
        on_edit.truncate(MAX_LINKED);
        self.decision.window(self.own).takes_on_edit = on_edit;
        self.decision.takeovers.extend(now);
        Ok(())
    }
}

fn offered(choice: &Choice) -> &[Session] {
    match choice {
        Choice::Take(session) | Choice::Distant(session) => std::slice::from_ref(session),
        Choice::Unclear(sessions) | Choice::Elsewhere(sessions) => sessions,
        Choice::Nothing => &[],
    }
}

fn ids(sessions: &[Session]) -> Vec<String> {
    sessions.iter().map(|session| session.id.clone()).collect()
}
