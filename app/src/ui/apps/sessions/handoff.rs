//! The handoff as a document. Only the marks that Relay itself puts at the start of a line count, so
//! that stored text stays text.

use leptos::prelude::*;

use super::unread;
use crate::ui::parts::{all, aria, block, code, drawn, paragraph, with_code};
use crate::ui::state::Ui;
use crate::ui::text::plain;

pub fn preview(ui: Ui) -> AnyView {
    let (handoff, is_raw) = (ui.selection.handoff, RwSignal::new(false));
    let body = drawn(move || {
        // In another language it is fetched anew, and the page must not shrink meanwhile.
        let stand_in = handoff
            .latest()
            .filter(|it| ui.selection.is_on(&it.session_id));
        match handoff.get().or(stand_in) {
            Some(it) if is_raw.get() => block("preview", [code(&it.markdown)]),
            Some(it) => block("preview document", it.markdown.lines().filter_map(line)),
            None => unread(ui, handoff.failure()),
        }
    });
    let switch = view! {
        <button class="raw" aria-pressed=aria(move || is_raw.get()) on:click=move |_| *is_raw.write() ^= true>{ui.say("Raw text", "원문")}</button>
    };
    all([switch.into_any(), body])
}

fn line(line: &str) -> Option<AnyView> {
    let line = plain(line);
    Some(match line.split_once(' ') {
        _ if line.trim_start_matches('>').trim().is_empty() || is_wrapper(&line) => return None,
        Some(("#" | "##" | "###", title)) => view! { <h4>{title.to_owned()}</h4> }.into_any(),
        Some((">", quoted)) => paragraph("quoted", quoted.to_owned()),
        Some(("-", point)) => paragraph("point", with_code(point)),
        _ => paragraph("quiet", with_code(&line)),
    })
}

fn is_wrapper(line: &str) -> bool {
    line.starts_with("<relay-") || line.starts_with("</relay-")
}
