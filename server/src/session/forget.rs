//! Takes the sentences that the user has had forgotten out of a session.

use app::Timestamp;
use app::session::{AUTOMATIC_SUMMARY, folder_name};
use app::story::{EntryKind, Speaker};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Record;
use crate::text::forgotten::Forgotten;

/// Their values are no words of the session, and it cannot do without them.
const KEPT_FIELDS: [&str; 7] = [
    "id",
    "name",
    "turn",
    "origin",
    "copiedFrom",
    "firstCommit",
    "transcriptPath",
];
/// Stands for a text that has gone whole where one has to be.
const GONE: &str = "…";

/// How much of a session a forgetting is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Extent {
    /// All but what the user says after this time.
    Until(Timestamp),
    /// All of it. A fork may give new times to what it copies.
    Whole,
    /// It is about another session, whose title this one may have taken over.
    InheritedTitle,
}

/// The forgettings that bear on one session.
#[derive(Debug, Default)]
pub(crate) struct Eraser {
    pub forgettings: Vec<(Forgotten, Extent)>,
    /// The sentences that it has taken out so far.
    pub removed: Vec<String>,
    /// When the last of those was said, as far as is known.
    pub latest: Timestamp,
}

impl Eraser {
    pub fn is_idle(&self) -> bool {
        self.forgettings.is_empty()
    }

    fn erase(&mut self, text: &mut String, applies: impl Fn(&Extent) -> bool) -> bool {
        let before = self.removed.len();
        for (forgotten, _) in self.forgettings.iter().filter(|(_, it)| applies(it)) {
            self.removed.extend(forgotten.remove_from(text));
        }
        self.removed.len() > before
    }

    /// Says whether anything went.
    pub fn text(&mut self, text: &mut String) -> bool {
        self.erase(text, |extent| *extent != Extent::InheritedTitle)
    }

    pub fn said(&mut self, kind: EntryKind, at: &Timestamp, text: &mut String) {
        let applies = |extent: &Extent| match extent {
            Extent::Until(until) => kind.speaker() == Speaker::Agent || at <= until,
            Extent::Whole => true,
            Extent::InheritedTitle => false,
        };
        if self.erase(text, applies) && *at > self.latest {
            self.latest = at.clone();
        }
    }

    /// A note that goes whole is as if nobody had written one.
    pub fn note(&mut self, note: &mut String) -> bool {
        let has_changed = note != AUTOMATIC_SUMMARY && self.text(note);
        if has_changed && note.is_empty() {
            AUTOMATIC_SUMMARY.clone_into(note);
        }
        has_changed
    }

    /// Every text in it, so that a field which is added later is not missed.
    fn fields<T: Serialize + DeserializeOwned>(&mut self, whole: &mut T) {
        let Ok(mut json) = serde_json::to_value(&*whole) else {
            return;
        };
        let mut texts = Vec::new();
        find_texts(&json, String::new(), &mut texts);
        // From the end, so that removing an item moves none that is still to come.
        for (pointer, mut text) in texts.into_iter().rev() {
            let before = self.removed.len();
            if !self.text(&mut text) {
                continue;
            }
            let choices = match text.is_empty() {
                true => vec![None, Some(GONE)],
                false => vec![Some(text.as_str())],
            };
            let readable = choices.into_iter().find_map(|text| {
                let changed = with_text(json.clone(), &pointer, text)?;
                Some((T::deserialize(&changed).ok()?, changed))
            });
            match readable {
                Some(changed) => (*whole, json) = changed,
                // It was the name of a state, such as "open".
                None => self.removed.truncate(before),
            }
        }
    }
}

fn find_texts(json: &Value, pointer: String, texts: &mut Vec<(String, String)>) {
    match json {
        Value::String(text) => texts.push((pointer, text.clone())),
        Value::Array(items) => (items.iter().enumerate())
            .for_each(|(index, item)| find_texts(item, format!("{pointer}/{index}"), texts)),
        Value::Object(members) => (members.iter())
            .filter(|(key, _)| !KEPT_FIELDS.contains(&key.as_str()))
            .for_each(|(key, item)| find_texts(item, format!("{pointer}/{key}"), texts)),
        _ => {}
    }
}

fn with_text(mut json: Value, pointer: &str, text: Option<&str>) -> Option<Value> {
    let (parent, key) = pointer.rsplit_once('/')?;
    match (json.pointer_mut(parent)?, text) {
        (Value::Array(items), None) => drop(items.remove(key.parse().ok()?)),
        _ => *json.pointer_mut(pointer)? = text.into(),
    }
    Some(json)
}

impl Record {
    /// The story has to be loaded. Says whether anything went.
    pub(crate) fn forget(&mut self, eraser: &mut Eraser) -> bool {
        if eraser.is_idle() {
            return false;
        }
        let before = eraser.removed.len();
        self.story.forget(eraser);
        let (session, work) = (&mut self.session, &mut self.work);
        if let Some(title) = &mut work.inherited_title {
            eraser.erase(title, |_| true);
        }
        work.inherited_title.take_if(|title| title.is_empty());
        eraser.fields(work);
        work.todos.retain(|todo| todo.text != GONE);
        if let Some(bookmark) = &mut self.progress.transcript {
            eraser.fields(&mut bookmark.memory);
        }
        eraser.note(&mut session.summary);
        let folder = folder_name(&session.working_directory);
        if let Some(name) = session.session_name.as_mut().filter(|it| *it != folder)
            && eraser.text(name)
            && name.is_empty()
        {
            folder.clone_into(name);
        }
        let has_changed = eraser.removed.len() > before;
        if has_changed {
            self.settle();
        }
        has_changed
    }
}
