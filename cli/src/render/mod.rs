//! Sessions as lines for a terminal. The printed output and the picker draw the same lines.

pub mod columns;
pub mod detail;
mod links;
pub mod look;
pub mod matching;
mod projects;
pub mod sheet;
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

/// `COLUMNS`, else the width of the terminal that is printed to.
fn output_width() -> Option<usize> {
    let stated = env::var("COLUMNS").and_then(|columns| columns.trim().parse::<u16>().ok());
    let measured = || {
        let size = std::io::stdout()
            .is_terminal()
            .then(crossterm::terminal::size);
        Some(size?.ok()?.0)
    };
    let columns = stated.or_else(measured).filter(|columns| *columns > 0)?;
    Some(usize::from(columns).max(NARROWEST))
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
    let cells = output_width().unwrap_or(UNWRAPPED);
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

#[allow(dead_code)]
pub fn story(entries: &[Entry]) -> String {
    let mut sheet = Sheet::new(output_width().unwrap_or(UNWRAPPED));
    story::add_story(&mut sheet, entries, lang());
    to_ansi(&sheet.lines)
}

pub fn chain(chain: &Chain) -> String {
    let mut sheet = Sheet::new(output_width().unwrap_or(UNWRAPPED));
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
