//! Shows what a forgetting would take, asks, and carries it out.

use std::io::{IsTerminal, Read};

use app::{Error, Result, Session, t, text};
use serde::Serialize;
use server::Store;
use server::text::input;
use server::transfer::forget::Forgetting;

use crate::context;
use crate::language::{lang, tr};
use crate::render::look::PLAIN;
use crate::render::sheet::Sheet;
use crate::render::{self, text::to_ansi};

const MAX_INPUT_BYTES: u64 = 64 << 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Forgotten {
    pub removed: Vec<Removed>,
    pub wiped: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Removed {
    /// None for a rule of the project.
    session_id: Option<String>,
    text: String,
}

/// From a prompt or a pipe, neither of which a shell's history keeps.
pub fn read_words() -> Result<String> {
    let (stdin, mut words) = (std::io::stdin(), String::new());
    let read = if stdin.is_terminal() {
        context::remark(tr(
            "Words to forget, or the ID of a story's entry:",
            "잊을 단어, 또는 대화 흐름 항목의 ID:",
        ));
        stdin.read_line(&mut words)
    } else {
        let mut bytes = Vec::new();
        let read = stdin.take(MAX_INPUT_BYTES).read_to_end(&mut bytes);
        words = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        read
    };
    // Words that were decoded wrongly would match nothing, and seem forgotten.
    if read.is_err() || words.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Error::invalid(text!(
            "The words cannot be read. Give them as UTF-8.",
            "단어를 읽을 수 없습니다. UTF-8로 입력하세요."
        )));
    }
    Ok(words)
}

/// In the project of `folder`, or in one session. `shows` is false for output that is JSON.
pub fn forget(
    store: &Store,
    folder: &str,
    session: Option<Session>,
    words: &str,
    is_confirmed: bool,
    shows: bool,
) -> Result<Forgotten> {
    let words = input::summary("WORDS", words.trim())?;
    let forgetting = store.read(|view| Forgetting::prepare(view, folder, session, &words))?;
    match shows {
        true => context::print(&preview(&forgetting)),
        false if is_confirmed || !std::io::stdin().is_terminal() => {}
        false => context::remark(&preview(&forgetting)),
    }
    let of_session = |(session, sentences): &(Option<Session>, Vec<String>)| {
        let session_id = session.as_ref().map(|it| it.provider_session_id.clone());
        let removed = |text: &String| Removed {
            session_id: session_id.clone(),
            text: text.clone(),
        };
        Vec::from_iter(sentences.iter().map(removed))
    };
    let removed = Vec::from_iter(forgetting.found.iter().flat_map(of_session));
    let question = tr(
        "This cannot be undone. Type yes to forget:",
        "되돌릴 수 없습니다. 잊으려면 yes를 입력하세요:",
    );
    if !is_confirmed && !context::is_confirmed(question) {
        let error = Error::invalid(text!(
            "Forgetting was not confirmed, so nothing was changed",
            "확인되지 않아 아무것도 바꾸지 않았습니다"
        ));
        let hint = text!("Run it again with --yes.", "--yes를 붙여 다시 실행하세요.");
        return Err(error
            .with_hint(hint)
            .with_details(serde_json::json!({ "found": removed })));
    }
    let wiped = forgetting.carry_out(store)?;
    super::sync_in_background(store, server::sync::Occasion::Deletion);
    Ok(Forgotten { removed, wiped })
}

fn preview(forgetting: &Forgetting) -> String {
    let mut sheet = Sheet::new(render::line_room());
    for (session, sentences) in &forgetting.found {
        let rules = || tr("The project's rules", "프로젝트 규칙").to_owned();
        sheet.heading(&session.as_ref().map_or_else(rules, render::mention));
        for sentence in sentences {
            sheet.text("  - ", sentence, PLAIN);
        }
    }
    if !forgetting.lifted_rules.is_empty() {
        sheet.heading(tr(
            "These rules end too, since what may have lifted them goes",
            "이 규칙을 풀었을 수 있는 문장이 지워지므로 규칙도 함께 없앱니다",
        ));
    }
    for (rule, _) in &forgetting.lifted_rules {
        sheet.text("  - ", rule, PLAIN);
    }
    match sheet.lines.split_first() {
        Some((_, lines)) => to_ansi(lines),
        None => t!(
            lang(),
            "No stored sentence has these words. Forgetting them still keeps them out of recall, scan and sync.",
            "이 단어가 든 문장은 저장되어 있지 않습니다. 그래도 잊어 두면 recall, scan, sync로 들어오지 않습니다."
        ),
    }
}

impl Forgotten {
    pub fn report(&self, store: &Store) -> String {
        let count = self.removed.len();
        let mut text = t!(
            lang(),
            "\nSentences forgotten: {count}. The agent's own transcript still has them, as do your exports and backups.",
            "\n문장 {count}개를 잊었습니다. 에이전트 자체의 대화 기록과 직접 만든 내보내기·백업 파일에는 남아 있습니다."
        );
        if !store.config().auto_sync && server::sync::is_set_up(store.dir()) {
            text += tr(
                "\nTo remove them from the remote and your other machines too, run: relay sync",
                "\n원격 저장소와 다른 컴퓨터에서도 지우려면 실행하세요: relay sync",
            );
        }
        if !self.wiped {
            text += tr(
                "\nThe store was busy or the disk full, so traces may stay in its files until a later write finishes the wipe.",
                "\n저장소가 사용 중이거나 디스크가 가득 차서, 다음 기록 때 정리를 마치기 전까지 파일에 흔적이 남을 수 있습니다.",
            );
        }
        text
    }
}
