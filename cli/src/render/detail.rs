//! One session in full: note and clues, facts, history and links.

use app::api::{Chain, Detail, History};
use app::clues::Failure;
use app::session::{Brief, Git, summary_label};
use app::{Clues, Lang, Session, t};
use ratatui::text::Span;

use super::look::{self, BAD, PLAIN, QUIET, STRONG};
use super::sheet::Sheet;
use super::text::{dotted, one_line};
use super::{links, table};

/// Without a chain, the links are the parent and the children.
pub fn sheet(
    detail: &Detail,
    history: Option<&History>,
    chain: Option<&Chain>,
    cells: usize,
    lang: Lang,
) -> Sheet {
    let session = &detail.session;
    let mut sheet = titled(session, cells, lang);
    if session.note().is_some() || detail.clues.is_empty() {
        sheet.heading(lang.pick("Note", "메모"));
        sheet.text("  ", summary_label(&session.summary, lang), PLAIN);
    }
    add_clues(&mut sheet, &detail.clues, lang);
    sheet.heading(lang.pick("Session", "세션 정보"));
    sheet.facts(&facts(detail, lang));
    if let Some(history) = history {
        add_history(&mut sheet, history, lang);
    }
    if detail.parent_session.is_some() || !detail.children.is_empty() {
        sheet.heading(lang.pick("Links", "연결된 세션"));
        match chain {
            Some(chain) => links::add_chain(&mut sheet, chain, "  ", lang),
            None => links::add_family(&mut sheet, detail, &Brief::from(session), lang),
        }
    }
    sheet
}

/// A page that so far has only the session's name and how it stands.
pub fn titled(session: &Session, cells: usize, lang: Lang) -> Sheet {
    let mut sheet = Sheet::new(cells);
    sheet.text("", &one_line(session.display_name()), STRONG);
    sheet.parts("", look::state_line(session, lang));
    sheet
}

fn add_clues(sheet: &mut Sheet, clues: &Clues, lang: Lang) {
    if let Some(request) = &clues.first_request {
        sheet.heading(lang.pick("First request", "첫 요청"));
        sheet.text("  ", request, PLAIN);
    }
    if !clues.recent_requests.is_empty() {
        sheet.heading(lang.pick("Latest requests", "최근 요청"));
        for request in &clues.recent_requests {
            sheet.text("  - ", request, PLAIN);
        }
    }
    if let Some(answer) = &clues.last_answer {
        sheet.heading(lang.pick("Last answer", "마지막 답변"));
        sheet.text("  ", answer, PLAIN);
    }
    if !clues.todos.is_empty() {
        sheet.heading(lang.pick("Open to-dos", "남은 할 일"));
        for todo in &clues.todos {
            let lead = if todo.in_progress { "  [~] " } else { "  [ ] " };
            sheet.text(lead, &todo.text, PLAIN);
        }
    }
    if let Some(failure) = &clues.last_failure {
        sheet.heading(lang.pick("Last failure", "마지막 실패"));
        sheet.text("  $ ", &failed_command(failure, lang), BAD);
        sheet.text("    ", &failure.output, PLAIN);
    }
    if !clues.files.is_empty() {
        sheet.heading(lang.pick("Files edited", "수정한 파일"));
        for file in &clues.files {
            sheet.text("  ", &one_line(file), PLAIN);
        }
    }
    if clues.truncated {
        let remark = lang.pick(
            "Some clues were cut to save space.",
            "용량을 줄이려고 일부 단서를 잘랐습니다.",
        );
        sheet.text("  ", remark, QUIET);
    }
}

pub fn failed_command(failure: &Failure, lang: Lang) -> String {
    let command = &failure.command;
    match failure.exit_code {
        Some(code) => t!(
            lang,
            "{command}  (exit {code})",
            "{command}  (종료 코드 {code})"
        ),
        None => command.clone(),
    }
}

fn facts(detail: &Detail, lang: Lang) -> Vec<(&'static str, String)> {
    let session = &detail.session;
    let fact = |en, ko, value: Option<&str>| Some((lang.pick(en, ko), one_line(value?)));
    let provider = format!("{} / {}", session.provider, session.agent);
    let title = session.title.as_deref();
    let project = Some(session.project.as_str());
    let git = session.git.as_ref().map(|git| git_text(git, lang));
    let compaction = session.compaction.as_ref().map(|compaction| {
        let (count, at) = (compaction.count, look::time(&compaction.last_at));
        t!(lang, "{count}, last at {at}", "{count}회, 마지막 {at}")
    });
    let id = Some(session.provider_session_id.as_str());
    let transcript = detail
        .clues
        .transcript_path
        .as_deref()
        .filter(|_| session.machine.is_none());
    let facts = [
        fact("Agent Session ID", "Agent Session ID", id),
        fact(
            "Title",
            "제목",
            title.filter(|title| *title != session.display_name()),
        ),
        fact("Provider", "제공자", Some(&provider)),
        fact("Model", "모델", session.model.as_deref()),
        fact("Machine", "컴퓨터", session.machine.as_deref()),
        fact("Folder", "폴더", Some(&session.working_directory)),
        fact(
            "Project",
            "프로젝트",
            project.filter(|project| *project != session.working_directory),
        ),
        fact("Git", "Git", git.as_deref().filter(|git| !git.is_empty())),
        fact("Created", "생성", Some(&look::time(&session.created_at))),
        fact("Updated", "갱신", Some(&look::time(&session.updated_at))),
        fact("Ended", "종료", ending(session).as_deref()),
        fact("Compactions", "컨텍스트 압축", compaction.as_deref()),
        fact("Transcript", "대화 기록", transcript),
        fact("Relay ID", "Relay ID", Some(&session.id)),
    ];
    facts.into_iter().flatten().collect()
}

fn ending(session: &Session) -> Option<String> {
    let at = look::time(session.ended_at.as_ref()?);
    Some(match &session.end_reason {
        Some(reason) => format!("{at} ({reason})"),
        None => at,
    })
}

fn git_text(git: &Git, lang: Lang) -> String {
    let changes = git.dirty.map(|count| match count {
        0 => t!(lang, "clean", "변경 없음"),
        _ => t!(lang, "{count} changed", "변경 {count}개"),
    });
    let parts = [git.branch.clone(), git.commit.clone(), changes];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn add_history(sheet: &mut Sheet, history: &History, lang: Lang) {
    sheet.heading(lang.pick("History", "이력"));
    for update in &history.items {
        let number = Span::styled(format!("#{}", update.sequence), STRONG);
        let at = Span::styled(look::time(&update.created_at), QUIET);
        let status = update.status.map(|status| Span::raw(status.label(lang)));
        sheet.parts("  ", dotted([number, at].into_iter().chain(status)));
        sheet.text("    ", summary_label(&update.summary, lang), PLAIN);
    }
    if let Some(paging) = table::paging(history.page, history.items.len(), lang) {
        sheet.text("  ", &paging, QUIET);
    }
}
