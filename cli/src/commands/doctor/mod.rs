//! `relay doctor`: a check, a verdict and a fix on each line. It changes nothing.

mod agents;
mod basics;
mod change;

use std::process::ExitCode;

use anstyle::AnsiColor;
use app::Result;
use serde::Serialize;
use server::{Config, Store};

use crate::context::Context;
use crate::env;
use crate::language::tr;
use crate::render::text::one_line;
use crate::setup::command_line::Program;
use crate::setup::copies;
use crate::setup::places::Places;

#[derive(clap::Args)]
#[command(about = tr("Check the set-up and say how to fix it; changes nothing", "설치 상태를 점검하고 해결 방법을 알려 줍니다. 아무것도 바꾸지 않습니다"))]
pub struct Args {}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    /// Relay works, with less than it could do.
    Warning,
    Broken,
    /// There was nothing to check.
    Skipped,
}

#[derive(Serialize)]
struct Check {
    check: String,
    verdict: Verdict,
    detail: String,
    fix: Option<String>,
}

/// A verdict, what it rests on, and what to do about it.
struct Finding(Verdict, String, Option<String>);

impl Finding {
    fn ok(detail: String) -> Self {
        Self(Verdict::Ok, detail, None)
    }

    fn warning(detail: String, fix: impl Into<String>) -> Self {
        Self(Verdict::Warning, detail, Some(fix.into()))
    }

    fn broken(detail: String, fix: impl Into<String>) -> Self {
        Self(Verdict::Broken, detail, Some(fix.into()))
    }

    fn named(self, check: impl Into<String>) -> Check {
        let Self(verdict, detail, fix) = self;
        Check {
            check: check.into(),
            verdict,
            detail,
            fix,
        }
    }
}

#[derive(Serialize)]
struct Body {
    ok: bool,
    checks: Vec<Check>,
}

pub fn run(context: &Context, _: Args) -> Result<ExitCode> {
    let (dir, places, program) = (
        context.data_dir()?,
        Places::find()?,
        Program::current(None)?,
    );
    let config = Config::load(&dir, env::home().as_deref());
    let store = Store::new(dir, config.clone().unwrap_or_default());
    let on_path = copies::on_path(&program);
    let on_path = on_path.as_deref();
    let mut checks = vec![
        basics::path(&program, on_path).named("path"),
        basics::store(&store).named("store"),
        basics::config(&store, &config).named("config"),
        basics::sync(&store).named("sync"),
        basics::clipboard().named("clipboard"),
        basics::web_assets().named("web"),
    ];
    let mut versions = change::versions();
    for agent in &app::AGENTS {
        checks.extend(agents::checks(agent, &places, &program, on_path, &store));
        checks.extend(
            versions
                .remove(&agent.kind)
                .map(|it| it.named(format!("{}.version", agent.alias))),
        );
    }
    checks.extend(
        basics::hook_errors(&store)
            .into_iter()
            .map(|finding| finding.named("hook-errors")),
    );
    let ok = checks.iter().all(|check| check.verdict != Verdict::Broken);
    let body = Body { ok, checks };
    context.emit(&body, || {
        body.checks.iter().map(line).collect::<Vec<_>>().join("\n")
    })?;
    Ok(if ok {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn line(
    Check {
        check,
        verdict,
        detail,
        fix,
    }: &Check,
) -> String {
    let (word, colour) = match verdict {
        Verdict::Ok => (tr("ok     ", "정상   "), AnsiColor::Green),
        Verdict::Warning => (tr("warning", "주의   "), AnsiColor::Yellow),
        Verdict::Broken => (tr("broken ", "고장   "), AnsiColor::Red),
        Verdict::Skipped => (tr("skipped", "건너뜀 "), AnsiColor::BrightBlack),
    };
    let style = colour.on_default();
    let fix = fix
        .as_ref()
        .map(|fix| format!(" → {}", one_line(fix)))
        .unwrap_or_default();
    format!(
        "{check:17}{style}{word}{style:#}  {}{fix}",
        one_line(detail)
    )
}
