//! Sessions as lines for a terminal. The printed output and the picker draw the same lines.

pub mod columns;
pub mod detail;
mod links;
pub mod look;
pub mod matching;
mod projects;
pub mod sheet;
pub mod status;
pub mod story;
pub mod table;
pub mod text;

use std::io::IsTerminal;

use app::api::{Chain, Detail, History, List};
use app::story::Entry;
use app::{Session, Shell, lines};
use server::store::Filter;

use self::sheet::Sheet;
pub use self::text::harmless;
use self::text::{one_line, to_ansi};
use crate::env;
use crate::language::{lang, tr};

/// A pipe has no width. This one holds every column and a useful part of the summary.
const PIPED_TABLE: usize = 240;
/// Whatever reads a pipe wants paths and sentences in one piece.
const UNWRAPPED: usize = usize::MAX / 4;
const NARROWEST: usize = 20;

/// What an environment variable states, else the size of the terminal that is printed to.
fn output_size(variable: &str, side: fn((u16, u16)) -> u16) -> Option<usize> {
    let stated = env::var(variable).and_then(|size| size.trim().parse::<u16>().ok());
    let measured = || {
        let size = std::io::stdout()
            .is_terminal()
            .then(crossterm::terminal::size);
        size?.ok().map(side)
    };
    stated
        .or_else(measured)
        .filter(|size| *size > 0)
        .map(usize::from)
}

fn output_width() -> Option<usize> {
    Some(output_size("COLUMNS", |(columns, _)| columns)?.max(NARROWEST))
}

pub fn line_room() -> usize {
    output_width().unwrap_or(UNWRAPPED)
}

/// The rows that stay in view, above the shell's next prompt.
pub fn screen_room() -> usize {
    output_size("LINES", |(_, rows)| rows).map_or(usize::MAX, |rows| rows - 1)
}

/// A session in a sentence.
pub fn mention(session: &Session) -> String {
    one_line(&format!(
        "{} ({} {})",
        session.display_name(),
        session.agent_label(),
        session.provider_session_id
    ))
}

pub fn table(list: &List<Session>, filter: &Filter) -> String {
    let cells = output_width().unwrap_or(PIPED_TABLE);
    to_ansi(&table::lines(list, filter, cells, lang()))
}

pub fn detail(detail: &Detail, history: Option<&History>) -> String {
    let cells = line_room();
    let mut sheet = detail::sheet(detail, history, None, cells, lang());
    // A command that is broken into lines could not be pasted.
    sheet.cells = UNWRAPPED;
    sheet.heading(tr("Next", "다음 단계"));
    let session = &detail.session;
    let handoff = lines::command_on("handoff", session, "", Shell::NATIVE);
    let mut commands = vec![(tr("Handoff", "인계 문서"), handoff)];
    let resume = resume_command(session);
    commands.extend(resume.map(|command| (tr("Resume", "다시 열기"), command)));
    sheet.facts(&commands);
    to_ansi(&sheet.lines)
}

/// An agent can only reopen a session on the machine that holds it.
pub fn resume_command(session: &Session) -> Option<String> {
    lines::resume_command(session, Shell::NATIVE).filter(|_| session.machine.is_none())
}

pub fn story(entries: &[Entry]) -> String {
    let mut sheet = Sheet::new(line_room());
    story::add_story(&mut sheet, entries, lang());
    to_ansi(&sheet.lines)
}

pub fn chain(chain: &Chain) -> String {
    let mut sheet = Sheet::new(line_room());
    links::add_chain(&mut sheet, chain, "", lang());
    if chain.items.len() == 1 {
        let remark = tr(
            "No other session is linked to it.",
            "연결된 다른 세션이 없습니다.",
        );
        sheet.text("", remark, look::QUIET);
    }
    to_ansi(&sheet.lines)
}
