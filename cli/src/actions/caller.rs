//! The agent in whose shell a command runs.

use app::{Error, Result, text};

use crate::env;

/// The agent that is running this command, where its ID variable leaves no doubt.
pub fn calling_agent(
    provider: Option<&str>,
    missing_flags: &str,
) -> Result<(&'static app::Agent, String)> {
    let mut sessions = env::agent_sessions();
    sessions.retain(|(agent, _)| {
        provider.is_none_or(|provider| provider.eq_ignore_ascii_case(agent.provider))
    });
    if sessions.len() == 1 {
        return Ok(sessions.remove(0));
    }
    let variables = sessions
        .iter()
        .map(|(agent, _)| agent.id_variable)
        .collect::<Vec<_>>()
        .join(", ");
    let message = if sessions.is_empty() {
        text!(
            "Missing {missing_flags}, and no agent's ID variable is set",
            "{missing_flags}이(가) 없고, 에이전트의 ID 변수도 설정되어 있지 않습니다"
        )
    } else {
        text!(
            "Missing {missing_flags}, and several ID variables are set ({variables})",
            "{missing_flags}이(가) 없고, ID 변수가 여러 개 설정되어 있습니다({variables})"
        )
    };
    Err(Error::invalid(message).with_hint(text!(
        "Give the ID that Relay named when the session started, or find it with: relay list --project .",
        "세션이 시작될 때 Relay가 알려 준 ID를 쓰거나 다음 명령으로 찾으세요: relay list --project ."
    )))
}
