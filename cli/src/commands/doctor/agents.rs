//! The checks on one agent.

use std::path::Path;

use app::{Agent, Timestamp, t};
use server::Store;
use server::agents::install::Review;

use super::{Check, Finding, Verdict};
use crate::language::{lang, tr};
use crate::render::look;
use crate::setup::command_line::{self, Program};
use crate::setup::copies;
use crate::setup::places::Places;
use crate::setup::survey::{self, HookSurvey};

const INSTALL: &str = "relay install";

pub fn checks(
    agent: &'static Agent,
    places: &Places,
    program: &Program,
    on_path: Option<&Path>,
    store: &Store,
) -> Vec<Check> {
    let (alias, name) = (agent.alias, agent.name);
    if !places.is_found(agent) {
        let detail = t!(
            lang(),
            "{name} is not on this machine",
            "이 컴퓨터에 {name}이(가) 없습니다"
        );
        return vec![Finding(Verdict::Skipped, detail, None).named(alias)];
    }
    let connection = &crate::setup::of(agent).connection;
    let file = places.file(agent, connection.file());
    let file = file.display().to_string();
    let mut findings = Vec::new();
    match survey::hooks(places, agent, program) {
        Err(reason) => findings.push(("hooks", unreadable(&file, &reason, Verdict::Broken))),
        Ok(hooks) if hooks.programs.is_empty() => {
            let detail = t!(
                lang(),
                "Not installed in {file}",
                "{file}에 설치되어 있지 않습니다"
            );
            findings.push(("hooks", Finding::broken(detail, INSTALL)));
        }
        Ok(hooks) => {
            findings.extend([
                ("hooks", installed(&hooks, file)),
                (
                    "binary",
                    binary(&hooks, on_path.unwrap_or(&program.executable)),
                ),
            ]);
            let review = connection.hook_list().and_then(|list| list.review.as_ref());
            findings.extend(review.map(|review| ("trust", trust(&hooks, name, review))));
            findings.push(("fired", last_fired(agent, places, store)));
        }
    }
    findings.push(("mcp", mcp(agent, places)));
    findings.push(("skill", skill(agent, places)));
    findings
        .into_iter()
        .map(|(check, finding)| finding.named(format!("{alias}.{check}")))
        .collect()
}

fn unreadable(file: &str, reason: &app::Text, verdict: Verdict) -> Finding {
    let fix = tr(
        "Correct the file, then run: relay install",
        "파일을 고친 뒤 실행하세요: relay install",
    );
    Finding(
        verdict,
        format!("{file}: {}", reason.get(lang())),
        Some(fix.to_owned()),
    )
}

fn installed(hooks: &HookSurvey, file: String) -> Finding {
    let missing = hooks.missing_events.join(", ");
    if let Some(switch) = hooks.switched_off_by {
        Finding::broken(
            t!(
                lang(),
                "All hooks are switched off",
                "모든 훅이 꺼져 있습니다"
            ),
            t!(
                lang(),
                "Remove {switch} from {file}",
                "{file}에서 {switch}을(를) 지우세요"
            ),
        )
    } else if hooks.misses_input {
        Finding::broken(
            t!(
                lang(),
                "An older Relay wrote the commands in {file}, and no event reaches them",
                "{file}의 명령은 예전 Relay가 쓴 것이라 이벤트를 받지 못합니다"
            ),
            INSTALL,
        )
    } else if !missing.is_empty() {
        Finding::broken(
            t!(
                lang(),
                "Missing from {file}: {missing}",
                "{file}에 없는 이벤트: {missing}"
            ),
            INSTALL,
        )
    } else if hooks.is_outdated {
        Finding::warning(
            t!(
                lang(),
                "{file} is not what this Relay would write",
                "{file}의 내용이 이 Relay가 설치하는 것과 다릅니다"
            ),
            INSTALL,
        )
    } else {
        Finding::ok(file)
    }
}

