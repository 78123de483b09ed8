//! Telling the user of a mistake in config.json, through the agent that they are working in.

use app::{Error, Lang, t};
use serde_json::{Value, json};

use super::Invocation;
use super::delivery::{Occasion, Plan};
use crate::agents::hooks::{Message, Moment};
use crate::capture::event::Event;
use crate::facts::reading;
use crate::handoff::quoting;
use crate::session::Record;
use crate::text::json::Json;
use crate::{Config, agents};

const MAX_CAUSE: usize = 500;
/// A longer reply has no room for it, so it comes with the next.
const SHORT_REPLY: usize = 7500;

fn message(notice: String, lang: Lang) -> Message {
    Message {
        context: t!(
            lang,
            "<relay-context>\nTell the user: {notice}\n</relay-context>",
            "<relay-context>\n사용자에게 알리세요: {notice}\n</relay-context>"
        ),
        notice: Some(notice),
    }
}

/// The reply when the config is refused. Nothing is recorded, since the file may hold `ignore`, so
/// every prompt that is lost says so.
pub fn refusal(invocation: &Invocation, payload: &str, error: &Error) -> Value {
    let silent = Config {
        capture: false,
        ..Config::default()
    };
    let Ok(Some(event)) = Event::of(invocation, Json(payload), &silent, Default::default()) else {
        return json!({});
    };
    let (lang, adapter) = (invocation.lang, agents::of(event.agent));
    let cause = quoting::inline(error.message.get(lang), MAX_CAUSE);
    let notice = t!(
        lang,
        "Relay is recording nothing until this is corrected: {cause}",
        "이 문제를 고칠 때까지 Relay는 아무것도 기록하지 않습니다: {cause}"
    );
    // An agent that shows nothing at a prompt is told whenever it listens.
    let is_due = matches!(event.moment, Moment::Start(_) | Moment::Prompt)
        || (!adapter.shows_reply(&Moment::Prompt) && adapter.shows_reply(&event.moment));
    adapter.reply(&event.moment, is_due.then(|| message(notice, lang)))
}

/// For a mistake that recording goes on through.
pub(super) fn tell_once(
    config: &Config,
    occasion: &Occasion<'_>,
    record: &Record,
    plan: &mut Plan,
) {
    let Some(mistake) = &config.mistake else {
        return;
    };
    let key = Some(reading::key(&mistake.en));
    if record.progress.window.told_mistake == key
        || !agents::of(occasion.agent).shows_reply(occasion.moment)
        || plan
            .message
            .as_ref()
            .is_some_and(|it| it.context.len() > SHORT_REPLY)
    {
        return;
    }
    let lang = occasion.invocation.lang;
    let cause = quoting::inline(mistake.get(lang), MAX_CAUSE);
    let notice = t!(
        lang,
        "Relay goes on recording, but its commands fail until this is corrected: {cause}",
        "Relay는 계속 기록하지만, 이 문제를 고칠 때까지 명령은 실패합니다: {cause}"
    );
    let mut told = message(notice, lang);
    if let Some(Message { context, notice }) = plan.message.take() {
        told.context = format!("{}\n\n{context}", told.context);
        told.notice = Some(Vec::from_iter(told.notice.into_iter().chain(notice)).join("\n"));
    }
    plan.message = Some(told);
    plan.decision.window(record).told_mistake = key;
}
