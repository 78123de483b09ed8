//! A window's frame: its title bar, its three buttons, and dragging.

use leptos::prelude::*;
use web_sys::{HtmlElement, KeyboardEvent, PointerEvent};

use super::actions::Action;
use super::layout::{App, Rect};
use super::parts::{all, live};
use super::state::{Ui, put};
use super::{apps, browser};

const EDGES: [&str; 8] = ["n", "s", "e", "w", "ne", "nw", "se", "sw"];
const KEY_STEP: i32 = 24;

#[derive(Clone, Copy)]
struct Drag {
    edges: &'static str,
    from: (i32, i32),
    start: Rect,
    now: Rect,
}

/// Moves and resizes one window.
#[derive(Clone, Copy)]
struct Mover {
    ui: Ui,
    app: App,
    node: NodeRef<leptos::html::Section>,
    drag: StoredValue<Option<Drag>>,
    is_dragging: RwSignal<bool>,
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

impl Mover {
    fn movable(self) -> Option<HtmlElement> {
        let is_zoomed = self.ui.layout.read_untracked().frame(self.app).zoomed;
        self.node
            .get_untracked()
            .filter(|_| !is_zoomed && !browser::is_narrow())
    }

    fn keep(self, rect: Rect) {
        self.ui
            .layout
            .write()
            .frame_mut(self.app)
            .place(rect, browser::viewport());
    }

    fn grab(self, event: &PointerEvent, edges: &'static str) {
        let is_on_frame = event.button() == 0 && !browser::is_within(event, ".lights");
        if let Some(element) = self.movable().filter(|_| is_on_frame) {
            let (start, from) = (measure(&element), (event.client_x(), event.client_y()));
            self.drag.set_value(Some(Drag {
                edges,
                from,
                start,
                now: start,
            }));
            let _ = event_target::<HtmlElement>(event).set_pointer_capture(event.pointer_id());
        }
    }

    fn pull(self, event: &PointerEvent) {
        let (Some(held), Some(element)) = (self.drag.get_value(), self.node.get_untracked()) else {
            return;
        };
        let (dx, dy) = (
            event.client_x() - held.from.0,
            event.client_y() - held.from.1,
        );
        let now = held.start.dragged(held.edges, dx, dy);
        self.drag.set_value(Some(Drag { now, ..held }));
        put(self.is_dragging, true);
        if !held.edges.is_empty() {
            return place(&element, Some(now));
        }
        // A move needs no layout this way.
        place(&element, Some(held.start));
        let shift = format!("{}px {}px", now.x - held.start.x, now.y - held.start.y);
        browser::set_property(&element, "translate", &shift);
    }

    fn release(self) {
        let held = self
            .drag
            .write_value()
            .take()
            .filter(|_| self.is_dragging.get_untracked());
        if let (Some(held), Some(element)) = (held, self.node.get_untracked()) {
            place(&element, Some(held.now));
            browser::set_property(&element, "translate", "");
            self.keep(held.now);
            self.is_dragging.set(false);
        }
    }

    fn nudge(self, event: &KeyboardEvent) {
        let (dx, dy) = match event.key().as_str() {
            "ArrowLeft" => (-KEY_STEP, 0),
            "ArrowRight" => (KEY_STEP, 0),
            "ArrowUp" => (0, -KEY_STEP),
            "ArrowDown" => (0, KEY_STEP),
            _ => return,
        };
        if let Some(element) = self.movable() {
            event.prevent_default();
            let edges = if event.shift_key() { "se" } else { "" };
            self.keep(measure(&element).dragged(edges, dx, dy));
        }
    }

    fn class(self) -> String {
        let (layout, is_dragging) = (self.ui.layout.get(), self.is_dragging.get());
        let frame = layout.frame(self.app);
        let marks = [
            (true, "window"),
            (layout.front() == Some(self.app), " front"),
            (frame.minimised, " minimised"),
            (frame.zoomed, " zoomed"),
            (
                frame.is_fitted(self.ui.viewport.get()) && !is_dragging,
                " fitted",
            ),
            (is_dragging, " dragging"),
        ];
        marks
            .into_iter()
            .filter(|(is_so, _)| *is_so)
            .map(|(_, mark)| mark)
            .collect()
    }
}

#[component]
pub fn Window(app: App) -> AnyView {
    let (ui, node) = (Ui::get(), NodeRef::new());
    let mover = Mover {
        ui,
        app,
        node,
        drag: StoredValue::new(None),
        is_dragging: RwSignal::new(false),
    };
    let rect = Memo::new(move |_| ui.layout.read().frame(app).rect);
    Effect::new(move || {
        if let Some(element) = node.get() {
            place(&element, rect.get());
        }
    });
    let raise = move || {
        if ui.layout.read_untracked().front() != Some(app) {
            ui.layout.write().show(app);
        }
    };
    let follow_focus = move || {
        if browser::is_focus_off_screen() {
            ui.layout
                .write()
                .frame_mut(app)
                .bring_into_view(browser::viewport());
        }
    };
    let light = move |(class, action): (&'static str, Action)| {
        view! { <button class=class aria-label=live(move || action.label(ui)) on:click=move |_| { raise(); action.run(ui) }></button> }.into_any()
    };
    let lights = [
        ("close", Action::Close),
        ("minimise", Action::Minimise),
        ("zoom", Action::Zoom),
    ];
    let edge = move |edges: &'static str| {
        view! { <div class="edge" data-edge=edges on:pointerdown=move |event| mover.grab(&event, edges)></div> }.into_any()
    };
    let name = || live(move || app.name(ui.lang()));
    let hint = ui.say(
        "Arrow keys move the window; with Shift they resize it",
        "방향키로 창을 옮기고 Shift와 함께 누르면 크기를 바꿉니다",
    );
    view! {
        <section
            id=format!("window-{}", app.key())
            node_ref=node
            class=live(move || mover.class())
            data-depth=live(move || ui.layout.read().depth(app).unwrap_or(0).to_string())
            role="dialog"
            aria-label=name()
            tabindex="-1"
            inert=live(move || ui.layout.read().frame(app).minimised)
            on:pointerdown=move |_| raise()
            on:focusin=move |_| { raise(); browser::after_render(follow_focus) }
            on:pointermove=move |event| mover.pull(&event)
            on:pointerup=move |_| mover.release()
            on:pointercancel=move |_| mover.release()
        >
            <div
                class="titlebar"
                on:pointerdown=move |event| mover.grab(&event, "")
                on:dblclick=move |event| if !browser::is_within(&event, ".lights") { Action::Zoom.run(ui) }
            >
                <div class="lights">{all(lights.map(light))}</div>
                <button class="title" on:keydown=move |event| mover.nudge(&event) aria-description=hint>{name()}</button>
            </div>
            <h2 class="unseen">{name()}</h2>
            {apps::content(ui, app)}
            {all(EDGES.map(edge))}
        </section>
    }
    .into_any()
}
