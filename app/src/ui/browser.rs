//! Small conveniences over the DOM. Only effects and event handlers may call them.

use std::cell::RefCell;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, EventTarget, HtmlElement, KeyboardEvent, MouseEvent};

/// False on the server.
pub const IS_HERE: bool = cfg!(target_arch = "wasm32");
/// Up to here the style sheets show one app, or one pane, at a time.
pub const NARROW_WIDTH: i32 = 760;
/// What browsers report for a key that an input method has taken.
const COMPOSITION_KEY: u32 = 229;

pub fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

pub fn find_all(selector: &str) -> Vec<HtmlElement> {
    let found = document().query_selector_all(selector).ok();
    let items = found
        .iter()
        .flat_map(|found| (0..found.length()).filter_map(|index| found.get(index)));
    items.map(JsCast::unchecked_into).collect()
}

/// Runs once the changes that are under way have reached the page.
pub fn after_render(work: impl FnOnce() + 'static) {
    request_animation_frame(Box::new(work) as Box<dyn FnOnce()>);
}

/// A browser leaves the focus on a hidden element for a moment, and then drops it.
fn focused() -> Option<Element> {
    document().active_element().filter(|active| {
        active.get_client_rects().length() > 0 && !active.has_attribute("disabled")
    })
}

/// Says whether the element took the focus, which a hidden or inert one does not.
pub fn focus(selector: &str) -> bool {
    take_focus(selector, false)
}

pub fn take_focus(selector: &str, keeps_scroll: bool) -> bool {
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(keeps_scroll);
    find(selector).is_some_and(|element| {
        let _ = element.focus_with_options(&options);
        focused().as_ref() == Some(&element)
    })
}

pub fn has_focus_within(selector: &str) -> bool {
    focused().is_some_and(|active| matches!(active.closest(selector), Ok(Some(_))))
}

/// Whether the keys have led to something that is not wholly in the viewport.
pub fn is_focus_off_screen() -> bool {
    let [width, height] = viewport().map(f64::from);
    let rect = find(":focus-visible:not(.title)").map(|it| it.get_bounding_client_rect());
    rect.is_some_and(|it| it.left() < 0.0 || it.right() > width || it.bottom() > height)
}

pub fn scroll_to(selector: &str, top: i32) {
    if let Some(element) = find(selector) {
        element.set_scroll_top(top);
    }
}

/// A frame can be long in coming, so the move is dropped if the user has moved the focus meanwhile.
pub fn move_focus_soon(move_focus: impl FnOnce() + 'static) {
    thread_local! {
        /// Where an earlier move in the same frame put it, which was not the user's doing.
        static PLACED: RefCell<Option<Element>> = const { RefCell::new(None) };
    }
    let before = document().active_element();
    PLACED.set(None);
    after_render(move || {
        let now = document().active_element();
        let is_lost = now == document().body().map(Element::from);
        if is_lost || now == before || PLACED.with_borrow(|placed| *placed == now) {
            move_focus();
            PLACED.set(document().active_element());
        }
    });
}

pub fn focus_soon(selector: impl Into<String>) {
    let selector = selector.into();
    move_focus_soon(move || {
        focus(&selector);
    });
}

pub fn reveal(selector: &str) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    if let Some(element) = find(selector) {
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// Moves the focus among the elements for an arrow, Home or End, and returns the one that has it.
pub fn rove(
    selector: &str,
    event: &KeyboardEvent,
    [back, forth]: [&str; 2],
) -> Option<HtmlElement> {
    let items = find_all(selector);
    let (count, active) = (items.len(), document().active_element());
    let current = items.iter().position(|item| active.as_ref() == Some(item));
    let next = match event.key().as_str() {
        _ if count == 0 => return None,
        "Home" => 0,
        "End" => count - 1,
        key if key == forth => current.map_or(0, |at| (at + 1) % count),
        key if key == back => (current.unwrap_or(0) + count - 1) % count,
        _ => return None,
    };
    event.prevent_default();
    let _ = items[next].focus();
    Some(items[next].clone())
}

pub fn is_within(event: &web_sys::Event, selector: &str) -> bool {
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

/// Safari ends a composition before the key that ended it arrives, so both are checked.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == COMPOSITION_KEY
}

/// An empty value removes it. The page's policy allows this, though not a `style` attribute.
pub fn set_property(element: &HtmlElement, name: &str, value: &str) {
    let _ = element.style().set_property(name, value);
}

pub fn matches_media(query: &str) -> bool {
    window()
        .match_media(query)
        .ok()
        .flatten()
        .is_some_and(|media| media.matches())
}

pub fn is_narrow() -> bool {
    viewport()[0] <= NARROW_WIDTH
}

/// For as long as the page lives.
pub fn listen(target: &EventTarget, name: &str, handler: impl FnMut(web_sys::Event) + 'static) {
    let handler = Closure::<dyn FnMut(web_sys::Event)>::new(handler).into_js_value();
    let _ = target.add_event_listener_with_callback(name, handler.unchecked_ref());
}

pub async fn pause(millis: i32) {
    let timer = js_sys::Promise::new(&mut |done, _| {
        drop(window().set_timeout_with_callback_and_timeout_and_arguments_0(&done, millis))
    });
    let _ = wasm_bindgen_futures::JsFuture::from(timer).await;
}

/// What a change of address does to the browser's history.
#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    New,
    Same,
}

/// The page's path and query.
pub fn address() -> String {
    let location = window().location();
    location.pathname().unwrap_or_default() + &location.search().unwrap_or_default()
}

pub fn set_address(url: &str, visit: Visit) {
    if let Some(history) = window().history().ok().filter(|_| address() != url) {
        let _ = match visit {
            Visit::New => history.push_state_with_url(&JsValue::NULL, "", Some(url)),
            Visit::Same => history.replace_state_with_url(&JsValue::NULL, "", Some(url)),
        };
    }
}

/// Takes a click on a link from the browser, unless it asks for another tab or window.
pub fn takes_click(event: &MouseEvent) -> bool {
    let is_plain = !(event.ctrl_key() || event.meta_key() || event.shift_key());
    if is_plain {
        event.prevent_default();
    }
    is_plain
}

pub fn viewport() -> [i32; 2] {
    [window().inner_width(), window().inner_height()]
        .map(|size| size.ok().and_then(|size| size.as_f64()).unwrap_or(0.0) as i32)
}
