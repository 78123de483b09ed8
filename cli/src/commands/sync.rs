use std::io::{IsTerminal, Read};
use std::process::ExitCode;

use app::{Error, Result, t, text};
use indicatif::ProgressBar;
use serde_json::json;
use server::Store;
use server::sync::{self, Enrolment, Options, Report, Step};
use server::text::input;

use crate::context::{self, Context};
use crate::language::{lang, tr};
use crate::{env, render};

const MAX_KEY_BYTES: u64 = 4096;

#[derive(clap::Subcommand)]
pub enum Command {
    Sync(Args),
}

#[derive(clap::Args)]
#[command(about = tr("Exchange sessions with your other machines, through a git remote", "git 원격 저장소를 통해 다른 컴퓨터와 세션을 주고받습니다"))]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[arg(long, global = true, value_name = "OLD=NEW", help = tr("From now on, put sessions of the plain folder OLD under NEW; may be repeated", "앞으로 일반 폴더 OLD의 세션을 NEW 아래에 둠 (여러 번 지정 가능)"))]
    map: Vec<String>,
    #[arg(long, hide = true)]
    background: bool,
    #[arg(long, hide = true)]
    once: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = tr("Make a key, and start with a remote that you can push to", "키를 만들고, 푸시할 수 있는 원격 저장소로 동기화를 시작합니다"))]
    Init(Target),
    #[command(about = tr("Print the key, for the next machine", "다음 컴퓨터에서 쓸 키를 출력합니다"))]
    Key,
    #[command(about = tr("Join with the key, from a hidden prompt or stdin", "숨김 입력이나 표준 입력으로 키를 받아 동기화에 참여합니다"))]
    Join(Target),
    #[command(about = tr("Stop syncing, and keep the sessions that are here", "동기화를 그만둡니다. 이 컴퓨터의 세션은 남습니다"))]
    Leave,
}

#[derive(clap::Args)]
struct Target {
    #[arg(help = tr("A git URL, or the path of a bare repository", "git URL 또는 bare 저장소의 경로"))]
    url: String,
    #[arg(long, help = tr("What your other machines call this one (default: its host name)", "다른 컴퓨터에 표시될 이 컴퓨터의 이름 (기본값: 호스트 이름)"))]
    name: Option<String>,
}

pub fn run(context: &Context, Command::Sync(args): Command) -> Result<ExitCode> {
    match &args.action {
        None if args.background => {
            crate::actions::sync_when_due(&context.store()?);
            Ok(ExitCode::SUCCESS)
        }
        None if args.once => run_until_deadline(&context.store()?),
        None => exchange(context, &args.map, "", sync::run),
        Some(Action::Init(target)) => {
            let next = tr(
                "\nOn your next machine, run `relay sync join URL` and give it the key from `relay sync key`. Keep a copy of the key: nothing on the remote can be read without it.",
                "\n다음 컴퓨터에서 `relay sync join URL`을 실행하고 `relay sync key`의 키를 입력하세요. 키가 없으면 원격 저장소의 내용을 읽을 수 없으니 따로 보관하세요.",
            );
            let cwd = context.cwd()?;
            let enrolment = target.checked(&cwd)?;
            exchange(context, &args.map, next, |store, options| {
                sync::init(store, &enrolment, options)
            })
        }
        Some(Action::Join(target)) => {
            let cwd = context.cwd()?;
            let (enrolment, key) = (target.checked(&cwd)?, read_key()?);
            exchange(context, &args.map, "", |store, options| {
                sync::join(store, &enrolment, &key, options)
            })
        }
        Some(Action::Key) => {
            let key = sync::key(&context.data_dir()?)?;
            context.emit_whole(&json!({ "key": key }), || key.clone())
        }
        Some(Action::Leave) => leave(context),
    }
}

impl Target {
    fn checked<'a>(&'a self, cwd: &'a str) -> Result<Enrolment<'a>> {
        let name = self.name.as_deref();
        input::optional("--name", name, input::short_text)?;
        Ok(Enrolment {
            url: &self.url,
            cwd,
            name,
        })
    }
}

