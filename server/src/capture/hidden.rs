//! Sessions that are not a person's work.

use app::Result;

use super::event::Event;
use crate::agents::hooks::Moment;
use crate::facts::Turn;
use crate::session::Record;
use crate::store::View;

/// How the prompts begin that an app writes for a title, a verdict or suggestions.
const TEMPLATE_OPENINGS: [&str; 4] = ["# Overview", "## ", "You are ", "Classify "];
/// What it asks to have generated, in their first line.
const APP_TEXTS: [&str; 4] = ["commit message", " title", " suggestions", "pull request"];

/// An app's hidden thread gets a template and answers with data. A session that may be one counts as
/// work once it edits a file, answers a person's request in words, or is closed in mid-turn.
pub(super) fn judge(view: &View<'_>, record: &mut Record, event: &Event) -> Result<()> {
    record.work.may_be_hidden |= record.is_new && event.may_be_hidden;
    let has_ended = matches!(event.moment, Moment::End { .. });
    if !record.work.may_be_hidden || !(has_ended || event.moment == Moment::TurnEnd) {
        return Ok(());
    }
    view.load_story(record)?;
    let said = record.exchanges();
    let is_template = |request: &str| {
        let line = request.lines().next().unwrap_or_default().to_lowercase();
        TEMPLATE_OPENINGS.iter().any(|it| request.starts_with(it))
            || (line.contains("generate ") && APP_TEXTS.iter().any(|it| line.contains(it)))
    };
    let is_persons = match said.last_answer {
        Some(answer) => !answer.starts_with(['{', '[']),
        None => has_ended && record.work.turn != Some(Turn::Finished),
    };
    let is_persons = is_persons && !said.first_request.as_deref().is_some_and(is_template);
    record.work.may_be_hidden = !is_persons && record.work.files.is_empty();
    Ok(())
}
