//! The change stream. Each listener has its own watcher, so with none the server does nothing.

use std::convert::Infallible;
use std::time::Duration;

use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::task::spawn_blocking;

use crate::Store;
use crate::store::Watcher;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// So that a burst of writes makes the page read once.
const SHORTEST_GAP: Duration = Duration::from_millis(100);
const RECONNECT_AFTER: Duration = Duration::from_secs(1);

pub(super) async fn changes(store: Store) -> Response {
    // The watcher is older than the first event, so no write can fall between the two.
    let watcher = spawn_blocking(move || Watcher::new(&store)).await.ok();
    let later = stream::unfold(watcher, |watcher| async move {
        Some((change(), Some(next_write(watcher?).await?)))
    });
    let events = stream::iter([change().retry(RECONNECT_AFTER)]).chain(later);
    Sse::new(events.map(Ok::<Event, Infallible>)).into_response()
}

fn change() -> Event {
    // Browsers drop an event that has no data.
    Event::default().event("change").data("{}")
}

/// None once the server is stopping.
async fn next_write(mut watcher: Watcher) -> Option<Watcher> {
    tokio::time::sleep(SHORTEST_GAP).await;
    loop {
        let changed;
        (changed, watcher) = spawn_blocking(move || (watcher.changed(), watcher))
            .await
            .ok()?;
        if changed {
            return Some(watcher);
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
