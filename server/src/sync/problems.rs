//! What can go wrong with the remote and its files, with what to do about each.

use app::{Error, ErrorCode, Text, text};

use super::file::Flaw;
use super::remote::{REFS, shown};

fn failed(message: Text, hint: Text) -> Error {
    Error::new(ErrorCode::SyncFailed, message).with_hint(hint)
}

pub(super) fn not_set_up() -> Error {
    Error::invalid(text!(
        "Sync is not set up on this machine",
        "이 컴퓨터에는 동기화가 설정되어 있지 않습니다"
    ))
    .with_hint(text!(
        "On the first machine: relay sync init URL. On the others: relay sync join URL",
        "첫 컴퓨터에서는 relay sync init URL, 다른 컴퓨터에서는 relay sync join URL을 실행하세요."
    ))
}

pub(super) fn set_up_already(url: &str) -> Error {
    let url = shown(url);
    Error::invalid(text!(
        "This machine already syncs through {url}",
        "이 컴퓨터는 이미 {url}(으)로 동기화하고 있습니다"
    ))
    .with_hint(text!(
        "To sync now: relay sync. To use another remote or key, first run: relay sync leave",
        "지금 동기화하려면: relay sync. 다른 원격 저장소나 키를 쓰려면 먼저: relay sync leave"
    ))
}

pub(super) fn remote_in_use(url: &str) -> Error {
    let url = shown(url);
    Error::invalid(text!(
        "{url} already holds Relay's sessions",
        "{url}에는 이미 Relay 세션이 있습니다"
    ))
    .with_hint(text!(
        "Get the key with `relay sync key` on a machine that syncs there, then run `relay sync join URL` here. If the key is lost, delete the refs under {REFS} there, or use another remote.",
        "그곳과 동기화하는 컴퓨터에서 `relay sync key`로 키를 받은 뒤 여기서 `relay sync join URL`을 실행하세요. 키를 잃었다면 그곳의 {REFS} 아래 ref를 지우거나 다른 원격 저장소를 쓰세요."
    ))
}

pub(super) fn remote_unused(url: &str) -> Error {
    let url = shown(url);
    Error::invalid(text!(
        "No machine syncs through {url} yet",
        "아직 {url}(으)로 동기화하는 컴퓨터가 없습니다"
    ))
    .with_hint(text!(
        "Check the URL, or start there with: relay sync init URL",
        "URL을 확인하거나 새로 시작하세요: relay sync init URL"
    ))
}

pub(super) fn not_a_key() -> Error {
    Error::invalid(text!(
        "That is not a sync key, which is one line that starts with AGE-SECRET-KEY-1",
        "동기화 키가 아닙니다. 키는 AGE-SECRET-KEY-1로 시작하는 한 줄입니다"
    ))
    .with_hint(where_the_key_is())
}

fn where_the_key_is() -> Text {
    text!(
        "Nothing was changed. On a machine that syncs already, run: relay sync key",
        "바뀐 것은 없습니다. 이미 동기화 중인 컴퓨터에서 실행해 보세요: relay sync key"
    )
}

pub(super) fn busy() -> Error {
    let message = text!(
        "Another sync is still running",
        "다른 동기화가 아직 실행 중입니다"
    );
    Error::new(ErrorCode::DbBusy, message).try_command("relay sync")
}

pub(super) fn no_git(cause: &std::io::Error) -> Error {
    failed(
        text!(
            "Cannot run git: {cause}",
            "git을 실행할 수 없습니다: {cause}"
        ),
        text!(
            "Sync needs git on the PATH.",
            "동기화하려면 PATH에 git이 있어야 합니다."
        ),
    )
}

pub(super) fn unreachable(url: &str, said: &str) -> Error {
    let url = shown(url);
    failed(
        text!(
            "Cannot reach {url}: {said}",
            "{url}에 연결할 수 없습니다: {said}"
        ),
        text!(
            "Nothing was changed. Check the network, and that `git ls-remote URL` works. A folder has to be a repository: git init --bare FOLDER",
            "바뀐 것은 없습니다. 네트워크와 `git ls-remote URL`이 되는지 확인하세요. 폴더라면 저장소여야 합니다: git init --bare FOLDER"
        ),
    )
}

pub(super) fn refused(url: &str, said: &str) -> Error {
    let url = shown(url);
    failed(
        text!(
            "{url} refused the push: {said}",
            "{url}이(가) 푸시를 거부했습니다: {said}"
        ),
        text!(
            "Nothing was sent, and nothing is lost. Check that you may push there, also to {REFS} and with force.",
            "보낸 것도 잃은 것도 없습니다. 그곳의 {REFS}에 강제 푸시까지 할 권한이 있는지 확인하세요."
        ),
    )
}

pub(super) fn local_copy(said: &str) -> Error {
    failed(
        text!(
            "git failed on Relay's copy of the remote: {said}",
            "원격 저장소의 Relay 사본에서 git이 실패했습니다: {said}"
        ),
        text!(
            "The copy will be made afresh. Check that the disk has room, then run: relay sync",
            "사본을 새로 만듭니다. 디스크에 여유 공간이 있는지 확인한 뒤 실행하세요: relay sync"
        ),
    )
}

pub(super) fn timed_out(seconds: u64) -> Text {
    text!(
        "It did not finish within {seconds} seconds",
        "{seconds}초 안에 끝나지 않았습니다"
    )
}

pub(super) fn flawed(machine_id: &str, flaw: &Flaw) -> Error {
    let name = format!("{REFS}{machine_id}");
    let repair = text!(
        "Nothing was taken from it. Run `relay sync` on the machine that writes that ref, or delete the ref from the remote.",
        "그 ref에서는 아무것도 가져오지 않았습니다. 그 ref를 쓰는 컴퓨터에서 `relay sync`를 실행하거나 원격 저장소에서 ref를 지우세요."
    );
    match flaw {
        Flaw::WrongKey => failed(
            text!(
                "Wrong key: it does not open the files in {name}",
                "키가 맞지 않아 {name}의 파일을 열 수 없습니다"
            ),
            where_the_key_is(),
        ),
        Flaw::Newer(format) => failed(
            text!(
                "{name} was written by a newer Relay (sync format {format})",
                "{name}은(는) 더 새로운 Relay가 기록했습니다(동기화 형식 {format})"
            ),
            text!(
                "Nothing was taken from it. Upgrade Relay on this machine.",
                "그 ref에서는 아무것도 가져오지 않았습니다. 이 컴퓨터의 Relay를 업그레이드하세요."
            ),
        ),
        Flaw::TooLarge => failed(
            text!(
                "A file in {name} is too large: the limit is 16 MB",
                "{name}의 파일이 너무 큽니다. 한도는 16 MB입니다"
            ),
            repair,
        ),
        Flaw::Damaged(cause) => failed(
            text!(
                "A file in {name} is damaged: {cause}",
                "{name}의 파일이 손상되었습니다: {cause}"
            ),
            repair,
        ),
    }
}
