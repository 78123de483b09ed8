//! The real binary in a pseudo-terminal.
#![cfg(unix)]

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};
use serde_json::json;

use crate::support::{Run, Sandbox, cells};

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
    reader: Option<std::thread::JoinHandle<()>>,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        cols,
        rows,
        ..PtySize::default()
    }
}

/// Linux hands a terminal's output over in the background, and can report the end just before the
/// last of it arrives. A read that starts after that waits for the rest, so the second end is true.
pub fn all_output(master: &dyn MasterPty) -> impl Read + use<> {
    let to_an_end = || master.try_clone_reader().unwrap();
    to_an_end().chain(to_an_end())
}

impl Terminal {
    /// The picker opens on the project that it was started in.
    fn shows_all_projects(&mut self) -> &mut Self {
        self.sees("1/2").types("\t").sees("1/3")
    }

    fn open(sandbox: &Sandbox, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let pair = portable_pty::native_pty_system()
            .openpty(size(120, 30))
            .unwrap();
        let mut command = CommandBuilder::new(&sandbox.binary);
        command.args(args);
        command.cwd(&sandbox.project);
        command.env_clear();
        sandbox
            .command(&[])
            .get_envs()
            .for_each(|(name, value)| command.env(name, value.unwrap()));
        variables
            .iter()
            .for_each(|(name, value)| command.env(name, value));
        let output = Arc::new(Mutex::new((
            vt100::Parser::new(cells(30), cells(120), 0),
            Vec::new(),
        )));
        let (mut source, sink) = (all_output(&*pair.master), output.clone());
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = source.read(&mut buffer) {
                let (parser, raw) = &mut *sink.lock().unwrap();
                parser.process(&buffer[..length]);
                raw.extend(&buffer[..length]);
            }
        });
        let child = pair.slave.spawn_command(command).unwrap();
        Self {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            output,
            reader: Some(reader),
        }
    }

    fn screen(&self) -> vt100::Screen {
        self.output.lock().unwrap().0.screen().clone()
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !self.screen().contents().contains(text) {
            assert!(
                Instant::now() < deadline,
                "no {text:?} in\n{}",
                self.screen().contents()
            );
            std::thread::sleep(Duration::from_millis(10));
        }
        self
    }

    fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn selected_row(&self) -> String {
        let screen = self.screen();
        let row = (0..30)
            .find(|row| screen.cell(*row, 3).unwrap().inverse())
            .unwrap();
        screen.contents_between(row, 0, row, 120)
    }

    /// Checks that the terminal is as it was, and returns all that was printed after the picker.
    #[track_caller]
    fn exits_with(&mut self, status: u32) -> String {
        assert_eq!(self.child.wait().unwrap().exit_code(), status);
        self.reader.take().unwrap().join().unwrap();
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(
            self.master
                .get_termios()
                .is_none_or(|modes| format!("{:?}", modes.local_flags).contains("ICANON"))
        );
        String::from_utf8_lossy(&self.output.lock().unwrap().1)
            .rsplit("\x1b[?1049l")
            .next()
            .unwrap()
            .to_owned()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn with_sessions() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.hook(
        "grok",
        "far",
        "UserPromptSubmit",
        json!({ "prompt": "In another project", "cwd": sandbox.home }),
    );
    sandbox.prompt("codex", "한글-id", "Retry the webhooks");
    sandbox.prompt("claude", "newest", "로그인 수정");
    sandbox
}

#[test]
fn keys_move_search_narrow_and_copy() {
    let sandbox = with_sessions();
    let mut terminal = Terminal::open(&sandbox, &["list"], &[("NO_COLOR", "1")]);
    terminal
        .shows_all_projects()
        .types("ㅓ")
        .sees("2/3")
        .sees("Request  Retry the webhooks");
    assert!(
        terminal.selected_row().contains("Retry")
            && (0..120).all(
                |column| terminal.screen().cell(2, column).unwrap().fgcolor()
                    == vt100::Color::Default
            )
    );
    terminal
        .types("\t")
        .sees("1/2")
        .types("/웹")
        .sees("No session has")
        .types("\x7f로그")
        .sees("└ 로그인 수정");
    terminal
        .types("\r\r")
        .sees("First request")
        .types("?")
        .sees("Close without copying")
        .types("?\x7f")
        .sees("1/1");
    let printed = terminal.types("h").exits_with(0);
    assert!(
        printed.contains("> 로그인 수정")
            && printed.contains("Could not copy")
            && !printed.contains("Copied"),
        "{printed}"
    );
}

