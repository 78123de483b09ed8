//! `forget`: finds the sentences that the user wants back, and takes them out of the store, of the
//! copies that `restore` kept, and of the log.

use std::time::{Duration, Instant};

use app::clues::CUT_MARK;
use app::{Error, Result, Session, Timestamp, text};

use super::backup;
use crate::capture::{Budget, catch_up, log, spool};
use crate::session::Identity;
use crate::store::items::{Content, Filed, Site};
use crate::store::{ProjectItem, View};
use crate::system::git::Place;
use crate::text::cues;
use crate::text::forgotten::{Forgotten, plain, sentences};
use crate::{Store, work};

/// Words and sentences, of one forgetting.
pub(super) const MAX_HASHES: usize = 5000;
/// For what one transcript has that the store has yet to get.
const CATCH_UP: Duration = Duration::from_millis(500);
/// Until it is made, a forgetting is about all that there is.
const END_OF_TIME: &str = "9999";

/// A forgetting that waits for the user's yes.
pub struct Forgetting {
    filed: Filed,
    /// Each with its session, or none for a project's rule. Oldest first.
    pub found: Vec<(Option<Session>, Vec<String>)>,
    /// The rules that one of those may have lifted. They end too, or they would hold again.
    pub lifted_rules: Vec<(String, ProjectItem)>,
    /// Titles that were cut short, and so may lack a word of the sentence that they come from.
    cut_titles: Vec<String>,
    /// Of what was found, which another machine's clock may have put ahead of ours.
    latest: Timestamp,
}

impl Forgetting {
    /// In the project of `folder`, or in one session. `wanted` is words, or the ID of a story's entry,
    /// which stands for its sentences. It writes nothing.
    pub fn prepare(
        view: &View<'_>,
        folder: &str,
        mut session: Option<Session>,
        wanted: &str,
    ) -> Result<Self> {
        let site = match &session {
            Some(session) => view.site(&session.project)?,
            None => Site::in_full(&Place::of(folder)),
        };
        let words = match find_entry(view, &site, session.as_ref(), wanted)? {
            Some((holder, text)) => {
                let mut words = Forgotten::new("");
                words.add_sentences(&text);
                session = Some(holder);
                words
            }
            None => Forgotten::new(wanted),
        };
        if !(1..=MAX_HASHES).contains(&words.count()) {
            return Err(Error::invalid(text!(
                "Give a few words, with letters or digits in them",
                "글자나 숫자가 들어 있는 단어를 몇 개 지정하세요"
            )));
        }
        let mut forgetting = Self::of(site, words, session.as_ref());
        forgetting.search(view)?;
        if forgetting.add_cut_titles() {
            forgetting.search(view)?;
        }
        forgetting.find_lifted_rules(view)?;
        Ok(forgetting)
    }

    fn find_lifted_rules(&mut self, view: &View<'_>) -> Result<()> {
        for (session, removed) in &self.found {
            let Some(session) = session else { continue };
            let goes = |text: &String| {
                removed
                    .iter()
                    .any(|it| it.contains(text) || text.contains(it))
            };
            let lifts = |later: &String| {
                goes(later)
                    && cues::has(later, cues::LIFT | cues::PERMISSION | cues::BACK_REFERENCE)
            };
            let folder = &session.working_directory;
            for rule in work::rules(view, folder, Some(session.clone()))?.rules {
                let is_new = self.lifted_rules.iter().all(|(text, _)| *text != rule.text);
                if is_new && rule.later.iter().any(lifts) && !goes(&rule.text) {
                    let drop = view
                        .project_rules(folder)?
                        .dropping(&rule.id, rule.said_at.as_ref());
                    self.lifted_rules.push((rule.text, drop));
                }
            }
        }
        Ok(())
    }

    fn of(mut site: Site, words: Forgotten, session: Option<&Session>) -> Self {
        let session = session.map(|session| Identity::from(session).hash());
        let abroad = super::placing::path_abroad(&site.project).to_owned();
        let project = std::mem::replace(&mut site.project, abroad);
        let content = Content::Forgetting { words, session };
        let item = ProjectItem::new(site, Timestamp(END_OF_TIME.to_owned()), content);
        Self {
            filed: Filed { item, project },
            found: Vec::new(),
            lifted_rules: Vec::new(),
            cut_titles: Vec::new(),
            latest: Timestamp::default(),
        }
    }

