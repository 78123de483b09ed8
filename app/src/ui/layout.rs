//! Which windows are open, where, and in what order. It knows nothing of the browser.

use serde::{Deserialize, Serialize};

use crate::Lang;

pub const MENUBAR_HEIGHT: i32 = 30;
const MIN_WIDTH: i32 = 420;
const MIN_HEIGHT: i32 = 320;
const MAX_PIXELS: i32 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum App {
    Sessions,
    Guide,
    Commands,
    Settings,
}

impl App {
    pub const ALL: [Self; 4] = [Self::Sessions, Self::Guide, Self::Commands, Self::Settings];

    pub fn key(self) -> &'static str {
        ["sessions", "guide", "commands", "settings"][self as usize]
    }

    pub fn name(self, lang: Lang) -> &'static str {
        lang.pick(
            ["Sessions", "Guide", "Commands", "Settings"],
            ["세션", "가이드", "명령어", "설정"],
        )[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    /// `edges` holds the compass letters of the edges that are pulled. With none, it all moves.
    pub fn dragged(self, edges: &str, dx: i32, dy: i32) -> Self {
        let dy = if edges.contains('s') {
            dy
        } else {
            dy.max(MENUBAR_HEIGHT - self.y)
        };
        let along = |start: i32, size: i32, least: i32, [near, far]: [char; 2], by: i32| match () {
            () if edges.is_empty() => (start + by, size),
            () if edges.contains(near) => (start + by.min(size - least), (size - by).max(least)),
            () if edges.contains(far) => (start, (size + by).max(least)),
            () => (start, size),
        };
        let ((x, width), (y, height)) = (
            along(self.x, self.width, MIN_WIDTH, ['w', 'e'], dx),
            along(self.y, self.height, MIN_HEIGHT, ['n', 's'], dy),
        );
        Self {
            x,
            y,
            width,
            height,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// None leaves the place to the style sheet.
    pub rect: Option<Rect>,
    pub minimised: bool,
    pub zoomed: bool,
    /// The viewport in which the user placed it.
    #[serde(default)]
    placed_in: Option<[i32; 2]>,
}

impl Frame {
    pub fn place(&mut self, rect: Rect, viewport: [i32; 2]) {
        (self.rect, self.placed_in) = (Some(rect), Some(viewport));
    }

    /// Only the user may leave a window over the edge. In a smaller viewport than they did it in, it
    /// is drawn wholly inside, and returns to its place when there is room again.
    pub fn is_fitted(self, [width, height]: [i32; 2]) -> bool {
        self.placed_in
            .is_none_or(|[had_width, had_height]| width < had_width || height < had_height)
    }

    pub fn bring_into_view(&mut self, [width, height]: [i32; 2]) {
        let overhangs =
            |rect: Rect| rect.x < 0 || rect.x + rect.width > width || rect.y + rect.height > height;
        if self.rect.is_some_and(overhangs) {
            self.placed_in = None;
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// The open windows, back to front.
    order: Vec<App>,
    frames: [Frame; 4],
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            order: vec![App::Sessions],
            frames: Default::default(),
        }
    }
}

impl Layout {
    pub fn is_sound(&self) -> bool {
        let fits = |Rect {
                        x,
                        y,
                        width,
                        height,
                    }| {
            [x, y]
                .iter()
                .all(|at| (-MAX_PIXELS..MAX_PIXELS).contains(at))
                && [width, height]
                    .iter()
                    .all(|size| (1..MAX_PIXELS).contains(size))
        };
        self.frames.iter().filter_map(|frame| frame.rect).all(fits)
            && self
                .order
                .iter()
                .enumerate()
                .all(|(at, app)| self.depth(*app) == Some(at))
    }

    /// None for a closed window.
    pub fn depth(&self, app: App) -> Option<usize> {
        self.order.iter().position(|open| *open == app)
    }

    pub fn frame(&self, app: App) -> Frame {
        self.frames[app as usize]
    }

    pub fn frame_mut(&mut self, app: App) -> &mut Frame {
        &mut self.frames[app as usize]
    }

    fn visible(&self) -> impl DoubleEndedIterator<Item = App> {
        self.order
            .iter()
            .copied()
            .filter(|app| !self.frame(*app).minimised)
    }

    pub fn front(&self) -> Option<App> {
        self.visible().next_back()
    }

    pub fn back(&self) -> Option<App> {
        self.visible().next()
    }

    pub fn show(&mut self, app: App) {
        self.close(app);
        self.order.push(app);
    }

    pub fn close(&mut self, app: App) {
        self.order.retain(|open| *open != app);
        self.frame_mut(app).minimised = false;
    }

    /// The windows stay open, in their first places and sizes.
    pub fn reset(&mut self) {
        self.frames = Default::default();
        if self.depth(App::Sessions).is_none() {
            self.order.insert(0, App::Sessions);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_passes_to_the_next_visible_window() {
        let mut layout = Layout::default();
        layout.show(App::Guide);
        layout.show(App::Settings);
        layout.frame_mut(App::Guide).minimised = true;
        layout.close(App::Settings);
        assert_eq!(layout.front(), Some(App::Sessions));
        layout.show(App::Guide);
        assert_eq!(
            (layout.front(), layout.depth(App::Settings)),
            (Some(App::Guide), None)
        );
    }

    #[test]
    fn a_window_overhangs_only_where_the_user_left_it() {
        let (mut frame, large) = (Frame::default(), [1440, 900]);
        let rect = Rect {
            x: 1200,
            y: 100,
            width: 600,
            height: 400,
        };
        frame.place(rect, large);
        assert!(!frame.is_fitted(large) && frame.is_fitted([1000, 900]));
        frame.bring_into_view(large);
        assert!(frame.is_fitted(large));
    }

    #[test]
    fn a_drag_stops_at_the_menubar_and_the_least_size() {
        let rect = Rect {
            x: 100,
            y: 100,
            width: 600,
            height: 400,
        };
        assert_eq!(
            rect.dragged("", -50, -500),
            Rect {
                x: 50,
                y: 30,
                ..rect
            }
        );
        assert_eq!(
            rect.dragged("nw", 500, -500),
            Rect {
                x: 280,
                y: 30,
                width: 420,
                height: 470
            }
        );
        assert_eq!(
            rect.dragged("se", 10, -500),
            Rect {
                width: 610,
                height: 320,
                ..rect
            }
        );
    }
}
