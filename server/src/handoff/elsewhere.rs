//! What the reader has to know of work that was done on another machine.

use std::time::Duration;

use app::{Lang, Result, Session, t};

use super::layout::{Passage, Section};
use super::passage::Voice;
use super::quoting;
use crate::store::View;
use crate::system::git::Place;

/// Empty for a session of this machine. Git is only run if it is given `patience`.
pub(super) fn section(
    view: &View<'_>,
    session: &Session,
    patience: Option<Duration>,
    lang: Lang,
) -> Result<Section> {
    let heading = t!(lang, "From another machine", "다른 컴퓨터에서 온 작업");
    let Some(machine) = session.machine.as_deref() else {
        let passages = Vec::new();
        return Ok(Section { heading, passages });
    };
    let (machine, left) = (quoting::inline(machine, 60), view.left_behind(&session.id)?);
    if left
        .as_ref()
        .and_then(|it| it.code.as_ref())
        .is_some_and(|it| it.withheld.is_none())
    {
        let command =
            crate::work::waiting_code(view, session)?.and_then(|it| it.command(app::Shell::NATIVE));
        let remark = match command.map(|command| quoting::inert(&command)) {
            Some(command) => t!(
                lang,
                "It ran on \"{machine}\". Its unfinished code has been sent, but is not in this checkout until the user runs `{command}`.",
                "\"{machine}\"에서 한 작업입니다. 끝나지 않은 코드가 도착했지만, 사용자가 `{command}`를 실행해야 이 체크아웃에 들어옵니다."
            ),
            None => t!(
                lang,
                "It ran on \"{machine}\". Its unfinished code has been applied on this machine.",
                "\"{machine}\"에서 한 작업입니다. 끝나지 않은 코드는 이 컴퓨터에 적용되었습니다."
            ),
        };
        let names = left.and_then(|it| it.code).unwrap_or_default().left_out;
        let label = t!(
            lang,
            "Files that never travel, and stayed there:",
            "보내지 않아 그곳에 남은 파일:"
        );
        let left_out = Passage::list(
            label,
            names.iter().map(|it| quoting::inline(it, 160)),
            crate::text::cues::part::LEFT_BEHIND,
        );
        return Ok(Section {
            heading,
            passages: vec![Passage::remark(remark), left_out],
        });
    }
    let mut remark = t!(
        lang,
        "It ran on \"{machine}\", and no code came with it: what was not committed and pushed is still there.",
        "\"{machine}\"에서 한 작업입니다. 코드는 함께 오지 않았으므로 커밋해서 푸시하지 않은 변경은 그곳에 남아 있습니다."
    );
    let commit = left.as_ref().and_then(|left| left.commit.as_deref());
    if let Some(commit) = commit
        .or_else(|| session.git.as_ref()?.commit.as_deref())
        .filter(|commit| commit.bytes().all(|byte| byte.is_ascii_hexdigit()))
    {
        let place = Place::of(&session.working_directory);
        remark += &format!(" {}", where_commit_is(&place, commit, patience, lang));
    }
    if left.as_ref().is_some_and(|left| left.paths.is_empty()) {
        remark += lang.pick(
            " It had no uncommitted changes when it was sent.",
            " 보낼 당시 커밋하지 않은 변경은 없었습니다.",
        );
    }
    let mut passages = vec![Passage::remark(remark)];
    passages.extend(left.map(|left| {
        let count = left.paths.len() as u32 + left.more;
        let label = t!(
            lang,
            "Uncommitted changes that stayed behind ({count}):",
            "그곳에 남은 커밋하지 않은 변경 ({count}개):"
        );
        let paths = Vec::from_iter(left.paths.iter().map(|path| quoting::inline(path, 160)));
        Passage::new(
            label,
            &paths.join("\n"),
            Voice::List,
            crate::text::cues::part::LEFT_BEHIND,
        )
    }));
    Ok(Section { heading, passages })
}

fn where_commit_is(place: &Place, commit: &str, patience: Option<Duration>, lang: Lang) -> String {
    let head = place.head(Default::default()).and_then(|head| head.commit);
    // It succeeds without the commit too, so that a slow git is not taken for a "no".
    let listed = |more: &[&str]| {
        let list = ["rev-list", "--ignore-missing", "--max-count=1", commit];
        let found = place.git(&[&list, more, &["--"]].concat(), patience?)?;
        Some(!found.trim().is_empty())
    };
    let is_checked_out = head.as_deref() == Some(commit);
    let is_in_clone = match (is_checked_out, place.is_repository()) {
        (true, _) => Some(true),
        (_, false) => Some(false),
        _ => listed(&[]),
    };
    match is_in_clone {
        Some(true) if is_checked_out || listed(&["^HEAD"]) == Some(false) => t!(
            lang,
            "Its commit {commit} is here.",
            "커밋 {commit}은(는) 여기에 있습니다."
        ),
        Some(true) => t!(
            lang,
            "Its commit {commit} is in this clone, but not in the branch that is checked out.",
            "커밋 {commit}은(는) 이 클론에 있지만 현재 브랜치에는 없습니다."
        ),
        Some(false) => t!(
            lang,
            "Its commit {commit} is not here: it has to be pushed there and pulled here.",
            "커밋 {commit}은(는) 여기에 없습니다. 그곳에서 푸시하고 여기서 가져와야 합니다."
        ),
        None => t!(
            lang,
            "Its commit {commit} is not the one that is checked out here.",
            "커밋 {commit}은(는) 여기에 체크아웃된 커밋과 다릅니다."
        ),
    }
}
