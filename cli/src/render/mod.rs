//! Sessions as text for a terminal.

use app::Session;
use app::api::{Chain, Detail, History, List};
use server::store::Filter;

/// Stored text with nothing left in it that a terminal would act on. Line breaks stay.
pub fn harmless(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() && character != '\n',
        " ",
    )
}

/// A session in a sentence.
pub fn mention(session: &Session) -> String {
    harmless(&format!(
        "{} ({} {})",
        session.display_name(),
        session.agent_label(),
        session.provider_session_id
    ))
}

pub fn table(list: &List<Session>, _filter: &Filter) -> String {
    list.items
        .iter()
        .map(mention)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn detail(detail: &Detail, _history: Option<&History>) -> String {
    mention(&detail.session)
}

pub fn chain(chain: &Chain) -> String {
    chain.items.len().to_string()
}
