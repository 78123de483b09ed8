//! Every command, with lines ready to paste for the selected session.

mod examples;

use leptos::prelude::*;

use self::examples::{Example, GROUPS, NOT_FOR_THE_DEMO, WITHOUT_A_STORE};
use super::settings::{setting, shell_choice};
use crate::api::AgentStatus;
use crate::ui::copy;
use crate::ui::parts::{all, drawn, item, list, live, paragraph, section, span};
use crate::ui::state::Ui;
use crate::ui::text::plain;
use crate::{AGENTS, Session, lines, t};

/// What stands for a blank while no session is selected.
fn placeholder(blank: &str) -> &str {
    match blank {
        "{session}" | "{id}" | "{parent}" => "<session-ID>",
        "{provider}" => "<provider-name>",
        "{agent}" | "{alias}" | "{next}" => "<agent-name>",
        "{folder}" => ".",
        "{--provider}" | "{--parent-provider}" => "",
        word => word,
    }
}

fn value(ui: Ui, blank: &str, session: &Session) -> Option<String> {
    let (shell, whole_id) = (ui.shell.get(), &session.provider_session_id);
    let id = session.short_id.as_ref().unwrap_or(whole_id);
    Some(match blank {
        "{next}" => {
            let another = AGENTS
                .iter()
                .find(|agent| Some(*agent) != session.known_agent());
            AgentStatus::best_for(session, &ui.installed_agents())
                .or(another)?
                .alias
                .to_owned()
        }
        "{alias}" => session.known_agent()?.alias.to_owned(),
        "{parent}" if id.starts_with('-') => format!("-- {}", shell.quote(id)),
        "{id}" | "{parent}" => shell.quote(id),
        "{--provider}" | "{--parent-provider}" if session.short_id.is_some() => String::new(),
        "{--provider}" | "{--parent-provider}" => {
            let flag = blank.trim_matches(['{', '}']);
            format!("{flag} {}", shell.quote(&session.provider))
        }
        "{provider}" => shell.quote(&session.provider),
        "{agent}" => shell.quote(&session.agent),
        "{folder}" => shell.quote(&session.project),
        _ => return None,
    })
}

/// Only the example is searched for blanks, so braces in stored text stay as they are.
fn filled(ui: Ui, example: &str) -> String {
    let starts_with = |names: [&str; 2]| names.iter().any(|name| example.starts_with(name));
    let is_demo = ui.store.get().is_some_and(|store| store.is_demo);
    let store = match starts_with(WITHOUT_A_STORE) || (is_demo && starts_with(NOT_FOR_THE_DEMO)) {
        true => String::new(),
        false => ui.data_dir_flag(),
    };
    let (session, shell) = (ui.selection.session.get(), ui.shell.get());
    let word = |word: &str| match word {
        "{shell}" => shell.as_str().to_owned(),
        "{port}" => ui.boot.read_value().port.to_string(),
        "{store}" => store.trim_start().to_owned(),
        _ => (session
            .as_ref()
            .and_then(|session| value(ui, word, session)))
        .unwrap_or_else(|| placeholder(word).to_owned()),
    };
    let words = |text: &str| {
        Vec::from_iter(text.split(' ').map(word).filter(|word| !word.is_empty())).join(" ")
    };
    match (example.split_once(" {session}"), &session) {
        (Some((verb, flags)), Some(session)) => {
            lines::command_on(&words(verb), session, &format!("{flags}{store}"), shell)
        }
        _ if example.contains("{store}") => format!("relay {}", words(example)),
        _ => format!("relay {}{store}", words(example)),
    }
}

fn row(ui: Ui, &(example, en, ko): &Example) -> AnyView {
    let line = filled(ui, example);
    let piece = |word: &str| {
        span(
            if word.starts_with('<') {
                "placeholder"
            } else {
                ""
            },
            word,
        )
    };
    let shown = view! { <code>{all(line.split_inclusive(' ').map(piece))}</code> }.into_any();
    let is_named = |word: &&str| *word != "{store}" && !word.starts_with("{--");
    let name = Vec::from_iter(example.split(' ').filter(is_named)).join(" ");
    let name = name.replace(['{', '}'], "");
    let label = t!(ui.lang(), "Copy {name}", "{name} 복사");
    item(
        "",
        [
            paragraph("", ui.t(en, ko)),
            copy::line(ui, line, Some(label), shown),
        ],
    )
}

#[component]
pub fn Commands() -> AnyView {
    let ui = Ui::get();
    let subject = live(move || {
        match ui
            .selection
            .session
            .get()
            .map(|session| plain(session.display_name()))
        {
            Some(name) => t!(ui.lang(), "Filled in for “{name}”", "“{name}” 세션 기준"),
            None => t!(
                ui.lang(),
                "Select a session to fill these in",
                "세션을 선택하면 값이 채워집니다"
            ),
        }
    });
    let groups = GROUPS.map(|(en, ko, examples)| {
        let rows = drawn(move || all(examples.iter().map(|example| row(ui, example))));
        section(ui, en, ko, list("examples", [rows]))
    });
    all([
        setting(subject.into_any(), shell_choice(ui, "commands-shell")),
        all(groups),
    ])
}