#[test]
fn the_mouse_selects_opens_and_copies_over_ssh() {
    let sandbox = with_sessions();
    let mut terminal = Terminal::open(&sandbox, &["list"], &[("SSH_CONNECTION", "1")]);
    terminal
        .shows_all_projects()
        .types("\x1b[<35;10;5M")
        .sees("3/3")
        .types("\x1b[<64;10;5M")
        .sees("2/3");
    let printed = terminal
        .types("\x1b[<0;10;4M")
        .sees("First request")
        .types("\x1b[<0;10;4M")
        .exits_with(0);
    assert!(
        printed.contains("relay show '한글-id'") && printed.contains("\x1b]52;c;UmVhZCB0aGUg"),
        "{printed}"
    );
}

#[test]
fn rows_load_on_scrolling_and_arrive_live_at_any_size() {
    let sandbox = with_sessions();
    sandbox.configure(json!({ "retentionDays": 0 }));
    sandbox.add_old_rows(1000);
    let mut terminal = Terminal::open(&sandbox, &["list"], &[]);
    terminal
        .sees("1/2")
        .types("\t")
        .sees("1/1003")
        .types("G")
        .sees("1003/1003")
        .sees("old-1 ")
        .types("g")
        .sees(" 1/1003")
        .types("j")
        .sees("2/1003")
        .sees("Request  Retry");
    sandbox.prompt("codex", "live", "Just now");
    assert!(
        terminal
            .sees("3/1004")
            .sees("Just now")
            .selected_row()
            .contains("Retry")
    );
    terminal
        .output
        .lock()
        .unwrap()
        .0
        .screen_mut()
        .set_size(cells(5), cells(20));
    terminal.master.resize(size(20, 5)).unwrap();
    terminal.sees("? keys").types("\x03").exits_with(0);
}

#[test]
fn two_keys_start_the_next_agent_in_the_sessions_folder() {
    let sandbox = with_sessions();
    sandbox.fake_program(
        "codex",
        "echo \"codex in $PWD: $1\"; read line; echo \"it read $line\"",
    );
    let mut terminal = Terminal::open(
        &sandbox,
        &["list"],
        &[("PATH", sandbox.root.join("programs").to_str().unwrap())],
    );
    let printed = terminal
        .shows_all_projects()
        .types("p")
        .sees("1 Codex")
        .types("\r")
        .sees("codex in")
        .types("hello\r")
        .exits_with(0);
    let id = sandbox.session("newest")["id"].take();
    assert!(
        printed.contains("/shop: ")
            && printed.contains(id.as_str().unwrap())
            && printed.contains("it read hello"),
        "{printed}"
    );
}

#[test]
fn marks_are_written_even_if_it_closes_at_once() {
    let sandbox = with_sessions();
    let mut terminal = Terminal::open(&sandbox, &["list"], &[]);
    terminal
        .shows_all_projects()
        .types("j")
        .sees("2/3")
        .types("*dq")
        .exits_with(0);
    let marks = |id: &str| {
        let session = sandbox.session(id);
        json!([session["status"], session["pinned"]])
    };
    assert_eq!(marks("한글-id"), json!(["done", true]));
    assert_eq!(marks("newest"), json!([null, false]));
}

