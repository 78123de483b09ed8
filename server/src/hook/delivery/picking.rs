//! A prompt that says which work was meant: in answer to Relay's question, or to correct its choice.

use app::story::EntryKind;
use app::{Result, Session};

use crate::capture::current;
use crate::session::Record;
use crate::store::View;
use crate::system::git::Place;
use crate::text::intent::{self, Wish};
use crate::text::{cues, prompt};
use crate::work::{self, Choice, Reach, Topic, Wanted};

/// A longer prompt is a task.
const MAX_CHARS: usize = 120;
/// After more prompts than this, the session has made the work its own.
const MAX_PROMPTS_SINCE_LINK: usize = 3;
const ORDINALS: [&str; 8] = [
    "1 1st first top former 첫 첫째 첫번째 처음 1번 1번째",
    "2 two 2nd second 두 둘째 두번째 2번 2번째",
    "3 three 3rd third 세 셋째 세번째 3번 3번째",
    "4 four 4th fourth 네 넷째 네번째 4번 4번째",
    "5 five 5th fifth 다섯 다섯째 다섯번째 5번 5번째",
    "6 6th sixth 6번",
    "7 7th seventh 7번",
    "8 8th eighth 8번",
];
const LAST: &str = "last latter bottom 마지막";
/// What may follow a Korean word without a space.
const PARTICLES: [&str; 12] = [
    "이요", "요", "으로", "로", "거", "꺼", "것", "쪽", "을", "를", "이야", "야",
];

fn is_order(word: &cues::Word<'_>) -> bool {
    word.opens_as(cues::TASK | cues::QUESTION)
        && !word.is(cues::NOD | cues::GO_AHEAD | cues::POINTING)
}

/// The words that can name work.
fn naming_words<'a>(words: impl Iterator<Item = &'a cues::Word<'a>>) -> Vec<String> {
    let is_empty = cues::COMMON
        | cues::NOD
        | cues::GO_AHEAD
        | cues::POINTING
        | cues::OPTION
        | cues::CORRECTION
        | cues::JOINER;
    let bare = |word: &cues::Word<'_>| {
        let stem = PARTICLES.iter().fold(word.text, |rest, it| {
            rest.strip_suffix(it)
                .filter(|it| !it.is_empty())
                .unwrap_or(rest)
        });
        stem.to_lowercase()
    };
    words.filter(|word| !word.is(is_empty)).map(bare).collect()
}

/// The one of `offered` that the prompt names, by its place or by its topic.
pub(super) fn picked(view: &View<'_>, offered: &[String], prompt: &str) -> Result<Option<Session>> {
    let wanted = prompt::without_refused(prompt);
    let (words, is_takeover) = (
        cues::words(&wanted),
        intent::read(prompt).kind == Wish::TakeOver,
    );
    // "The csv one, and add tests" names it ahead of the order. A Korean order ends with its verb.
    let order = words.iter().position(|word| is_order(word) && !is_takeover);
    let ahead = order.map_or(words.len(), |at| {
        words[..=at]
            .iter()
            .rposition(|it| it.is(cues::OPENS))
            .unwrap_or(0)
    });
    // "First, run the tests" picks nothing.
    let is_choice = order.is_none()
        || cues::among(&words[..ahead]) & cues::A_CHOICE != 0
        || words[0].text.eq_ignore_ascii_case("the");
    let words = naming_words(words[..ahead].iter());
    if words.is_empty() || !is_choice || prompt.chars().nth(MAX_CHARS).is_some() {
        return Ok(None);
    }
    // Alone, "네" is a yes.
    let is_listed = |list: &&str| {
        words.len() == 1 && prompt.trim() != "네" && list.split(' ').any(|it| it == words[0])
    };
    let last = is_listed(&LAST).then(|| offered.len() - 1);
    let mut id = ORDINALS
        .iter()
        .position(is_listed)
        .or(last)
        .and_then(|place| offered.get(place));
    if id.is_none() {
        let (topic, mut named) = (Topic::new(&words), Vec::new());
        for id in offered {
            let matches = view
                .record_by_id(id)?
                .map(|it| topic.matches(view, &it))
                .transpose()?;
            named.extend(
                matches
                    .filter(|it| topic.is_named_by(*it))
                    .map(|it| (it, id)),
            );
        }
        named.sort();
        id = match named[..] {
            [.., (second, _), (best, _)] if second == best => None,
            _ => named.last().map(|(_, id)| *id),
        };
    }
    let session = id.map(|id| view.try_get(id)).transpose()?.flatten();
    session.map(|session| current(view, session)).transpose()
}

/// The work that was meant, if the prompt says that Relay has just linked the wrong one.
pub(super) fn corrected(view: &View<'_>, own: &Record, prompt: &str) -> Result<Option<Session>> {
    let parent = own
        .session
        .parent_session_id
        .as_ref()
        .filter(|_| own.progress.linked_automatically && own.work.origin.is_none());
    let Some(parent) = parent
        .filter(|_| prompt.chars().count() <= MAX_CHARS && cues::has(prompt, cues::CORRECTION))
    else {
        return Ok(None);
    };
    let Some(parent) = view.record_by_id(parent)? else {
        return Ok(None);
    };
    let all = cues::words(prompt);
    let words = naming_words(all.iter().filter(|word| !is_order(word)));
    // "No, the redirect is wrong" is about the work, whatever other work has a redirect.
    let is_about_choice = cues::among(&all) & cues::A_CHOICE != 0 && !all.iter().any(is_order);
    let is_about_choice = is_about_choice || intent::read(prompt).kind == Wish::TakeOver;
    let only_names = all
        .last()
        .is_some_and(|last| match all.iter().any(is_order) {
            true => last.text == "instead",
            false => !last.is(cues::CORRECTION) || last.text == "instead",
        });
    let mut own = own.clone();
    view.load_story(&mut own)?;
    let prompts = own
        .story
        .entries()
        .filter(|it| it.kind == EntryKind::Request && it.text != prompt);
    let mut topic = Vec::new();
    // "Not the csv one, the login" names both.
    for word in words {
        let names_parent = Topic::new(std::slice::from_ref(&word)).matches(view, &parent)? > 0;
        topic.extend((!names_parent).then_some(word));
    }
    if prompts.count() > MAX_PROMPTS_SINCE_LINK
        || (topic.is_empty() && !cues::has(prompt, cues::THE_OTHER))
    {
        return Ok(None);
    }
    let except = [
        &*own.session.provider_session_id,
        &parent.session.provider_session_id,
    ];
    let wanted = Wanted {
        except: &except,
        topic: &topic,
        reach: if topic.is_empty() {
            Reach::Waiting
        } else {
            Reach::Any
        },
        agent: None,
    };
    let Choice::Take(meant) = work::choose(view, &Place::of(&own.worktree), &wanted)? else {
        return Ok(None);
    };
    let named = Topic::new(&topic);
    let matches = named.matches(view, &view.record(meant.clone())?)?;
    let is_named = match is_about_choice {
        true => topic.is_empty() || named.is_named_by(matches),
        false => matches > 1 && matches == topic.len() && only_names,
    };
    Ok(is_named.then_some(meant))
}

/// Whether the prompt also asks for something, and so has to stay in the story.
pub(super) fn says_more(prompt: &str) -> bool {
    let words = cues::words(prompt);
    let asks = |word: &cues::Word<'_>| {
        word.opens_as(cues::TASK | cues::BAN | cues::DEMAND | cues::EVER)
            && !word.is(cues::NOD | cues::GO_AHEAD)
    };
    words.iter().any(asks)
}
