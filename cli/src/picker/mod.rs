//! The terminal picker. [`state`] turns [`keys`] into changes, [`draw`] shows them, and [`loader`]
//! and [`marker`] use the store on threads of their own, so that nothing the store does can hold up typing.

mod choice;
mod draw;
mod keys;
mod loader;
mod marker;
mod overlays;
mod state;
mod terminal;
#[cfg(test)]
mod tests;

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};

use app::api::Paging;
use app::{Error, Result, Session};
use server::Store;
use server::store::Filter;
use server::system::git::Place;

use self::loader::{Loaded, Loader};
use self::marker::Marker;
use self::state::{Exit, Picker};
use self::terminal::Screen;
use crate::context::Context;
use crate::language::lang;
use crate::{env, setup};

/// What the other threads send to the one that draws.
enum Message {
    Input(crossterm::event::Event),
    Loaded(Box<Loaded>),
    NotMarked(Error),
    /// A signal came, or the terminal has gone. It holds the exit status.
    Stop(u8),
}

pub fn is_wanted(context: &Context) -> bool {
    !context.json
        && !env::is_on("RELAY_NO_TUI")
        && std::io::stdin().is_terminal()
        && std::io::stdout().is_terminal()
        && env::var("TERM").is_none_or(|kind| kind != "dumb")
}

/// `--offset` says where the table starts. It loads on as the user scrolls, whatever `--limit` says.
pub fn open_table(
    context: &Context,
    store: Store,
    filter: Filter,
    paging: Paging,
) -> Result<ExitCode> {
    let here = context.cwd().ok().map(|folder| Place::of(&folder));
    let is_plain = filter == Filter::default() && paging.offset == 0;
    let is_project = |place: &Place| {
        store
            .read(|view| view.has_sessions_in(&place.project))
            .unwrap_or(false)
    };
    let opens_here = is_plain && here.as_ref().is_some_and(is_project);
    let mut picker = Picker::new(filter, paging.offset, here, lang());
    picker.only_here |= opens_here;
    run(store, picker)
}

pub fn open_detail(context: &Context, store: Store, session: &Session) -> Result<ExitCode> {
    run(store, opened_on(context, session))
}

pub fn open_story(context: &Context, store: Store, session: &Session) -> Result<ExitCode> {
    let mut picker = opened_on(context, session);
    picker.shows_story = true;
    run(store, picker)
}

fn opened_on(context: &Context, session: &Session) -> Picker {
    let here = context.cwd().ok().map(|folder| Place::of(&folder));
    Picker::new(Filter::default(), 0, here, lang()).opened_on(session)
}

fn run(store: Store, mut picker: Picker) -> Result<ExitCode> {
    // An unreadable store is reported as by any other command, before the screen is taken over.
    picker.take(loader::load(&store, &picker.request())?);
    let (sender, messages) = mpsc::channel();
    let loader = Loader::start(store.clone(), picker.request(), sender.clone());
    let marker = Marker::start(store.clone(), sender.clone());
    let failed = |cause: std::io::Error| Error::file("terminal".as_ref(), cause);
    let mut screen = Screen::enter(sender).map_err(failed)?;
    let exit = interact(&mut screen, &mut picker, &loader, &marker, &messages);
    drop(screen);
    if let Some(error) = marker.finish(&messages) {
        return Err(error);
    }
    setup::repair_hooks(store.dir());
    match exit.map_err(failed)? {
        Exit::Close(status) => Ok(ExitCode::from(status)),
        Exit::Choose(session, choice) => choice::carry_out(&store, &session, choice),
    }
}

fn interact(
    screen: &mut Screen,
    picker: &mut Picker,
    loader: &Loader,
    marker: &Marker,
    messages: &Receiver<Message>,
) -> std::io::Result<Exit> {
    let mut asked = picker.request();
    loop {
        screen.draw(|frame| draw::draw(frame, picker))?;
        if picker.request() != asked {
            asked = picker.request();
            loader.ask(asked.clone());
        }
        // Everything that is waiting goes into the next frame.
        let first = messages.recv().unwrap_or(Message::Stop(1));
        for message in std::iter::once(first).chain(messages.try_iter()) {
            match message {
                Message::Stop(status) => return Ok(Exit::Close(status)),
                Message::Loaded(loaded) => picker.take(*loaded),
                Message::NotMarked(error) => picker.report(&error),
                Message::Input(event) => picker.handle(&event),
            }
            for (target, mark) in picker.marks.drain(..) {
                marker.ask(target, mark);
            }
            if let Some(exit) = picker.exit.take() {
                return Ok(exit);
            }
        }
    }
}