fn read_key() -> Result<String> {
    let read = if std::io::stdin().is_terminal() {
        rpassword::prompt_password(tr(
            "Key (from `relay sync key`; it is not shown): ",
            "키(`relay sync key`의 출력, 화면에 보이지 않음): ",
        ))
    } else {
        let mut bytes = Vec::new();
        let read = std::io::stdin().take(MAX_KEY_BYTES).read_to_end(&mut bytes);
        read.map(|_| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    };
    read.map_err(|cause| {
        Error::invalid(text!(
            "Cannot read the key: {cause}",
            "키를 읽을 수 없습니다: {cause}"
        ))
    })
}

fn exchange(
    context: &Context,
    map: &[String],
    closing: &str,
    work: impl FnOnce(&Store, &Options<'_>) -> Result<Report>,
) -> Result<ExitCode> {
    let (store, bar) = (context.store()?, super::import::progress_bar(context));
    let options = Options {
        may_prompt: std::io::stderr().is_terminal(),
        asks_git: asks_git(),
        map,
        progress: &|step| show(context, &bar, step),
    };
    let report = work(&store, &options);
    bar.finish_and_clear();
    let report = report?;
    context.emit(&report, || render::harmless(&summary(&report)) + closing)
}

fn asks_git() -> bool {
    !env::is_on("RELAY_NO_GIT")
}

fn show(context: &Context, bar: &ProgressBar, step: Step) {
    let (label, done, total) = match step {
        Step::Checking(done, total) => (tr("Checking ", "검사 중 "), done, total),
        Step::Merging(done, total) => (tr("Merging ", "합치는 중 "), done, total),
        Step::Packing(done, total) => (tr("Packing ", "묶는 중 "), done, total),
        Step::Starting(sessions) if !context.json => {
            return bar.suspend(|| context::print(&what_is_sent(sessions)));
        }
        // git may ask for a password, so no bar may be drawn over it.
        Step::Connecting | Step::Pushing if !bar.is_hidden() => {
            bar.finish_and_clear();
            return context::remark(match step {
                Step::Pushing => tr("Sending…", "보내는 중…"),
                _ => tr("Fetching…", "가져오는 중…"),
            });
        }
        _ => return,
    };
    if bar.is_finished() {
        bar.reset();
    }
    bar.set_message(label);
    bar.set_length(total as u64);
    bar.set_position(done as u64);
}

fn what_is_sent(sessions: usize) -> String {
    t!(
        lang(),
        "This machine's sessions ({sessions} now) will be sent, encrypted: their names, notes, stories and clues, folders, branches, the names of uncommitted files, and this machine's name. Transcripts and folders under \"ignore\" stay here. So does your code, unless you set \"syncCode\": true in config.json to have unfinished changes follow work that waits.",
        "이 컴퓨터의 세션(현재 {sessions}개)을 암호화해서 보냅니다: 이름, 메모, 이야기와 단서, 폴더, 브랜치, 커밋하지 않은 파일의 이름, 이 컴퓨터의 이름. 대화 기록과 \"ignore\" 폴더의 세션은 보내지 않습니다. 코드도 보내지 않지만, config.json에 \"syncCode\": true를 넣으면 대기 중인 작업의 끝나지 않은 변경이 함께 갑니다."
    )
}

fn summary(report: &Report) -> String {
    let Report {
        remote,
        machine,
        other_machines,
        sent,
        deletions_sent,
        added,
        updated,
        deleted,
        ignored,
        expired,
        unsendable,
        code,
    } = report;
    let mut lines = vec![t!(
        lang(),
        "Synced \"{machine}\" through {remote}. Other machines: {other_machines}.\nSessions sent: {sent}. Added here: {added}. Updated here: {updated}.",
        "\"{machine}\"을(를) {remote}(으)로 동기화했습니다. 다른 컴퓨터: {other_machines}대.\n세션 {sent}개를 보냈고, 여기에 {added}개를 추가하고 {updated}개를 갱신했습니다."
    )];
    if deletions_sent + deleted > 0 {
        lines.push(t!(
            lang(),
            "Deletions sent: {deletions_sent}. Deleted here: {deleted}.",
            "삭제 {deletions_sent}건을 보냈고, 여기서 {deleted}개를 삭제했습니다."
        ));
    }
    if ignored + expired > 0 {
        lines.push(t!(
            lang(),
            "Left out for being in an ignored folder: {ignored}. For being older than retentionDays: {expired}.",
            "제외 폴더에 있는 {ignored}개와 retentionDays보다 오래된 {expired}개는 가져오지 않았습니다."
        ));
    }
    if !unsendable.is_empty() {
        lines.push(sync::unsendable(unsendable, lang()));
    }
    for sent in code {
        let names = sent.left_out.join(", ");
        lines.push(match sent.withheld.as_ref().map(|why| why.reason(lang())) {
            Some(why) => t!(
                lang(),
                "The code of waiting work was not sent: {why}",
                "대기 중인 작업의 코드를 보내지 않았습니다: {why}"
            ),
            None if names.is_empty() => t!(
                lang(),
                "The code of waiting work is on the remote.",
                "대기 중인 작업의 코드가 원격 저장소에 있습니다."
            ),
            None => t!(
                lang(),
                "The code of waiting work is on the remote, apart from: {names}",
                "대기 중인 작업의 코드가 원격 저장소에 있습니다. 보내지 않은 파일: {names}"
            ),
        });
    }
    lines.join("\n")
}

fn leave(context: &Context) -> Result<ExitCode> {
    let sync::Remains {
        url: remote,
        own_ref,
        repository,
    } = sync::leave(&context.data_dir()?)?;
    let body = json!({ "left": true, "remote": remote, "ref": own_ref });
    context.emit(&body, || {
        let url = app::Shell::NATIVE.quote(remote.as_deref().unwrap_or("URL"));
let folder = app::Shell::NATIVE.quote(&repository.to_string_lossy());
        render::harmless(&t!(
            lang(),
            "Sync is off, and the key is gone from this machine. Your sessions stay.\nWhat this machine sent stays on the remote, encrypted. To remove it: git --git-dir {folder} push {url} --delete {own_ref}",
            "동기화를 끄고 이 컴퓨터에서 키를 지웠습니다. 세션은 그대로입니다.\n이 컴퓨터가 보낸 내용은 암호화된 채 원격 저장소에 남습니다. 지우려면: git --git-dir {folder} push {url} --delete {own_ref}"
        ))
    })
}

fn run_until_deadline(store: &Store) -> Result<ExitCode> {
    if !store.config().auto_sync {
        return Ok(ExitCode::SUCCESS);
    }
    let (dir, deadline) = (store.dir().clone(), sync::deadline(store.dir()));
    std::thread::spawn(move || {
        std::thread::sleep(deadline);
        sync::note_timeout(&dir, deadline);
        end_with_children();
        std::process::exit(1)
    });
    let options = Options {
        may_prompt: false,
        asks_git: asks_git(),
        map: &[],
        progress: &|_| (),
    };
    if sync::run(store, &options).is_err() {
        // A git that was given up on may have left its `ssh` behind.
        end_with_children();
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

/// Only the leader of a session, as a background sync is, has a process group that is all its own.
#[cfg(unix)]
fn end_with_children() {
    use rustix::process::{Signal, getpid, getsid, kill_current_process_group};
    if getsid(None) == Ok(getpid()) {
        let _ = kill_current_process_group(Signal::KILL);
    }
}

#[cfg(windows)]
fn end_with_children() {
    use std::os::windows::process::CommandExt;
    let _ = std::process::Command::new("taskkill")
        .args(["/F", "/T", "/PID", &std::process::id().to_string()])
        .creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW)
        .status();
}