#[test]
fn a_mark_that_cannot_be_written_is_reported() {
    let sandbox = with_sessions();
    let mut terminal = Terminal::open(&sandbox, &["list"], &[]);
    terminal.shows_all_projects();
    let database = sandbox.database();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    let status = app::ErrorCode::DbBusy.exit_status();
    let printed = terminal.types("dq").exits_with(status.into());
    assert!(printed.contains("DB_BUSY"), "{printed}");
}

#[test]
fn a_key_shows_the_story() {
    let sandbox = with_sessions();
    let mut terminal = Terminal::open(&sandbox, &["list"], &[]);
    terminal
        .shows_all_projects()
        .types("s")
        .sees("User · Request")
        .types("s")
        .sees("First request");
    terminal.types("q").exits_with(0);
}

#[test]
fn a_signal_restores_the_terminal() {
    let sandbox = with_sessions();
    for (signal, status) in [("-TERM", 143), ("-INT", 130), ("-HUP", 129)] {
        let mut terminal = Terminal::open(&sandbox, &["--claude"], &[]);
        let pid = terminal
            .sees("First request")
            .child
            .process_id()
            .unwrap()
            .to_string();
        Run::of(
            sandbox
                .program("sh")
                .args(["-c", &format!("kill {signal} {pid}")]),
        );
        terminal.exits_with(status);
    }
}

#[test]
fn json_and_the_variable_keep_it_closed() {
    let sandbox = with_sessions();
    assert!(
        Terminal::open(&sandbox, &["list", "--json"], &[])
            .exits_with(0)
            .starts_with("{\"schemaVersion\"")
    );
    assert!(
        Terminal::open(&sandbox, &["show", "newest"], &[("RELAY_NO_TUI", "1")])
            .exits_with(0)
            .contains("relay handoff")
    );
}

#[test]
fn powershell_gets_hangul_intact_and_its_failure_is_not_a_copy() {
    let sandbox = with_sessions();
    for (script, verdict) in [
        ("cat > \"$HOME/sent\"; echo copied", "Copied"),
        ("exit 1", "Could not copy"),
    ] {
        let path = sandbox.fake_program("powershell.exe", script);
        let mut terminal = Terminal::open(
            &sandbox,
            &["--codex"],
            &[("RELAY_CLIPBOARD", "powershell"), ("PATH", &path)],
        );
        assert!(
            terminal
                .sees("First request")
                .types("r")
                .exits_with(0)
                .contains(verdict)
        );
    }
    let sent = std::fs::read_to_string(sandbox.home.join("sent")).unwrap();
    assert!(
        sent.is_ascii()
            && serde_json::from_str::<serde_json::Value>(&sent).unwrap()["text"]
                == "codex resume '한글-id'"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_x11_clipboard_outlives_the_picker() {
    copies_to_x11_by("");
}

#[cfg(target_os = "linux")]
#[test]
fn the_powershell_route_needs_pwsh() {
    which::which("pwsh").expect("pwsh is on PATH");
    copies_to_x11_by("powershell");
}

#[cfg(target_os = "linux")]
fn copies_to_x11_by(route: &str) {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use crate::web::client::Running;

    let sandbox = with_sessions();
    let mut server = Running(
        sandbox
            .program("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let display = format!(
        ":{}",
        BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
    );
    let id = "한글-id";
    let variables = [
        ("DISPLAY", display.as_str()),
        ("RELAY_LANG", "ko"),
        ("RELAY_CLIPBOARD", route),
    ];
    let mut terminal = Terminal::open(&sandbox, &["show", id], &variables);
    assert!(
        terminal
            .sees("첫 요청")
            .types("\r")
            .exits_with(0)
            .contains("클립보드에 복사했습니다")
    );
    drop(terminal);
    let pasted = Run::of(
        sandbox
            .program("xclip")
            .args(["-out", "-selection", "clipboard"])
            .env("DISPLAY", &display),
    )
    .stdout;
    assert!(
        pasted.starts_with("다음 명령으로")
            && pasted.contains(&format!("relay show '{id}' --provider")),
        "{route}: {pasted}"
    );
    server.signal(rustix::process::Signal::TERM);
    server.exit_code();
}
