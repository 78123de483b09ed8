//! A window's frame: its title bar, its three buttons, and dragging.

use leptos::prelude::*;
use web_sys::{HtmlElement, KeyboardEvent, PointerEvent};

use super::actions::Action;
use super::layout::{App, Rect};
use super::state::Ui;
use super::{apps, browser};
use crate::t;

const EDGES: [&str; 8] = ["n", "s", "e", "w", "ne", "nw", "se", "sw"];
const KEY_STEP: i32 = 24;

#[derive(Clone, Copy)]
struct Drag {
    edges: &'static str,
    from: (i32, i32),
    start: Rect,
    now: Rect,
}

pub fn selector(app: App) -> String {
    format!("#window-{}", app.key())
}

fn measure(element: &HtmlElement) -> Rect {
    Rect {
        x: element.offset_left(),
        y: element.offset_top(),
        width: element.offset_width(),
        height: element.offset_height(),
    }
}

/// The style sheet clamps these, which keeps the title bar within reach in any viewport.
fn place(element: &HtmlElement, rect: Option<Rect>) {
    let values = rect
        .map(|rect| [rect.x, rect.y, rect.width, rect.height].map(|pixels| format!("{pixels}px")));
    for (name, value) in ["--x", "--y", "--width", "--height"]
        .into_iter()
        .zip(values.unwrap_or_default())
    {
        browser::set_property(element, name, &value);
    }
}

pub fn window(ui: Ui, app: App) -> AnyView {
    let (node, name) = (NodeRef::<leptos::html::Section>::new(), app.name(ui.lang()));
    let frame = Memo::new(move |_| ui.layout.read().frame(app));
    let is_front = Memo::new(move |_| ui.layout.read().front() == Some(app));
    let (drag, is_dragging) = (StoredValue::new(None::<Drag>), RwSignal::new(false));
    Effect::new(move || {
        if let Some(element) = node.get() {
            place(&element, frame.get().rect);
        }
    });
    let raise = move || {
        if !is_front.get_untracked() {
            ui.layout.write().show(app);
        }
    };
    let movable = move || {
        node.get_untracked()
            .filter(|_| !frame.get_untracked().zoomed && !browser::is_narrow())
    };
    let grab = move |event: PointerEvent, edges: &'static str| {
        if let Some(element) =
            movable().filter(|_| event.button() == 0 && !browser::is_within(&event, ".lights"))
        {
            let start = measure(&element);
            drag.set_value(Some(Drag {
                edges,
                from: (event.client_x(), event.client_y()),
                start,
                now: start,
            }));
            let _ = event_target::<HtmlElement>(&event).set_pointer_capture(event.pointer_id());
        }
    };
    let pull = move |event: PointerEvent| {
        let (Some(held), Some(element)) = (drag.get_value(), node.get_untracked()) else {
            return;
        };
        let now = held.start.dragged(
            held.edges,
            event.client_x() - held.from.0,
            event.client_y() - held.from.1,
        );
        drag.set_value(Some(Drag { now, ..held }));
        super::state::put(is_dragging, true);
        match held.edges {
            // A move needs no layout this way.
            "" => browser::set_property(
                &element,
                "translate",
                &format!("{}px {}px", now.x - held.start.x, now.y - held.start.y),
            ),
            _ => place(&element, Some(now)),
        }
    };
    let release = move |_: PointerEvent| {
        let (Some(held), Some(element)) = (drag.write_value().take(), node.get_untracked()) else {
            return;
        };
        if is_dragging.get_untracked() {
            place(&element, Some(held.now));
            browser::set_property(&element, "translate", "");
            ui.layout.write().frame_mut(app).rect = Some(held.now);
            is_dragging.set(false);
        }
    };
    let nudge = move |event: KeyboardEvent| {
        let directions = [
            ("ArrowLeft", -1, 0),
            ("ArrowRight", 1, 0),
            ("ArrowUp", 0, -1),
            ("ArrowDown", 0, 1),
        ];
        if let (Some((_, dx, dy)), Some(element)) = (
            directions.into_iter().find(|(key, ..)| *key == event.key()),
            movable(),
        ) {
            event.prevent_default();
            let edges = if event.shift_key() { "se" } else { "" };
            ui.layout.write().frame_mut(app).rect =
                Some(measure(&element).dragged(edges, dx * KEY_STEP, dy * KEY_STEP));
        }
    };
    let light = move |class: &'static str, action: Action| {
        view! { <button class=class aria-label=action.label(ui) on:click=move |_| { raise(); action.run(ui) }></button> }
    };
    let class = move || {
        let frame = frame.get();
        let marks = [
            (is_front.get(), " front"),
            (frame.minimised, " minimised"),
            (frame.zoomed, " zoomed"),
            (is_dragging.get(), " dragging"),
        ];
        String::from_iter(
            ["window"].into_iter().chain(
                marks
                    .into_iter()
                    .filter(|(is_so, _)| *is_so)
                    .map(|(_, mark)| mark),
            ),
        )
    };
    view! {
        <section
            id=selector(app)[1..].to_owned()
            node_ref=node
            class=class
            data-depth=move || ui.layout.read().depth(app)
            role="dialog"
            aria-label=name
            tabindex="-1"
            inert=move || frame.get().minimised
            on:pointerdown=move |_| raise()
            on:focusin=move |_| raise()
            on:pointermove=pull
            on:pointerup=release
            on:pointercancel=release
        >
            <div
                class="titlebar"
                on:pointerdown=move |event| grab(event, "")
                on:dblclick=move |event| if !browser::is_within(&event, ".lights") { Action::Zoom.run(ui) }
            >
                <div class="lights">{[light("close", Action::Close), light("minimise", Action::Minimise), light("zoom", Action::Zoom)]}</div>
                <h2>
                    <button class="title" on:keydown=nudge aria-description=t!(ui.lang(), "Arrow keys move the window; with Shift they resize it", "방향키로 창을 옮기고 Shift와 함께 누르면 크기를 바꿉니다")>{name}</button>
                </h2>
            </div>
            {apps::content(ui, app)}
            {EDGES.map(|edges| view! { <div class="edge" data-edge=edges on:pointerdown=move |event| grab(event, edges)></div> })}
        </section>
    }
    .into_any()
}
