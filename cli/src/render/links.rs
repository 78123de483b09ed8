//! Linked sessions as a tree, from the one that began the work down to those that took it up.

use app::api::{Chain, Detail};
use app::session::Brief;
use app::{Lang, t};
use ratatui::text::{Line, Span};

use super::look::{self, ACCENT, PLAIN, QUIET, STRONG};
use super::sheet::Sheet;
use super::text::{clip, dotted, line_width, one_line, width};

struct Member<'a> {
    brief: &'a Brief,
    depth: u32,
    current: bool,
}

pub fn add_chain(sheet: &mut Sheet, chain: &Chain, indent: &str, lang: Lang) {
    let members = chain.items.iter().map(|item| Member {
        brief: &item.brief,
        depth: item.depth,
        current: item.current,
    });
    add_tree(sheet, &members.collect::<Vec<_>>(), indent, lang);
    if chain.truncated {
        let count = chain.items.len();
        let remark = t!(
            lang,
            "Only {count} are shown. Run relay chain on the first or last to see further.",
            "{count}개만 표시했습니다. 더 보려면 맨 앞이나 맨 뒤 세션으로 relay chain을 실행하세요."
        );
        sheet.text(indent, &remark, QUIET);
    }
}

/// The parent, the session and its children.
pub fn add_family(sheet: &mut Sheet, detail: &Detail, own: &Brief, lang: Lang) {
    let depth = u32::from(detail.parent_session.is_some());
    let parent = detail.parent_session.iter().map(|brief| (brief, 0));
    let children = detail.children.iter().rev().map(|brief| (brief, depth + 1));
    let members = parent.chain([(own, depth)]).chain(children);
    let members = members.map(|(brief, depth)| Member {
        brief,
        depth,
        current: brief.id == own.id,
    });
    add_tree(sheet, &members.collect::<Vec<_>>(), "  ", lang);
    let more = (detail.children_page.total).saturating_sub(detail.children.len() as u64);
    if more > 0 {
        let remark = t!(
            lang,
            "{more} more continue it; see relay chain",
            "이어받은 세션이 {more}개 더 있습니다. relay chain으로 확인하세요"
        );
        sheet.text("  ", &remark, QUIET);
    }
}

fn add_tree(sheet: &mut Sheet, members: &[Member<'_>], indent: &str, lang: Lang) {
    // For each level down to the member, whether a later sibling is still to come.
    let mut open: Vec<bool> = Vec::new();
    // A long chain stops moving right, so that it leaves room for the names.
    let most_levels = (sheet.cells / 12).clamp(1, 12);
    for (index, member) in members.iter().enumerate() {
        let later = &members[index + 1..];
        let next_as_high = later.iter().find(|other| other.depth <= member.depth);
        let has_sibling = next_as_high.is_some_and(|other| other.depth == member.depth);
        let has_child = later.first().is_some_and(|next| next.depth > member.depth);
        open.truncate(member.depth.saturating_sub(1) as usize);
        open.extend((member.depth > 0).then_some(has_sibling));
        let rail = |is_open: &bool| if *is_open { "│ " } else { "  " };
        let mut rails: Vec<&str> = open
            .iter()
            .rev()
            .take(most_levels)
            .rev()
            .map(rail)
            .collect();
        let below = format!("{indent}{}{}", rails.concat(), rail(&has_child));
        if let Some(last) = rails.last_mut() {
            *last = if has_sibling { "├─" } else { "└─" };
        }
        let branch = format!("{indent}{}", rails.concat());
        add_member(sheet, member, branch, &below, lang);
    }
}

fn add_member(sheet: &mut Sheet, member: &Member<'_>, branch: String, below: &str, lang: Lang) {
    let Member { brief, current, .. } = member;
    let here = match current {
        true => lang.pick("  ← this one", "  ← 현재"),
        false => "",
    };
    let mut line = Line::from(vec![
        Span::styled(branch, QUIET),
        look::mark(brief.state),
        " ".into(),
    ]);
    let name = Span::styled(
        one_line(&brief.display_name),
        if *current { STRONG } else { PLAIN },
    );
    let room = sheet.cells.saturating_sub(line_width(&line) + width(here));
    line.extend(clip(name, room));
    line.push_span(Span::styled(here, ACCENT));
    sheet.lines.push(clip(line, sheet.cells));
    let status = brief.status.map(|status| Span::raw(status.label(lang)));
    let facts = [
        look::agent(&brief.provider, &brief.agent),
        Span::styled(one_line(&brief.provider_session_id), QUIET),
        Span::raw(brief.state.label(lang)),
    ];
    let first = sheet.lines.len();
    sheet.parts(below, dotted(facts.into_iter().chain(status)));
    if brief.summary != app::session::AUTOMATIC_SUMMARY {
        let note = Line::from(vec![
            below.to_owned().into(),
            one_line(&brief.summary).into(),
        ]);
        sheet.lines.push(clip(note, sheet.cells.min(160)));
    }
    for rails in sheet.lines[first..]
        .iter_mut()
        .filter_map(|line| line.spans.first_mut())
    {
        rails.style = QUIET;
    }
}
