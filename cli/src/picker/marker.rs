//! Writes a status or a pin on a thread of its own, since a write may have to wait for the lock.

use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use app::{Error, Result, Session, Status};
use server::Store;
use server::capture::spool;
use server::store::{Change, SessionRef};

use super::Message;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Status(Status),
    Pinned(bool),
}

impl Mark {
    pub fn apply(self, session: &mut Session) {
        match self {
            Self::Status(status) => session.status = Some(status),
            Self::Pinned(pinned) => session.pinned = pinned,
        }
    }

    fn write(self, store: &Store, target: &SessionRef) -> Result<Session> {
        spool::write(store, |writer| match self {
            Self::Pinned(pinned) => writer.set_pinned(target, pinned),
            Self::Status(status) => {
                let change = Change {
                    status: Some(status),
                    ..Change::default()
                };
                writer.update(target, change)
            }
        })
    }
}

pub struct Marker {
    marks: Sender<(SessionRef, Mark)>,
    thread: JoinHandle<()>,
}

impl Marker {
    /// A write that fails is reported to `sender`.
    pub fn start(store: Store, sender: Sender<Message>) -> Self {
        let (marks, waiting) = mpsc::channel::<(SessionRef, Mark)>();
        let thread = std::thread::spawn(move || {
            for (target, mark) in waiting {
                if let Err(error) = mark.write(&store, &target) {
                    let _ = sender.send(Message::NotMarked(error));
                }
            }
        });
        Self { marks, thread }
    }

    pub fn ask(&self, target: SessionRef, mark: Mark) {
        // The thread ends only when this sender is dropped.
        let _ = self.marks.send((target, mark));
    }

    /// Waits for the writes that are left, and returns a failure that the screen has not shown.
    pub fn finish(self, messages: &mpsc::Receiver<Message>) -> Option<Error> {
        drop(self.marks);
        let _ = self.thread.join();
        messages.try_iter().find_map(|message| match message {
            Message::NotMarked(error) => Some(error),
            _ => None,
        })
    }
}
