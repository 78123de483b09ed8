//! The sections that say how the work stands: checks, to-dos, notes, files, git and the stop.

use app::clues::Failure;
use app::session::Git;
use app::{Lang, Session, State, t};
use chrono::TimeDelta;

use super::layout::{Passage, Section};
use super::passage::Voice;
use super::quoting;
use super::work::Work;
use super::worktree::Worktree;
use crate::facts::Turn;
use crate::session::Record;
use crate::store::View;
use crate::text::cues::part;

/// A session with no end that has been quiet for longer is unlikely to be running.
const MAY_BE_OPEN: TimeDelta = TimeDelta::hours(6);

fn inherited(heading: String, is_inherited: bool, lang: Lang) -> String {
    match is_inherited {
        true => t!(
            lang,
            "{heading} (from an earlier session; may be settled)",
            "{heading} (더 앞선 세션의 것이라 해결됐을 수 있음)"
        ),
        false => heading,
    }
}

pub(super) fn checks(work: &Work, lang: Lang) -> Section {
    let checks = &work.checks;
    let since = |edited: bool| match edited {
        true => lang.pick("files were edited since", "그 뒤 파일이 수정됨"),
        false => lang.pick("no edit since", "그 뒤 수정 없음"),
    };
    let quote = |label: String, failure: &Failure, worth: f32| {
        let exit = failure
            .exit_code
            .map(|code| format!("  (exit {code})"))
            .unwrap_or_default();
        let command = format!("$ {}{exit}", quoting::inline(&failure.command, 200));
        let output = failure
            .output
            .lines()
            .map(|line| quoting::inline(line, 240));
        let mut passage = Passage::list(label, std::iter::once(command).chain(output), worth);
        passage.core.extend(0..passage.sentences.len().min(2));
        passage
    };
    let mut passages = Vec::new();
    if let Some(failure) = &work.failure {
        let edits = since(checks.edited_since_failure);
        let (label, worth) = match checks.is_slip {
            true => (
                t!(
                    lang,
                    "The last command that failed, which was no check",
                    "마지막으로 실패한 명령 (검증은 아님)"
                ),
                part::SLIP,
            ),
            false if checks.ran_since_failure => (
                t!(
                    lang,
                    "Failed, but has run again since, in part or with its outcome hidden; {edits}",
                    "실패했으나 그 뒤 일부만, 또는 결과를 알 수 없게 다시 실행됨, {edits}"
                ),
                part::FAILURE,
            ),
            false => (
                t!(lang, "Failing; {edits}", "실패 중, {edits}"),
                part::FAILURE,
            ),
        };
        passages.push(quote(
            inherited(label, work.failure_is_inherited, lang) + ":",
            failure,
            worth,
        ));
        let others = checks.earlier_failures.iter().rev();
        passages.extend(others.map(|failure| {
            quote(
                t!(
                    lang,
                    "Failed earlier, and has not passed since:",
                    "앞서 실패했고 그 뒤 통과하지 않음:"
                ),
                failure,
                part::EARLIER_FAILURE,
            )
        }));
    }
    if let Some(command) = &checks.last_pass {
        let edits = since(checks.edited_since_pass);
        let label = t!(lang, "Last to pass; {edits}:", "마지막 통과, {edits}:");
        passages.push(Passage::list(
            label,
            // In a long line, the check is as a rule the last step.
            [format!(
                "$ {}",
                quoting::inline(&crate::text::clip::ends(command, 40, 120), 200)
            )],
            part::PASS,
        ));
    }
    Section {
        heading: t!(lang, "Checks", "검증"),
        passages,
    }
}

pub(super) fn todos(work: &Work, lang: Lang) -> Section {
    let started = lang.pick(" (in progress)", " (진행 중)");
    let lines = work.todos.iter().map(|todo| {
        format!(
            "- [ ] {}{}",
            quoting::inline(&todo.text, 200),
            if todo.in_progress { started } else { "" }
        )
    });
    Section {
        heading: inherited(
            t!(lang, "Open to-dos", "남은 할 일"),
            work.todos_are_inherited,
            lang,
        ),
        passages: vec![Passage::list("", lines, part::TODOS)],
    }
}

