//! The checks that notice when an agent has changed under Relay.

use std::collections::HashMap;
use std::process::Command;
use std::time::Duration;

use app::{AGENTS, Agent, AgentKind, Timestamp, t};
use chrono::{DateTime, TimeDelta, Utc};
use server::Store;
use server::capture::scan;
use server::system::git::output_within;

use super::Finding;
use crate::language::lang;
use crate::setup::places::{self, Places};

const RECENT: TimeDelta = TimeDelta::days(7);
/// An agent may go on writing a transcript after its last hook.
const AFTER_A_HOOK: TimeDelta = TimeDelta::minutes(1);
const VERSION_WAIT: Duration = Duration::from_secs(10);

/// Broken if it has had sessions since its hooks were installed and last fired.
pub fn missed_sessions(
    agent: &'static Agent,
    places: &Places,
    store: &Store,
    last_fired: Option<&Timestamp>,
) -> Option<Finding> {
    let hooks = places.file(agent, crate::setup::of(agent).connection.file());
    let installed: DateTime<Utc> = hooks.metadata().ok()?.modified().ok()?.into();
    let fired = last_fired
        .and_then(Timestamp::datetime)
        .map(|at| at + AFTER_A_HOOK);
    let since = fired.max(Some(installed.max(store.now() - RECENT)))?;
    let found = crate::commands::scan::transcripts_of([agent], places, since);
    let count = scan::count_unheard(store, &found)
        .ok()
        .filter(|count| *count > 0)?;
    let name = agent.name;
    Some(Finding::broken(
        t!(
            lang(),
            "Recent sessions of {name} that no hook told Relay of: {count}",
            "훅이 Relay에 알리지 않은 {name}의 최근 세션: {count}개"
        ),
        t!(
            lang(),
            "Restart {name} in a folder that it trusts, and update Relay if that does not help. To add them: relay scan",
            "신뢰하는 폴더에서 {name}을(를) 다시 시작하고, 그래도 안 되면 Relay를 업데이트하세요. 가져오려면: relay scan"
        ),
    ))
}

/// Asks all the agents at once, since some take seconds to start.
pub fn versions() -> HashMap<AgentKind, Finding> {
    let is_asked = |agent: &&Agent| !agent.major_versions.is_empty() && places::has_program(agent);
    std::thread::scope(|scope| {
        let ask = |agent: &'static Agent| scope.spawn(move || Some((agent.kind, version(agent)?)));
        let asked = Vec::from_iter(AGENTS.iter().filter(is_asked).map(ask));
        asked.into_iter().filter_map(|it| it.join().ok()?).collect()
    })
}

fn version(agent: &Agent) -> Option<Finding> {
    let mut command = Command::new(which::which(agent.program).ok()?);
    let printed = output_within(command.arg("--version"), VERSION_WAIT)?;
    let words = printed.split(|it: char| !it.is_ascii_digit() && it != '.');
    let (version, major) = words.into_iter().find_map(|word| {
        let word = word.trim_matches('.');
        Some((word, word.split_once('.')?.0.parse().ok()?))
    })?;
    let name = agent.name;
    Some(match agent.major_versions.contains(&major) {
        true => Finding::ok(version.to_owned()),
        false => Finding::warning(
            t!(
                lang(),
                "{name} {version} is a major version that this Relay has not met",
                "{name} {version}은(는) 이 Relay가 확인해 보지 않은 주 버전입니다"
            ),
            t!(
                lang(),
                "Update Relay, and see that new sessions appear in: relay list",
                "Relay를 업데이트하고, 새 세션이 보이는지 확인하세요: relay list"
            ),
        ),
    })
}
