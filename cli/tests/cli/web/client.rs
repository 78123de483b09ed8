//! A server under test, and a client that can send what a browser or an HTTP library would not.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::Sandbox;

const PATIENCE: Duration = Duration::from_secs(60);
/// By port, for systems on which a server asks for one.
static KEYS: Mutex<BTreeMap<u16, String>> = Mutex::new(BTreeMap::new());

/// Below the range that systems hand out, so no other socket takes it before the test does.
pub fn free_port() -> u16 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    loop {
        let offset = std::process::id() % 100 * 100 + NEXT.fetch_add(1, Ordering::Relaxed);
        let port = 20_000 + offset as u16;
        if TcpListener::bind(("127.0.0.1", port)).is_ok() {
            // A process forked by another test holds our socket until it has started.
            wait_until(|| !is_listening(port));
            return port;
        }
    }
}

pub fn is_listening(port: u16) -> bool {
    TcpStream::connect_timeout(&([127, 0, 0, 1], port).into(), Duration::from_millis(500)).is_ok()
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    #[track_caller]
    pub fn assert_error(&self, status: u16, code: &str) {
        let body = self.json();
        let got = (self.status, body["error"]["code"].as_str());
        assert_eq!(got, (status, Some(code)), "{self:?}");
    }
}

/// `head` is the request without the empty line that ends it.
fn open(port: u16, head: &str) -> BufReader<TcpStream> {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let key = KEYS.lock().unwrap().get(&port).cloned().unwrap_or_default();
    let request = match key.is_empty() || head.contains("Authorization") {
        true => format!("{head}\r\nConnection: close\r\n\r\n"),
        false => format!("{head}\r\nAuthorization: Bearer {key}\r\nConnection: close\r\n\r\n"),
    };
    stream.write_all(request.as_bytes()).unwrap();
    BufReader::new(stream)
}

pub fn send(port: u16, head: &str) -> Answer {
    let mut text = String::new();
    open(port, head).read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    let headers = head.lines().filter_map(|line| line.split_once(": "));
    Answer {
        status: head.split(' ').nth(1).unwrap().parse().unwrap(),
        headers: headers
            .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
            .collect(),
        body: body.to_owned(),
    }
}

fn get_head(port: u16, path: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}")
}

pub fn get(port: u16, path: &str) -> Answer {
    send(port, &get_head(port, path))
}

/// A process that is killed when the test ends.
pub struct Running(pub Child);

impl Running {
    pub fn exit_code(&mut self) -> Option<i32> {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }

    pub fn is_alive(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    pub process: Running,
    pub port: u16,
}

impl Server {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::spawn(&mut sandbox.command(&["web", "--port", &free_port().to_string()]))
    }

    /// Learns the port from the address that the command prints.
    pub fn spawn(command: &mut Command) -> Self {
        let mut process = Running(command.stderr(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        let mut stderr = BufReader::new(process.0.stderr.as_mut().unwrap());
        stderr.read_line(&mut line).unwrap();
        let (_, port) = line.split_once("http://127.0.0.1:").expect(&line);
        let (port, key) = port
            .trim()
            .split_once("/?key=")
            .unwrap_or((port.trim(), ""));
        let port = port.parse().unwrap();
        KEYS.lock().unwrap().insert(port, key.to_owned());
        assert_eq!(get(port, "/api/v1/health").status, 200);
        Self { process, port }
    }

    /// The one in the link that it printed.
    pub fn key(&self) -> String {
        KEYS.lock().unwrap()[&self.port].clone()
    }

    pub fn get(&self, path: &str) -> Answer {
        get(self.port, path)
    }

    /// The body of a route below `/api/v1` that must succeed.
    #[track_caller]
    pub fn api(&self, path: &str) -> Value {
        let answer = self.get(&format!("/api/v1/{path}"));
        assert_eq!(answer.status, 200, "{path}: {answer:?}");
        answer.json()
    }

    pub fn listen(&self) -> Changes {
        Changes(open(self.port, &get_head(self.port, "/api/v1/events")))
    }
}

pub struct Changes(BufReader<TcpStream>);

impl Changes {
    /// Waits for the next event, and returns all that was sent up to its name.
    pub fn next(&mut self) -> String {
        let mut text = String::new();
        while !text.ends_with("event: change\n") {
            assert_ne!(self.0.read_line(&mut text).unwrap(), 0, "{text}");
        }
        text
    }
}