pub(super) fn notes(work: &Work, lang: Lang) -> Section {
    let note = |(note, back): (&String, u8)| {
        Passage::new(
            "",
            &format!("- {note}"),
            Voice::Outline,
            part::NOTE / f32::from(back),
        )
    };
    let mut passages: Vec<Passage> = work.notes.iter().zip(1..).map(note).collect();
    let label = t!(lang, "When the work began:", "작업을 시작할 때:");
    passages.extend(
        work.opening_note
            .iter()
            .map(|note| Passage::new(label.clone(), note, Voice::Outline, part::NOTE)),
    );
    Section {
        heading: t!(lang, "Notes, newest first", "메모 (최신순)"),
        passages,
    }
}

pub(super) fn files(work: &Work, lang: Lang) -> Section {
    let (now, before): (Vec<_>, Vec<_>) = work
        .files
        .iter()
        .partition(|file| work.turn_edits.contains(file));
    let list = |label: &str, files: &[&String], worth| {
        Passage::list(
            label,
            files.iter().map(|file| quoting::inline(file, 300)),
            worth,
        )
    };
    let before_that = if now.is_empty() {
        ""
    } else {
        lang.pick("Before:", "그 전:")
    };
    Section {
        heading: t!(lang, "Files edited, newest first", "수정한 파일 (최신순)"),
        passages: vec![
            list(
                lang.pick("In the unfinished turn:", "끝나지 않은 턴에서:"),
                &now,
                part::TURN_WORK,
            ),
            list(before_that, &before, part::FILES),
        ],
    }
}

/// `announced` are the commits and pull requests in the story, oldest first.
pub(super) fn git(
    session: &Session,
    worktree: &Worktree,
    announced: &[String],
    lang: Lang,
) -> Section {
    let deleted = lang.pick(" (deleted)", " (삭제됨)");
    let changes = worktree
        .changes
        .iter()
        .map(|(path, is_deleted)| format!("{path}{}", if *is_deleted { deleted } else { "" }));
    let commits = worktree.commits.iter().map(|commit| commit.text.clone());
    // Where git answers, a commit that it does not list has been rewritten.
    let is_news = |text: &&String| worktree.commits.is_empty() || text.starts_with("https://");
    Section {
        heading: t!(lang, "Folder and git", "폴더와 git"),
        passages: vec![
            Passage::new(
                "",
                &whereabouts(session, worktree.head.as_ref(), lang),
                Voice::List,
                part::FOLDER,
            ),
            Passage::list(
                t!(
                    lang,
                    "The worktree's commits since the work began, newest first (another agent may have made some):",
                    "작업 시작 뒤 워크트리의 커밋 (최신순, 다른 에이전트가 만들었을 수도 있음):"
                ),
                commits,
                part::COMMITS,
            ),
            Passage::list(
                t!(
                    lang,
                    "What the agent committed or opened, newest first:",
                    "에이전트가 만든 커밋과 풀 리퀘스트 (최신순):"
                ),
                announced.iter().rev().filter(is_news).cloned(),
                part::ANNOUNCED_COMMITS,
            ),
            Passage::list(
                t!(
                    lang,
                    "The worktree's uncommitted changes, whoever made them:",
                    "워크트리의 커밋하지 않은 변경 (누가 했는지는 알 수 없음):"
                ),
                changes,
                part::CHANGES,
            ),
        ],
    }
}

pub(crate) fn age(view: &View<'_>, session: &Session, lang: Lang) -> String {
    app::time::ago(idle_time(view, session).num_seconds(), lang)
}

fn idle_time(view: &View<'_>, session: &Session) -> TimeDelta {
    session
        .updated_at
        .datetime()
        .map_or(TimeDelta::zero(), |updated| view.now() - updated)
}

