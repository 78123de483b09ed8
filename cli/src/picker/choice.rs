//! What happens to the chosen session once the picker has closed.

use std::process::ExitCode;

use app::{Agent, Result, Session, Shell, lines, t};
use server::Store;

use crate::clipboard::{self, Receipt};
use crate::language::lang;
use crate::render::harmless;
use crate::{actions, context};

#[derive(Debug, PartialEq)]
pub enum Choice {
    Context,
    Handoff,
    Resume(String),
    Forget,
    Pass(&'static Agent),
}

pub fn carry_out(store: &Store, session: &Session, choice: Choice) -> Result<ExitCode> {
    let text = match choice {
        Choice::Pass(agent) => return actions::pass(store, agent, session),
        Choice::Forget => {
            let words = actions::read_words()?;
            let forgotten = actions::forget(
                store,
                &session.working_directory,
                Some(session.clone()),
                &words,
                false,
                true,
            )?;
            context::print(&forgotten.report(store));
            return Ok(ExitCode::SUCCESS);
        }
        Choice::Context => {
            lines::context_line(session, store.dir().normalized(), Shell::NATIVE, lang())
        }
        Choice::Resume(command) => command,
        Choice::Handoff => actions::handoff(store, session, &[])?.markdown,
    };
    context::print(&harmless(&text));
    context::remark(&match clipboard::copy(&text) {
        Receipt::Copied => t!(
            lang(),
            "Copied to the clipboard.",
            "클립보드에 복사했습니다."
        ),
        Receipt::SentToTerminal => t!(
            lang(),
            "Sent to your terminal's clipboard. If it does not paste, select the text above.",
            "터미널의 클립보드로 보냈습니다. 붙여 넣어지지 않으면 위의 내용을 직접 선택하세요."
        ),
        Receipt::Failed(cause) => {
            let cause = harmless(&cause);
            t!(
                lang(),
                "Could not copy ({cause}). Select the text above.",
                "복사하지 못했습니다({cause}). 위의 내용을 직접 선택하세요."
            )
        }
    });
    Ok(ExitCode::SUCCESS)
}
