//! The checks that concern Relay itself.

use std::path::Path;

use app::api::Paging;
use app::{Error, Result, Timestamp, t};
use chrono::TimeDelta;
use server::capture::log;
use server::store::Filter;
use server::{Config, Store};

use super::{Finding, Verdict};
use crate::language::{lang, tr};
use crate::render::look;
use crate::setup::command_line::{Program, is_same_file};
use crate::{assets, clipboard};

const RECENT_ERRORS: usize = 3;
const RECENT: TimeDelta = TimeDelta::days(7);

fn from_error(error: &Error) -> Finding {
    let fix = error.hint.as_ref().map_or("", |hint| hint.get(lang()));
    Finding::broken(error.message.get(lang()).to_owned(), fix)
}

pub fn path(program: &Program, on_path: Option<&Path>) -> Finding {
    let (own, folder) = (
        program.executable.display(),
        program.bin_directory.display(),
    );
    match on_path {
        Some(found) if is_same_file(found, &program.executable) => {
            Finding::ok(format!("{own} ({})", app::VERSION))
        }
        Some(found) => {
            let found = found.display();
            Finding::warning(
                t!(
                    lang(),
                    "`relay` on PATH is another program, {found}",
                    "PATH의 `relay`는 다른 프로그램({found})입니다"
                ),
                t!(
                    lang(),
                    "Remove it, or put {folder} first on PATH",
                    "그 파일을 지우거나 {folder}을(를) PATH 맨 앞에 두세요"
                ),
            )
        }
        None => Finding::warning(
            t!(
                lang(),
                "`relay` is not on PATH, so agents cannot run its commands",
                "`relay`가 PATH에 없어 에이전트가 명령을 실행할 수 없습니다"
            ),
            t!(
                lang(),
                "Add {folder} to PATH",
                "{folder}을(를) PATH에 추가하세요"
            ),
        ),
    }
}

pub fn store(store: &Store) -> Finding {
    let database = store.dir().database();
    let path = database.display();
    let state = store.read(|view| {
        Ok((
            view.damage()?,
            view.list(&Filter::default(), Paging::first(1))?.page.total,
        ))
    });
    let is_read_only =
        |file: &Path| std::fs::metadata(file).is_ok_and(|found| found.permissions().readonly());
    match state {
        Err(error) => from_error(&error),
        Ok((damage, _)) if !damage.is_empty() => {
            let first = &damage[0];
            Finding::broken(
                t!(
                    lang(),
                    "{path} is damaged: {first}",
                    "{path}이(가) 손상되었습니다: {first}"
                ),
                tr(
                    "Run `relay restore FILE` with a backup, or save what is readable with `relay export` and move the file away",
                    "`relay restore FILE`로 백업을 복원하거나, `relay export`로 읽을 수 있는 내용을 저장한 뒤 파일을 옮기세요",
                ),
            )
        }
        Ok(_) if is_read_only(&database) => Finding::broken(
            t!(
                lang(),
                "{path} is read-only, so nothing is recorded",
                "{path}이(가) 읽기 전용이라 아무것도 기록되지 않습니다"
            ),
            tr("Make it writable", "쓰기 권한을 주세요"),
        ),
        Ok(_) if !database.exists() => Finding::ok(t!(
            lang(),
            "{path} will be made by the first session",
            "{path}은(는) 첫 세션에서 만들어집니다"
        )),
        Ok((_, total)) => Finding::ok(t!(
            lang(),
            "{path}, sessions: {total}",
            "{path}, 세션 {total}개"
        )),
    }
}

pub fn config(store: &Store, config: &Result<Config>) -> Finding {
    let path = store.dir().config();
    match config {
        Err(error) => from_error(error),
        Ok(_) if path.exists() => Finding::ok(path.display().to_string()),
        Ok(_) => Finding::ok(t!(
            lang(),
            "No config.json; the defaults apply",
            "config.json이 없어 기본값을 씁니다"
        )),
    }
}

/// Only a warning when it fails, since a laptop is often offline and loses nothing by it.
pub fn sync(store: &Store) -> Finding {
    let Some(health) = server::sync::health(store) else {
        let detail = t!(lang(), "Not set up", "설정되어 있지 않습니다");
        return Finding(Verdict::Skipped, detail, None);
    };
    let detail = health.line(store.now(), lang());
    match health.last_worked.is_some() && !health.is_stuck() {
        true => Finding::ok(detail),
        false => Finding::warning(detail, "relay sync"),
    }
}

pub fn clipboard() -> Finding {
    match clipboard::route() {
        Some(route) => Finding::ok(route.to_owned()),
        None => Finding::warning(
            t!(
                lang(),
                "There is no clipboard here, so the picker only prints",
                "클립보드가 없어 선택 화면은 내용을 출력만 합니다"
            ),
            tr(
                "Set RELAY_CLIPBOARD=osc52 if your terminal supports it",
                "터미널이 지원하면 RELAY_CLIPBOARD=osc52를 설정하세요",
            ),
        ),
    }
}

pub fn web_assets() -> Finding {
    match assets::embedded().has_wasm() {
        true => Finding::ok(t!(
            lang(),
            "The whole desktop is built in",
            "데스크톱이 모두 들어 있습니다"
        )),
        false => Finding::warning(
            t!(
                lang(),
                "Built without WASM, so the page is a plain list",
                "WASM 없이 빌드되어 페이지가 단순한 목록으로 표시됩니다"
            ),
            tr(
                "Run `rustup target add wasm32-unknown-unknown` and install Relay again",
                "`rustup target add wasm32-unknown-unknown`을 실행한 뒤 Relay를 다시 설치하세요",
            ),
        ),
    }
}

pub fn hook_errors(store: &Store) -> Vec<Finding> {
    let since = Timestamp::from(store.now() - RECENT);
    let log = store.dir().hook_log();
    let log = log.display();
    let recent = log::entries(store.dir())
        .into_iter()
        .rev()
        .filter(|entry| entry.at > since)
        .take(RECENT_ERRORS);
    let finding = |entry: log::Entry| {
        let detail = format!(
            "{} {}: {}",
            look::time(&entry.at),
            entry.source,
            entry.message
        );
        Finding::warning(detail, t!(lang(), "See {log}", "{log}을(를) 확인하세요"))
    };
    let mut findings: Vec<Finding> = recent.map(finding).collect();
    if findings.is_empty() {
        findings.push(Finding::ok(t!(
            lang(),
            "None in the past week",
            "지난 일주일 동안 없음"
        )));
    }
    findings
}
