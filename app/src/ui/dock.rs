//! The Dock, which in a narrow viewport is a tab bar.

use leptos::prelude::*;
use web_sys::PointerEvent;

use super::actions::Action;
use super::layout::App;
use super::parts::{all, aria, live};
use super::state::Ui;
use super::{browser, focus};

/// From one resting icon's centre to the next, as in `style/3-dock.css`.
const PITCH: f64 = 62.0;
const REACH: f64 = 140.0;
const GROWTH: f64 = 0.5;

/// Distances are measured from the resting centres, since the moving ones would make it jitter.
fn magnify(pointer_x: Option<f64>) {
    let middle = browser::find("html").map_or(0.0, |root| f64::from(root.client_width()) / 2.0);
    let icons = browser::find_all(focus::DOCK);
    for (index, element) in icons.iter().enumerate() {
        let centre = middle + (index as f64 - (icons.len() - 1) as f64 / 2.0) * PITCH;
        let distance = pointer_x.map_or(1.0, |x| ((x - centre).abs() / REACH).min(1.0));
        let scale = 1.0 + GROWTH * (distance * std::f64::consts::FRAC_PI_2).cos().powi(2);
        browser::set_property(
            element,
            "--scale",
            &format!("calc({} / 100)", (scale * 100.0).round() as i32),
        );
    }
}

#[component]
pub fn Dock() -> AnyView {
    let ui = Ui::get();
    let item = move |app: App| {
        view! {
            <button
                class:running=live(move || ui.layout.read().depth(app).is_some())
                aria-current=aria(move || ui.layout.read().front() == Some(app))
                on:click=move |_| Action::Open(app).run(ui)
            >
                <img src=ui.asset(&format!("icons/{}.svg", app.key())) alt="" draggable="false" />
                <span>{live(move || app.name(ui.lang()))}</span>
            </button>
        }
        .into_any()
    };
    let follow = |event: PointerEvent| {
        magnify((event.pointer_type() == "mouse").then(|| event.client_x().into()))
    };
    let rove = |event| {
        drop(browser::rove(
            focus::DOCK,
            &event,
            ["ArrowLeft", "ArrowRight"],
        ))
    };
    view! {
        <nav class="dock" aria-label="Dock" on:pointermove=follow on:pointerleave=|_| magnify(None) on:keydown=rove>
            {all(App::ALL.map(item))}
        </nav>
    }
    .into_any()
}
