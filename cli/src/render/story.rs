//! What was said in a session, oldest first.

use app::Lang;
use app::story::{Entry, EntryKind, Speaker};
use ratatui::text::{Line, Span};

use super::look::{self, ACCENT, PLAIN, QUIET, STRONG};
use super::sheet::Sheet;
use super::text::dotted;

pub fn add_story(sheet: &mut Sheet, entries: &[Entry], lang: Lang) {
    sheet.heading(lang.pick("Story", "대화 흐름"));
    if entries.is_empty() {
        let remark = lang.pick(
            "None is kept. relay scan reads it from the transcript, if that is still there.",
            "저장된 내용이 없습니다. 대화 기록이 남아 있다면 relay scan으로 읽어 올 수 있습니다.",
        );
        sheet.text("  ", remark, QUIET);
    }
    for (index, entry) in entries.iter().enumerate() {
        let speaker = entry.kind.speaker();
        if index > 0 && speaker == Speaker::User {
            sheet.lines.push(Line::default());
        }
        if entry.follows_gap {
            let gap = lang.pick(
                "[…] Entries were dropped here. relay recall searches them.",
                "[…] 여기서 일부 항목이 빠졌습니다. relay recall로 찾을 수 있습니다.",
            );
            sheet.text("  ", gap, QUIET);
        }
        let style = match speaker {
            Speaker::User => ACCENT,
            Speaker::Agent => STRONG,
        };
        let about = [
            Span::styled(speaker.label(lang), style),
            Span::raw(entry.kind.label(lang)),
            Span::styled(look::time(&entry.at), QUIET),
            Span::styled(super::text::one_line(&entry.id), QUIET),
        ];
        sheet.parts("  ", dotted(about));
        let is_aside = entry.kind == EntryKind::Narration;
        sheet.text("    ", &entry.text, if is_aside { QUIET } else { PLAIN });
    }
}
