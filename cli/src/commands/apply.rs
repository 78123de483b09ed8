use std::path::{Path, PathBuf};
use std::process::ExitCode;

use app::{Error, ErrorCode, Result, Session, t, text};
use serde_json::json;
use server::code::{Applied, Plan, Snapshot};
use server::store::View;
use server::system::git::Place;
use server::system::paths;
use server::{Store, sync, work};

use super::handoff::WorkTarget;
use crate::context::{self, Context};
use crate::language::{lang, tr};
use crate::render::text::one_line;

const MAX_LISTED: usize = 40;

#[derive(clap::Args)]
#[command(about = tr("Bring in the unfinished code of work from another machine", "다른 컴퓨터에서 하던 작업의 끝나지 않은 코드를 가져옵니다"))]
pub struct Args {
    #[command(flatten)]
    target: WorkTarget,
    #[arg(long, help = tr("Do not ask", "묻지 않음"))]
    yes: bool,
    #[arg(long, value_name = "DIR", help = tr("Into this worktree, which is made if it is not there", "이 워크트리에 적용 (없으면 새로 만듦)"))]
    worktree: Option<PathBuf>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let store = context.store()?;
    let session = holder(context, &store, &args.target)?;
    let snapshot = sync::snapshot_of(
        &store,
        &session,
        std::io::IsTerminal::is_terminal(&std::io::stderr()),
    )?;
    let here = Place::of(&context.cwd()?);
    let clone = if here.project == session.project {
        here
    } else {
        Place::of(&session.working_directory)
    };
    let folder = args.worktree.as_deref().map(absolute).transpose()?;
    let place = folder.as_deref().map_or_else(|| clone.clone(), Place::of);
    let is_new = folder
        .as_ref()
        .is_some_and(|folder| paths::real(folder) != place.worktree || !place.is_repository());
    if !clone.is_repository()
        || clone.project != session.project
        || (!is_new && place.project != clone.project)
    {
        return Err(Error::invalid(text!(
            "Run this in a clone of that work's repository",
            "그 작업의 저장소를 클론한 폴더에서 실행하세요"
        )));
    }
    let (known, was_applied) = store.read(|view| {
        Ok((
            sync::applied_states(view, &place.worktree)?,
            sync::was_applied(view, &snapshot, &place.worktree)?,
        ))
    })?;
    let confirm = |folder: &str, files: &[(char, String)]| {
        confirm(context, &args, preview(&session, &snapshot, folder, files))
    };
    let applied = match folder.filter(|_| is_new) {
        Some(folder) => {
            let letter = |is_there| if is_there { 'M' } else { 'D' };
            let files = snapshot
                .changes
                .iter()
                .map(|it| (letter(it.on_disk.is_some()), it.path.clone()));
            confirm(&folder, &Vec::from_iter(files))?;
            Some(snapshot.apply_in_new_worktree(&clone, &folder)?)
        }
        None => match Plan::of(&snapshot, &place, &known) {
            Ok(plan) if plan.changes_nothing() => None,
            Ok(plan) => {
                Some(confirm(&place.worktree, &plan.files).and_then(|()| plan.carry_out(&place))?)
            }
            // The work has gone on from it since.
            Err(error) if was_applied && error.code == ErrorCode::ApplyConflict => None,
            Err(error) => return Err(error),
        },
    };
    let worktree = applied.as_ref().map_or(&place.worktree, |it| &it.worktree);
    if applied.is_some() || !was_applied {
        sync::note_applied(&store, &snapshot, worktree)?;
    }
    let left_out = store
        .read(|view| view.left_behind(&session.id))?
        .and_then(|it| it.code)
        .unwrap_or_default()
        .left_out;
    let files = applied
        .iter()
        .flat_map(|it| &it.files)
        .map(|(change, path)| json!({ "path": path, "change": change }));
    let body = json!({
        "applied": applied.is_some(), "sessionId": session.id, "worktree": worktree,
        "branch": applied.as_ref().map_or(&snapshot.branch, |it| &it.branch),
        "files": Vec::from_iter(files), "commits": snapshot.commits, "leftOut": left_out,
    });
    context.emit(&body, || receipt(applied.as_ref(), &left_out))
}

