//! The rules, the note, the clues and the facts.

use leptos::prelude::*;

use super::{prose, rules};
use crate::api::Detail;
use crate::clues::{Failure, Todo};
use crate::session::summary_label;
use crate::t;
use crate::ui::format;
use crate::ui::icons::{Icon, icon};
use crate::ui::parts::{all, block, code, facts, item, list, maybe, paragraph, span, titled};
use crate::ui::state::Ui;

fn items(class: &'static str, items: Vec<AnyView>) -> Option<AnyView> {
    (!items.is_empty()).then(|| list(class, items))
}

fn failure(ui: Ui, failure: &Failure) -> AnyView {
    let exit = failure
        .exit_code
        .map(|code| t!(ui.lang(), "exit {code}", "종료 코드 {code}"));
    let command = all([
        code(&failure.command),
        span("exit", &exit.unwrap_or_default()),
    ]);
    block(
        "failure",
        [
            paragraph("command", command),
            paragraph("output", code(&failure.output)),
        ],
    )
}

pub fn overview(ui: Ui, detail @ Detail { session, clues, .. }: &Detail) -> AnyView {
    let prose = |text: &str| prose(ui, text);
    let note = session.note().or(clues
        .is_empty()
        .then(|| summary_label(&session.summary, ui.lang())));
    let todo = |todo: &Todo| match todo.in_progress {
        true => item(
            "started",
            [
                span("", &todo.text),
                span("tag", ui.t("In progress", "진행 중")),
            ],
        ),
        false => item("", [span("", &todo.text)]),
    };
    let requests = clues
        .recent_requests
        .iter()
        .map(|request| item("", [prose(request)]));
    let files = clues
        .files
        .iter()
        .map(|file| item("", [icon(Icon::File), code(file)]));
    let sections = [
        (ui.t("Note", "메모"), note.map(prose)),
        (
            ui.t("First request", "첫 요청"),
            clues.first_request.as_deref().map(prose),
        ),
        (
            ui.t("Open to-dos", "남은 할 일"),
            items("todos", clues.todos.iter().map(todo).collect()),
        ),
        (
            ui.t("Last failure", "마지막 실패"),
            clues.last_failure.as_ref().map(|last| failure(ui, last)),
        ),
        (
            ui.t("Latest requests", "최근 요청"),
            items("requests", requests.collect()),
        ),
        (
            ui.t("Last answer", "마지막 답변"),
            clues.last_answer.as_deref().map(prose),
        ),
        (
            ui.t("Files edited", "수정한 파일"),
            items("files", files.collect()),
        ),
        (
            ui.t("Session", "세션 정보"),
            Some(session_facts(ui, detail)),
        ),
    ];
    let section =
        |(title, body): (&'static str, Option<AnyView>)| Some(titled(title.into_any(), body?));
    let project = session.project.clone();
    let rules = maybe(move || rules::in_force(ui, &project));
    all([rules]
        .into_iter()
        .chain(sections.into_iter().filter_map(section)))
}

fn session_facts(ui: Ui, Detail { session, clues, .. }: &Detail) -> AnyView {
    let lang = ui.lang();
    let git = session.git.as_ref().map(|git| {
        let changes = git
            .dirty
            .map(|count| t!(lang, "{count} changed", "변경 {count}개"));
        Vec::from_iter(
            [git.branch.clone(), git.commit.clone(), changes]
                .into_iter()
                .flatten(),
        )
        .join(" · ")
    });
    let compaction = session.compaction.as_ref().map(|compaction| {
        let (count, at) = (compaction.count, format::moment(ui, &compaction.last_at));
        t!(lang, "{count}, last on {at}", "{count}회, 마지막 {at}")
    });
    let rows = [
        (
            "Agent Session ID",
            Some(session.provider_session_id.clone()),
        ),
        (
            ui.t("Title", "제목"),
            session
                .title
                .clone()
                .filter(|title| title != session.display_name()),
        ),
        (
            ui.t("Provider", "제공자"),
            Some(format!("{} / {}", session.provider, session.agent)),
        ),
        (ui.t("Model", "모델"), session.model.clone()),
        (
            ui.t("Folder", "폴더"),
            Some(session.working_directory.clone()),
        ),
        (ui.t("Machine", "컴퓨터"), session.machine.clone()),
        ("Git", git),
        (
            ui.t("Created", "생성"),
            Some(format::moment(ui, &session.created_at)),
        ),
        (
            ui.t("Updated", "갱신"),
            Some(format::moment(ui, &session.updated_at)),
        ),
        (
            ui.t("Ended", "종료"),
            session.ended_at.as_ref().map(|at| format::moment(ui, at)),
        ),
        (
            ui.t("End reason", "종료 사유"),
            session
                .end_reason
                .as_deref()
                .map(|reason| format::end_reason(reason, lang).to_owned()),
        ),
        (ui.t("Compactions", "컨텍스트 압축"), compaction),
        (
            ui.t("Transcript", "대화 기록"),
            clues
                .transcript_path
                .clone()
                .filter(|_| session.machine.is_none()),
        ),
        (
            ui.t("Clues", "단서"),
            clues.truncated.then(|| {
                t!(
                    lang,
                    "Some were cut to save space",
                    "용량을 줄이려고 일부를 잘랐습니다"
                )
            }),
        ),
        ("Relay ID", Some(session.id.clone())),
    ];
    let row = |(label, value): (&str, Option<String>)| Some((label.to_owned(), span("", &value?)));
    facts("facts", rows.into_iter().filter_map(row).collect())
}
