//! All that Relay knows about each agent, one module an agent. Shared code asks [`of`], and names none.

pub(crate) mod claude;
mod cline;
pub(crate) mod codex;
mod copilot;
mod cursor;
mod database;
mod devin;
mod folders;
#[cfg(test)]
mod fuzz_tests;
mod gemini;
pub(crate) mod grok;
pub mod hooks;
pub mod host_text;
pub mod install;
mod kilo;
mod kimi;
mod opencode;
mod pi;
pub mod presence;
pub mod profile;
mod provider_error;
mod qwen;
mod snapshot;
pub mod transcripts;
mod vscode;

use app::AgentKind;

/// An agent's module implements each part in the file of the same name.
pub trait Adapter:
    hooks::Hooks + transcripts::Transcripts + install::Install + presence::Presence + Sync
{
}

pub fn of(kind: AgentKind) -> &'static dyn Adapter {
    match kind {
        AgentKind::Claude => &claude::Claude,
        AgentKind::Codex => &codex::Codex,
        AgentKind::Grok => &grok::Grok,
        AgentKind::Gemini => &gemini::Gemini,
        AgentKind::Cursor => &cursor::Cursor,
        AgentKind::OpenCode => &opencode::OPENCODE,
        AgentKind::Copilot => &copilot::Copilot,
        AgentKind::Pi => &pi::Pi,
        AgentKind::Qwen => &qwen::Qwen,
        AgentKind::Kilo => &kilo::KILO,
        AgentKind::Kimi => &kimi::Kimi,
        AgentKind::Cline => &cline::Cline,
        AgentKind::VsCode => &vscode::VsCode,
        AgentKind::Devin => &devin::Devin,
    }
}