fn absolute(folder: &Path) -> Result<String> {
    let whole = std::path::absolute(folder)
        .ok()
        .and_then(|it| paths::from_native(&it));
    whole.ok_or_else(|| paths::not_absolute("--worktree", &folder.to_string_lossy()))
}

/// Without an ID, the work that waits here, or that the latest session has taken up.
fn holder(context: &Context, store: &Store, target: &WorkTarget) -> Result<Session> {
    let (session, folder) = (target.find(context, store, &[])?, context.cwd()?);
    let with_code = |view: &View<'_>| {
        let holder = work::code_holder(view, &session)?
            .map(|it| view.seen_from(&folder, it))
            .transpose()?;
        let sent = holder
            .as_ref()
            .map(|it| view.left_behind(&it.id))
            .transpose()?
            .flatten()
            .and_then(|it| it.code);
        Ok(holder.zip(sent))
    };
    let message = match store.read(with_code)? {
        Some((holder, sent)) => match sent.withheld {
            None => return Ok(holder),
            Some(why) => {
                let [en, ko] = [app::Lang::En, app::Lang::Ko].map(|lang| why.reason(lang));
                text!("No code was sent: {en}", "코드가 오지 않았습니다: {ko}")
            }
        },
        None => text!(
            "No code came with that work. It is sent by a machine that has \"syncCode\": true in config.json",
            "그 작업과 함께 온 코드가 없습니다. config.json에 \"syncCode\": true가 있는 컴퓨터가 보냅니다"
        ),
    };
    Err(Error::new(ErrorCode::NotFound, message).try_command("relay status"))
}

fn on_branch(branch: &Option<String>) -> String {
    branch
        .as_deref()
        .map_or_else(|| tr("a detached head", "분리된 HEAD").to_owned(), one_line)
}

fn preview(
    session: &Session,
    snapshot: &Snapshot,
    folder: &str,
    files: &[(char, String)],
) -> String {
    let [machine, name, folder] = [
        session.machine.as_deref().unwrap_or_default(),
        session.display_name(),
        folder,
    ]
    .map(one_line);
    let (branch, commits) = (on_branch(&snapshot.branch), snapshot.commits);
    let mut lines = vec![t!(
        lang(),
        "\"{name}\" from {machine}, into {folder}\nOn {branch}. Commits that no remote has: {commits}.",
        "{machine}의 \"{name}\" → {folder}\n브랜치: {branch}. 푸시되지 않은 커밋 {commits}개."
    )];
    lines.extend(
        files
            .iter()
            .take(MAX_LISTED)
            .map(|(letter, path)| format!("  {letter} {}", one_line(path))),
    );
    if let more @ 1.. = files.len().saturating_sub(MAX_LISTED) {
        lines.push(t!(lang(), "  and {more} more", "  외 {more}개"));
    }
    lines.join("\n")
}

fn confirm(context: &Context, args: &Args, preview: String) -> Result<()> {
    let question = tr("Type yes to apply it:", "적용하려면 yes를 입력하세요:");
    let is_confirmed = match context.json {
        true => args.yes || context::is_confirmed(&format!("{preview}\n{question}")),
        false => {
            context::print(&preview);
            args.yes || context::is_confirmed(question)
        }
    };
    let message = text!(
        "It was not confirmed, so nothing was changed",
        "확인되지 않아 아무것도 바꾸지 않았습니다"
    );
    let hint = text!("Run it again with --yes.", "--yes를 붙여 다시 실행하세요.");
    is_confirmed
        .then_some(())
        .ok_or_else(|| Error::invalid(message).with_hint(hint))
}

fn receipt(applied: Option<&Applied>, left_out: &[String]) -> String {
    let Some(Applied {
        worktree, branch, ..
    }) = applied
    else {
        return t!(
            lang(),
            "That code has been applied already.",
            "그 코드는 이미 적용되어 있습니다."
        );
    };
    let (worktree, branch, names) = (
        one_line(worktree),
        on_branch(branch),
        one_line(&left_out.join(", ")),
    );
    let mut text = t!(
        lang(),
        "Applied in {worktree}, on {branch}.",
        "{worktree}에 적용했습니다({branch})."
    );
    if !names.is_empty() {
        text += &t!(
            lang(),
            "\nLeft behind: {names}",
            "\n보내지 않은 파일: {names}"
        );
    }
    text
}
