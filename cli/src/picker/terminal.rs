//! Taking the terminal over, and giving it back after a quit, a signal or a panic.

use std::io::{BufWriter, Stdout, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::Duration;

use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::style::Color;
use ratatui::{Frame, Terminal};

use super::Message;

/// How soon the reader notices a signal, or that the picker has closed.
const READER_TURN: Duration = Duration::from_millis(40);

static IS_TAKEN_OVER: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    /// Ends the reader, and lets signals end the process again.
    closed: Arc<AtomicBool>,
    reader: Option<JoinHandle<()>>,
}

/// Each step is tried even if one before it fails.
fn restore() {
    if IS_TAKEN_OVER.swap(false, Ordering::SeqCst) {
        let _ = execute!(stdout(), DisableMouseCapture);
        let _ = execute!(stdout(), DisableBracketedPaste);
        let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = disable_raw_mode();
    }
}

impl Screen {
    pub fn enter(sender: Sender<Message>) -> std::io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // The picker cannot go on without any of its threads.
            std::process::exit(101);
        }));
        let terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
            64 << 10,
            stdout(),
        )))?;
        let mut screen = Self {
            terminal,
            closed: Arc::default(),
            reader: None,
        };
        #[cfg(unix)]
        forward_signals(sender.clone(), &screen.closed)?;
        IS_TAKEN_OVER.store(true, Ordering::SeqCst);
        enable_raw_mode()?;
        execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        // Without this, pasted text would be taken for keys. The old Windows console lacks it.
        let _ = execute!(stdout(), EnableBracketedPaste);
        let closed = screen.closed.clone();
        screen.reader = Some(std::thread::spawn(move || read_input(&sender, &closed)));
        Ok(screen)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> std::io::Result<()> {
        let is_plain = crate::env::var("NO_COLOR").is_some();
        let drawn = self.terminal.draw(|frame| {
            draw(frame);
            // crossterm's own way of leaving colour out also resets the selection's reverse video.
            for cell in frame.buffer_mut().content.iter_mut().filter(|_| is_plain) {
                (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
            }
        });
        drawn.map(drop)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::SeqCst);
        // A reader left running would take keys from the agent that is started next. One that is
        // stuck on a terminal which has gone is not waited for.
        let patience = std::time::Instant::now() + READER_TURN * 5;
        while self
            .reader
            .as_ref()
            .is_some_and(|reader| !reader.is_finished())
            && std::time::Instant::now() < patience
        {
            std::thread::sleep(Duration::from_millis(2));
        }
        restore();
    }
}

fn read_input(sender: &Sender<Message>, closed: &AtomicBool) {
    while !closed.load(Ordering::SeqCst) {
        let message =
            match event::poll(READER_TURN).and_then(|ready| ready.then(event::read).transpose()) {
                Ok(None) => continue,
                Ok(Some(event)) => Message::Input(event),
                Err(_) => return drop(sender.send(Message::Stop(1))),
            };
        let _ = sender.send(message);
    }
}

#[cfg(unix)]
fn forward_signals(sender: Sender<Message>, closed: &Arc<AtomicBool>) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let stopping = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
    for signal in stopping {
        signal_hook::flag::register_conditional_default(signal, closed.clone())?;
    }
    let mut signals = signal_hook::iterator::Signals::new(stopping)?;
    std::thread::spawn(move || {
        signals
            .forever()
            .next()
            .map(|signal| sender.send(Message::Stop(128 + signal as u8)).is_ok())
    });
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use super::*;

    /// The test starts itself again in a pseudo-terminal, and there it panics.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        const INSIDE: &str = "RELAY_TEST_PANICS";
        if crate::env::is_on(INSIDE) {
            let _screen = Screen::enter(std::sync::mpsc::channel().0).unwrap();
            let _ = std::thread::spawn(|| panic!("a made-up fault")).join();
        }
        let pair = portable_pty::native_pty_system()
            .openpty(Default::default())
            .unwrap();
        let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_restores_the_terminal"]);
        let home = tempfile::tempdir().unwrap();
        command.env_clear();
        command.env("HOME", home.path());
        command.env(INSIDE, "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut output = String::new();
        // Linux can report the end just before the last output arrives. The second end is true.
        let to_an_end = || pair.master.try_clone_reader().unwrap();
        let mut all = to_an_end().chain(to_an_end());
        all.read_to_string(&mut output).unwrap();
        assert_eq!(child.wait().unwrap().exit_code(), 101);
        let steps = [
            "\x1b[?1049h",
            "\x1b[?1000l",
            "\x1b[?1049l",
            "a made-up fault\r\n",
        ];
        assert!(
            steps.map(|step| output.find(step).expect(step)).is_sorted(),
            "{output:?}"
        );
    }
}
