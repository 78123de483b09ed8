//! Small views, and ways to build views, that several apps share.

use std::sync::Arc;

use leptos::prelude::*;

use super::icons::{Icon, icon};
use super::state::Ui;
use super::text::{self, plain};
use crate::{Agent, Session, Status};

pub type Live<T> = Box<dyn Fn() -> T + Send + Sync>;

/// A closure for a view. Boxed, since Leptos would compile its machinery anew for each bare one.
pub fn live<T>(read: impl Fn() -> T + Send + Sync + 'static) -> Live<T> {
    Box::new(read)
}

/// A part of the page that is drawn again when what it reads changes.
pub fn drawn(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    live(draw).into_any()
}

/// The same, for a part that may be absent.
pub fn maybe(draw: impl Fn() -> Option<AnyView> + Send + Sync + 'static) -> AnyView {
    drawn(move || draw().into_any())
}

pub fn all(views: impl IntoIterator<Item = AnyView>) -> AnyView {
    Vec::from_iter(views).into_any()
}

/// A view for each key. It stays for as long as its key does, and with it focus and scroll.
pub fn keyed(
    keys: Live<Vec<String>>,
    draw: Arc<dyn Fn(String) -> AnyView + Send + Sync>,
) -> AnyView {
    view! { <For each=keys key=String::clone children=move |key| draw(key) /> }.into_any()
}

/// For an ARIA state, which wants the word and not the presence of the attribute.
pub fn aria(is_so: impl Fn() -> bool + Send + Sync + 'static) -> Live<&'static str> {
    live(move || if is_so() { "true" } else { "false" })
}

/// Stored text.
pub fn span(class: &'static str, text: &str) -> AnyView {
    view! { <span class=class>{plain(text)}</span> }.into_any()
}

pub fn paragraph(class: &'static str, content: impl IntoAny) -> AnyView {
    let content = content.into_any();
    view! { <p class=class>{content}</p> }.into_any()
}

pub fn block(class: &'static str, content: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <div class=class>{all(content)}</div> }.into_any()
}

pub fn list(class: &'static str, items: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <ul class=class>{all(items)}</ul> }.into_any()
}

pub fn item(class: &'static str, content: impl IntoIterator<Item = AnyView>) -> AnyView {
    view! { <li class=class>{all(content)}</li> }.into_any()
}

/// Stored text with the words of a search marked.
pub fn marked(text: &str, words: &str) -> AnyView {
    let text = plain(text);
    let (mut pieces, mut done) = (Vec::new(), 0);
    for hit in text::hits(&text, words) {
        pieces.extend((done < hit.start).then(|| text[done..hit.start].to_owned().into_any()));
        done = hit.end;
        pieces.push(view! { <mark>{text[hit].to_owned()}</mark> }.into_any());
    }
    pieces.extend((done < text.len()).then(|| text[done..].to_owned().into_any()));
    all(pieces)
}

pub fn code(text: &str) -> AnyView {
    view! { <code>{plain(text)}</code> }.into_any()
}

/// Our own words, in which what stands between backticks is code.
pub fn with_code(words: &str) -> AnyView {
    let pieces = words
        .split('`')
        .enumerate()
        .filter(|(_, piece)| !piece.is_empty());
    all(pieces.map(|(index, piece)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => code(piece),
    }))
}

/// The value of `data-agent`, by which the style sheets colour things.
pub fn colour_of(agent: Option<&Agent>) -> &'static str {
    agent.map_or("", |agent| agent.alias)
}

/// A tile in the agent's colour. Its name always stands beside it.
pub fn badge(known: Option<&'static Agent>, stored_name: &str) -> AnyView {
    let letters = known.map_or_else(
        || stored_name.chars().take(2).collect(),
        |agent| agent.badge.to_owned(),
    );
    view! { <span class="badge" data-agent=colour_of(known) data-letters=letters aria-hidden="true"></span> }.into_any()
}

pub fn badge_of(session: &Session) -> AnyView {
    badge(session.known_agent(), &session.agent)
}

pub fn agent_name(known: Option<&'static Agent>, stored_name: &str) -> AnyView {
    let name = plain(known.map_or(stored_name, |agent| agent.name));
    view! { <span class="agent" data-agent=colour_of(known)>{name}</span> }.into_any()
}

fn dotted(key: &'static str, label: &'static str) -> AnyView {
    view! { <span class="state" data-state=key>{label}</span> }.into_any()
}

/// Its state, or its status where that says more: why it waits, or that it cannot go on.
pub fn state(ui: Ui, session: &Session) -> AnyView {
    match telling_status(session) {
        Some(status) => dotted(status.as_str(), status.label(ui.lang())),
        None => dotted(session.state.as_str(), session.state.label(ui.lang())),
    }
}

/// The status, where [`state`] does not show it.
pub fn status(ui: Ui, session: &Session) -> Option<AnyView> {
    let status = session
        .status
        .filter(|_| telling_status(session).is_none())?;
    Some(span("tag", status.label(ui.lang())))
}

fn telling_status(session: &Session) -> Option<Status> {
    let is_telling = (session.waiting || session.is_blocked()) && !session.state.is_cut_short();
    session.status.filter(|_| is_telling)
}

/// A project, branch or machine, after its glyph.
pub fn place(glyph: Icon, name: &str) -> AnyView {
    view! { <span class="place">{icon(glyph)}{span("grow", name)}</span> }.into_any()
}

pub fn branch(session: &Session) -> Option<AnyView> {
    Some(place(Icon::Branch, session.branch()?))
}

/// Only a session from elsewhere has one.
pub fn machine(session: &Session) -> Option<AnyView> {
    Some(place(Icon::Machine, session.machine.as_ref()?))
}

pub fn section(ui: Ui, en: &'static str, ko: &'static str, body: AnyView) -> AnyView {
    titled(ui.say(en, ko).into_any(), body)
}

pub fn titled(title: AnyView, body: AnyView) -> AnyView {
    view! { <section class="section"><h3>{title}</h3>{body}</section> }.into_any()
}

/// Labelled values.
pub fn facts(class: &'static str, rows: Vec<(String, AnyView)>) -> AnyView {
    let row = |(label, value): (String, AnyView)| {
        view! { <div><dt>{label}</dt><dd>{value}</dd></div> }.into_any()
    };
    view! { <dl class=class>{all(rows.into_iter().map(row))}</dl> }.into_any()
}

/// A sentence where there is nothing to show, and the way on.
pub fn blank(title: &str, advice: &str, next: Option<AnyView>) -> AnyView {
    view! { <div class="blank"><strong>{title.to_owned()}</strong>{paragraph("", plain(advice))}{next}</div> }.into_any()
}