pub(super) fn why_it_stopped(view: &View<'_>, record: &Record, lang: Lang) -> String {
    let session = &record.session;
    let mut why = match (session.state, &session.limit_resets_at) {
        (State::Limit, Some(reset)) if *reset < view.now().into() => {
            t!(
                lang,
                "It hit its usage limit, which has reset since.",
                "사용 한도에 걸렸고, 한도는 그 뒤 풀렸습니다."
            )
        }
        (State::Limit, Some(reset)) => {
            let reset = quoting::inline(reset.as_str(), 30);
            t!(
                lang,
                "It hit its usage limit, which resets at {reset}.",
                "사용 한도에 걸렸습니다. 한도는 {reset}에 풀립니다."
            )
        }
        (State::Limit, None) => t!(lang, "It hit its usage limit.", "사용 한도에 걸렸습니다."),
        (State::Interrupted, _) => t!(
            lang,
            "It was interrupted: its last turn never finished, so edits may be half done.",
            "마지막 턴을 끝내지 못하고 중단되어 수정이 덜 끝났을 수 있습니다."
        ),
        _ if record.work.turn == Some(Turn::Open) => t!(
            lang,
            "Its last turn has not finished: it was interrupted or is still running, so edits may be half done.",
            "마지막 턴이 끝나지 않았습니다. 중단됐거나 아직 실행 중이라 수정이 덜 끝났을 수 있습니다."
        ),
        (State::Ended, _) => t!(lang, "It ended normally.", "정상적으로 종료됐습니다."),
        (State::Silent, _) => t!(
            lang,
            "It went silent without ending.",
            "종료되지 않은 채 활동이 멈췄습니다."
        ),
        (State::Active, _) => t!(lang, "It is between turns.", "턴을 마치고 대기 중입니다."),
    };
    let age = age(view, session, lang);
    why += &t!(lang, " Last work: {age}.", " 마지막 작업: {age}.");
    if let Some(status) = session.status.map(app::Status::as_str) {
        why += &t!(lang, " Status: {status}.", " 상태: {status}.");
    }
    let is_here = session.machine.is_none() && !record.has_died();
    if is_here && session.ended_at.is_none() && idle_time(view, session) < MAY_BE_OPEN {
        why += lang.pick(
            "\nWarning: that session is still open, and may go on by itself and edit the same files.",
            "\n주의: 그 세션은 아직 열려 있어, 스스로 재개해 같은 파일을 수정할 수 있습니다.",
        );
    }
    why
}

fn whereabouts(session: &Session, now: Option<&Git>, lang: Lang) -> String {
    let describe = |git: &Git| {
        let branch = quoting::inline(
            git.branch
                .as_deref()
                .unwrap_or(lang.pick("(detached)", "(분리된 HEAD)")),
            60,
        );
        let commit = git
            .commit
            .as_deref()
            .unwrap_or(lang.pick("(no commit)", "(커밋 없음)"));
        let dirty = git
            .dirty
            .map(|count| t!(lang, ", changed paths: {count}", ", 변경된 경로 {count}개"));
        format!("{branch} @ {commit}{}", dirty.unwrap_or_default())
    };
    let mut lines = Vec::new();
    lines.extend(
        session
            .git
            .as_ref()
            .map(|then| format!("{}: {}", lang.pick("Then", "당시"), describe(then))),
    );
    if let Some(now) = now {
        let has_moved = session
            .git
            .as_ref()
            .is_some_and(|then| (&then.branch, &then.commit) != (&now.branch, &now.commit));
        let moved = if has_moved {
            lang.pick(" (moved since)", " (그 뒤로 바뀜)")
        } else {
            ""
        };
        lines.push(format!(
            "{}: {}{moved}",
            lang.pick("Now", "지금"),
            describe(now)
        ));
    }
    lines.push(session.working_directory.clone());
    lines.join("\n")
}
