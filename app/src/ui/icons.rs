//! The interface's glyphs, each one stroked path on a 16-unit grid.

use leptos::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Relay,
    Search,
    Sun,
    Moon,
    Copy,
    Check,
    Chevron,
    Back,
    Filter,
    Stack,
    Folder,
    Pin,
    Gauge,
    Branch,
    File,
    Plus,
    Cross,
    Down,
    Today,
    Machine,
}

pub fn icon(icon: Icon) -> AnyView {
    let (class, path) = match icon {
        Icon::Relay => ("icon", "m2.8 3 4.6 5-4.6 5M8.8 3l4.6 5-4.6 5"),
        Icon::Search => (
            "icon",
            "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.4 10.4 14 14",
        ),
        Icon::Sun => (
            "icon sun",
            "M10.8 8a2.8 2.8 0 1 1-5.6 0 2.8 2.8 0 0 1 5.6 0ZM8 1.2v1.3M8 13.5v1.3M1.2 8h1.3M13.5 8h1.3M3.2 3.2l.9.9M11.9 11.9l.9.9M3.2 12.8l.9-.9M11.9 4.1l.9-.9",
        ),
        Icon::Moon => (
            "icon moon",
            "M13.8 9.6A6 6 0 1 1 6.4 2.2a5.2 5.2 0 0 0 7.4 7.4Z",
        ),
        Icon::Copy => (
            "icon before",
            "M7 5.5h5.5A1.5 1.5 0 0 1 14 7v5.5a1.5 1.5 0 0 1-1.5 1.5H7a1.5 1.5 0 0 1-1.5-1.5V7A1.5 1.5 0 0 1 7 5.5ZM3 10.4A1.5 1.5 0 0 1 2 9V3.5A1.5 1.5 0 0 1 3.5 2H9a1.5 1.5 0 0 1 1.4 1",
        ),
        Icon::Check => ("icon after", "m2.8 8.6 3.4 3.4 7-8"),
        Icon::Chevron => ("icon", "m6 3.5 4.5 4.5L6 12.5"),
        Icon::Back => ("icon", "M10 3.5 5.5 8l4.5 4.5"),
        Icon::Filter => ("icon", "M2 4h12M4.2 8h7.6M6.5 12h3"),
        Icon::Stack => (
            "icon",
            "M8 2l6 3.2-6 3.2-6-3.2ZM2 8.2l6 3.2 6-3.2M2 11l6 3.2 6-3.2",
        ),
        Icon::Folder => (
            "icon",
            "M2 4.2A1.2 1.2 0 0 1 3.2 3h2.9l1.6 1.8h5.1A1.2 1.2 0 0 1 14 6v5.8a1.2 1.2 0 0 1-1.2 1.2H3.2A1.2 1.2 0 0 1 2 11.8Z",
        ),
        Icon::Pin => ("icon", "M5.5 2h5M6.3 2v4L4 9v1h8V9L9.7 6V2M8 10v4.3"),
        Icon::Gauge => ("icon", "M3.2 12.8a6.2 6.2 0 1 1 9.6 0M8 9.2l3.2-2.4"),
        Icon::Branch => (
            "icon",
            "M4.5 2v8.5a1.7 1.7 0 1 0 .01 0M11.5 6.4a1.7 1.7 0 1 0-.01 0c0 3.2-2 5.2-5.2 5.8",
        ),
        Icon::File => (
            "icon",
            "M9 2H4.7a1.2 1.2 0 0 0-1.2 1.2v9.6A1.2 1.2 0 0 0 4.7 14h6.6a1.2 1.2 0 0 0 1.2-1.2V5.5ZM9 2v3.5h3.5",
        ),
        Icon::Down => ("icon", "m4.5 6.5 3.5 3.5 3.5-3.5"),
        Icon::Today => ("icon", "M2.5 4h11v9.5h-11ZM2.5 7h11M5.5 2.3v3M10.5 2.3v3"),
        Icon::Machine => ("icon", "M3 3.5h10V11H3ZM1.3 13h13.4"),
        Icon::Plus => ("icon", "M8 3v10M3 8h10"),
        Icon::Cross => ("icon", "m4.5 4.5 7 7M11.5 4.5l-7 7"),
    };
    view! { <svg class=class viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }
        .into_any()
}