    /// Does to copies what [`Store::sweep`] will do to the rows.
    fn search(&mut self, view: &View<'_>) -> Result<()> {
        let this = std::slice::from_ref(&self.filed);
        let (mut found, mut of_rules) = (Vec::new(), Vec::new());
        for id in view.ids_under(this)? {
            let mut record = view.whole_record(view.get(&id)?)?;
            catch_up(view, &mut record, Budget::Until(Instant::now() + CATCH_UP))?;
            let (session, work) = (&record.session, &record.work);
            let titles = [&session.title, &work.given_title, &work.inherited_title];
            let is_cut = |title: &&String| title.ends_with('…') || title.ends_with(CUT_MARK);
            self.cut_titles
                .extend(titles.into_iter().flatten().filter(is_cut).cloned());
            let mut eraser = view.eraser_of(this, &record, &[])?;
            record.forget(&mut eraser);
            view.forget_beside(&id, &mut eraser)?;
            if !eraser.removed.is_empty() {
                let latest = eraser.latest.max(record.session.created_at.clone());
                self.latest = latest.max(self.latest.clone());
                found.push((Some(record.session), distinct(eraser.removed)));
            }
        }
        for mut filed in view.rules_and_drops()? {
            let removed = filed.forget_in_rule(this);
            if !removed.is_empty() {
                self.latest = filed.item.at.max(self.latest.clone());
                of_rules.extend(removed);
            }
        }
        found.extend((!of_rules.is_empty()).then(|| (None, distinct(of_rules))));
        self.found = found;
        Ok(())
    }

    /// Says whether there were any that begin a sentence which goes.
    fn add_cut_titles(&mut self) -> bool {
        let Content::Forgetting { words, .. } = &mut self.filed.item.content else {
            return false;
        };
        let removed = self.found.iter().flat_map(|(_, sentences)| sentences);
        let (removed, before) = (Vec::from_iter(removed.map(|it| plain(it))), words.count());
        for title in std::mem::take(&mut self.cut_titles) {
            let end = sentences(&title).into_iter().last().unwrap_or_default();
            let start = plain(end.trim_end_matches(CUT_MARK));
            if words.count() < MAX_HASHES && removed.iter().any(|it| it.starts_with(&start)) {
                words.add_sentences(end);
            }
        }
        words.count() > before
    }

    /// Says whether the files are wiped. A reader or a full disk can leave that to a later write.
    pub fn carry_out(mut self, store: &Store) -> Result<bool> {
        self.filed.item.at = Timestamp::from(store.now()).max(self.latest);
        spool::write(store, |writer| {
            for (_, drop) in self.lifted_rules {
                writer.save_rule(drop)?;
            }
            writer.merge_item(self.filed, true)
        })?;
        finish(store)
    }
}

fn distinct(mut sentences: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    sentences.retain(|sentence| seen.insert(sentence.clone()));
    sentences
}

fn find_entry(
    view: &View<'_>,
    site: &Site,
    session: Option<&Session>,
    id: &str,
) -> Result<Option<(Session, String)>> {
    if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(None);
    }
    let everywhere = Forgetting::of(site.clone(), Forgotten::new(""), None).filed;
    let ids = match session {
        Some(session) => vec![session.id.clone()],
        None => view.ids_under(&[everywhere])?,
    };
    for relay_id in ids.iter().rev() {
        let mut record = view.whole_record(view.get(relay_id)?)?;
        catch_up(view, &mut record, Budget::Until(Instant::now() + CATCH_UP))?;
        if let Some(entry) = record.story.entries().find(|entry| entry.id == id) {
            return Ok(Some((record.session.clone(), entry.text.clone())));
        }
    }
    Ok(None)
}

/// Carries out the forgettings that the store has got since the last time, and says whether the files
/// are wiped of them.
pub(crate) fn finish(store: &Store) -> Result<bool> {
    let mut are_copies_wiped = true;
    let has_swept = store.sweep(|new| {
        // A hook that waits may have the words, and writing it takes them out.
        spool::drain(store)?;
        for Filed { item, .. } in new {
            if let Content::Forgetting { words, .. } = &item.content {
                log::remove_lines(store.dir(), |line| words.is_in_text(line));
            }
        }
        are_copies_wiped = backup::in_every_copy(store, |copy| pass_on(new, copy));
        Ok(())
    })?;
    Ok(!has_swept || (store.finish_wipe().unwrap_or(false) && are_copies_wiped))
}

/// To a copy of the store. Says whether its files are wiped.
pub(super) fn pass_on(forgettings: &[Filed], copy: &Store) -> Result<bool> {
    copy.write_in_slices(forgettings.iter().cloned(), |writer, filed| {
        writer.merge_item(filed, true).map(drop)
    })?;
    copy.sweep(|_| Ok(()))?;
    copy.finish_wipe()
}
