//! The command lines that Relay offers for copying.

use crate::api::AgentStatus;
use crate::{Lang, Session, Shell, State, Status};

/// `relay <verb> <ID> <flags>`, with no more of the ID than it takes.
pub fn command_on(verb: &str, session: &Session, flags: &str, shell: Shell) -> String {
    match &session.short_id {
        Some(id) => command(verb, id, flags, shell),
        None => command_in_full(verb, session, flags, shell),
    }
}

fn command_in_full(verb: &str, session: &Session, flags: &str, shell: Shell) -> String {
    let flags = format!(" --provider {}{flags}", shell.quote(&session.provider));
    command(verb, &session.provider_session_id, &flags, shell)
}

/// An ID that starts with a dash goes last, after `--`.
pub fn command(verb: &str, id: &str, flags: &str, shell: Shell) -> String {
    match id.starts_with('-') {
        true => format!("relay {verb}{flags} -- {}", shell.quote(id)),
        false => format!("relay {verb} {}{flags}", shell.quote(id)),
    }
}

/// It is pasted into an agent and may be run much later, so it names the session in full.
pub fn show_command(session: &Session, data_dir: &str, shell: Shell) -> String {
    let flags = format!(" --data-dir {} --json", shell.quote(data_dir));
    command_in_full("show", session, &flags, shell)
}

/// How a [`context_line`] starts, in English and in Korean.
pub const CONTEXT_OPENINGS: [&str; 2] = [
    "Read the record of an earlier session with this command and keep it in mind: ",
    "다음 명령으로 이전 세션의 기록을 읽고 참고해 주세요: ",
];

/// Asks the next agent to read the record. It does not ask it to continue, so nothing is linked.
pub fn context_line(session: &Session, data_dir: &str, shell: Shell, lang: Lang) -> String {
    let [english, korean] = CONTEXT_OPENINGS;
    format!(
        "{}{}",
        lang.pick(english, korean),
        show_command(session, data_dir, shell)
    )
}

/// The agent's own command for reopening the conversation, if Relay knows the agent and the
/// conversation is on this machine.
pub fn resume_command(session: &Session, shell: Shell) -> Option<String> {
    let agent = session
        .known_agent()
        .filter(|agent| session.machine.is_none() && !agent.resume_args.is_empty())?;
    // The agent would take such an ID for one of its flags.
    if session.provider_session_id.starts_with('-') {
        return None;
    }
    let id = shell.word(&session.provider_session_id);
    let settings = String::from_iter(
        session
            .profile
            .iter()
            .map(|(name, value)| shell.setting(name, value)),
    );
    Some(format!(
        "{settings}{} {} {id}",
        agent.program,
        agent.resume_args.join(" ")
    ))
}

/// The command that takes a session's work further, from any folder. `data_dir` is for a store
/// other than the default one.
pub fn carry_on(
    session: &Session,
    agents: &[AgentStatus],
    data_dir: Option<&str>,
    shell: Shell,
) -> String {
    let is_running = session.state == State::Active && session.status != Some(Status::Handoff);
    let verb = match AgentStatus::best_for(session, agents) {
        Some(taker) if !is_running => format!("pass {}", taker.alias),
        _ => "handoff".to_owned(),
    };
    let store = data_dir.map(|folder| format!(" --data-dir {}", shell.quote(folder)));
    command_on(&verb, session, &store.unwrap_or_default(), shell)
}