/// `expected` is what the user and the agents get when they type `relay`.
fn binary(hooks: &HookSurvey, expected: &Path) -> Finding {
    if let Some(dead) = hooks.dead_program() {
        return Finding::broken(
            t!(
                lang(),
                "The hooks run {dead}, which is gone",
                "훅이 실행하는 {dead}이(가) 없습니다"
            ),
            INSTALL,
        );
    }
    let (shown, ours) = (expected.display(), app::VERSION);
    if let Some(other) = hooks.other_binary(expected) {
        let other = other.display();
        return Finding::warning(
            t!(
                lang(),
                "The hooks run another copy, {other}, and not {shown}",
                "훅이 {shown} 대신 다른 사본({other})을 실행합니다"
            ),
            tr(
                "Remove the copy that is out of date, then run: relay install",
                "낡은 사본을 지운 뒤 실행하세요: relay install",
            ),
        );
    }
    match copies::version_of(expected).filter(|theirs| theirs != ours) {
        Some(theirs) => Finding::warning(
            t!(
                lang(),
                "The hooks run version {theirs}, and this is {ours}",
                "훅은 {theirs} 버전을 실행하지만 이 Relay는 {ours} 버전입니다"
            ),
            INSTALL,
        ),
        None => Finding::ok(shown.to_string()),
    }
}

fn trust(hooks: &HookSurvey, name: &str, review: &Review) -> Finding {
    let command = review.command;
    match hooks.untrusted_events.join(", ").as_str() {
        "" => Finding::ok(t!(
            lang(),
            "Each hook has been reviewed",
            "모든 훅을 검토했습니다"
        )),
        events => Finding::broken(
            t!(
                lang(),
                "{name} skips these until you trust them: {events}",
                "신뢰하기 전에는 {name}에서 건너뛰는 훅: {events}"
            ),
            t!(
                lang(),
                "Start {name} and type {command}",
                "{name}에서 입력하세요: {command}"
            ),
        ),
    }
}

fn last_fired(agent: &'static Agent, places: &Places, store: &Store) -> Finding {
    let name = agent.name;
    let last = store.read(|view| view.meta(&format!("hook:{}", agent.alias)));
    let last = last.ok().flatten().map(Timestamp);
    if let Some(missed) = super::change::missed_sessions(agent, places, store, last.as_ref()) {
        return missed;
    }
    match last {
        Some(at) => {
            let at = look::time(&at);
            Finding::ok(t!(lang(), "Last at {at}", "마지막 실행 {at}"))
        }
        _ => Finding::warning(
            t!(lang(), "No hook has fired yet", "아직 실행된 훅이 없습니다"),
            t!(
                lang(),
                "Start {name} in a folder that it trusts and send a prompt",
                "신뢰하는 폴더에서 {name}을(를) 열고 프롬프트를 보내 보세요"
            ),
        ),
    }
}

fn mcp(agent: &Agent, places: &Places) -> Finding {
    let file = places.mcp_file(agent).display().to_string();
    match survey::mcp_program(places, agent) {
        Err(reason) => unreadable(&file, &reason, Verdict::Warning),
        Ok(None) => Finding::warning(
            t!(
                lang(),
                "Not registered in {file}",
                "{file}에 등록되어 있지 않습니다"
            ),
            INSTALL,
        ),
        Ok(Some(program)) if command_line::live_binary(&program).is_none() => Finding::broken(
            t!(
                lang(),
                "{file} runs {program}, which is gone",
                "{file}이(가) 실행하는 {program}이(가) 없습니다"
            ),
            INSTALL,
        ),
        Ok(Some(_)) => Finding::ok(file),
    }
}

fn skill(agent: &Agent, places: &Places) -> Finding {
    let file = places.skill_file(agent, None);
    match file.is_file() {
        true => Finding::ok(file.display().to_string()),
        false => Finding::warning(
            t!(lang(), "Not installed", "설치되어 있지 않습니다"),
            "relay install-skills",
        ),
    }
}
