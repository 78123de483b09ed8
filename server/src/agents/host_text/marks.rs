//! A request's text says where the user gave an image or pasted something, in one way for all agents.

use std::ops::Range;

use crate::text::json::Json;

const IMAGE: &str = "[image]";
const MAX_PLACEHOLDER: usize = 120;
const IMAGE_ENDINGS: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];

/// What an agent shows in its input box in place of an image or a long paste.
enum Placeholder {
    Image,
    /// With its length, if that is given in characters.
    Paste(Option<usize>),
}

/// Such as `[Image #1]`, `[Pasted Content 1200 chars] #2` and `[paste #1 +40 lines]`.
fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, Placeholder)> {
    text.match_indices('[').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let (inside, after) =
            rest.split_at(rest[..rest.floor_char_boundary(MAX_PLACEHOLDER)].find([']', '['])?);
        // A Markdown link.
        let after = after.strip_prefix(']').filter(|it| !it.starts_with('('))?;
        let mut end = text.len() - after.len();
        let inside = inside.to_lowercase();
        let words = Vec::from_iter(inside.split([' ', ':', '#', '+', '~', '-']));
        let words = Vec::from_iter(words.into_iter().filter(|word| !word.is_empty()));
        let is_number = |word: &str| word.parse::<usize>().is_ok();
        let is_size = |word: &&str| {
            is_number(word) || ["text", "content", "line", "lines", "chars"].contains(word)
        };
        let kind = match words[..] {
            ["image", number] if is_number(number) => Placeholder::Image,
            ["📷", _, ..] => Placeholder::Image,
            ["paste" | "pasted", ref size @ ..]
                if size.iter().all(is_size) && size.iter().any(|word| is_number(word)) =>
            {
                if let Some(number) = after.strip_prefix(" #").filter(|_| size[0] == "content") {
                    let digits = number.bytes().take_while(u8::is_ascii_digit).count();
                    end += if digits > 0 { digits + 2 } else { 0 };
                }
                let length = size.windows(2).find(|pair| pair[1] == "chars");
                Placeholder::Paste(length.and_then(|pair| pair[0].parse().ok()))
            }
            _ => return None,
        };
        Some((start..end, kind))
    })
}

/// Images get their mark. A paste whose text is not there leaves an empty one, unless it is all.
pub(super) fn in_place_of_placeholders(text: &str) -> String {
    let (mut marked, mut from, mut has_more) = (String::new(), 0, false);
    for (range, kind) in placeholders(text) {
        let typed = &text[from..range.start];
        marked.push_str(typed);
        has_more |= !typed.trim().is_empty() || matches!(kind, Placeholder::Image);
        match kind {
            Placeholder::Image => marked.push_str(IMAGE),
            Placeholder::Paste(_) => push_paste(&mut marked, ""),
        }
        from = range.end;
    }
    match has_more || !text[from..].trim().is_empty() {
        true => marked + &text[from..],
        false => String::new(),
    }
}

pub(super) fn push_paste(text: &mut String, pasted: &str) {
    text.truncate(text.trim_end_matches(' ').len());
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.push_str("<pasted>\n");
    // A paste cannot close itself, and so pass for typed words.
    let pasted = pasted.replace("</pasted>", "</ pasted>");
    let pasted = pasted.trim_start_matches(['\r', '\n']).trim_end();
    text.extend([pasted, if pasted.is_empty() { "" } else { "\n" }]);
    text.push_str("</pasted>\n");
}

/// The prompt as it was `shown`, with each paste's text from the `whole` that the model got.
pub fn with_pastes(shown: &str, whole: &str) -> String {
    let pastes = Vec::from_iter(placeholders(shown).filter_map(|(range, kind)| match kind {
        Placeholder::Paste(length) => Some((range, length)),
        Placeholder::Image => None,
    }));
    if pastes.is_empty() || whole.contains(&shown[pastes[0].0.clone()]) || whole.is_empty() {
        return shown.to_owned();
    }
    let restore = || {
        let (mut text, mut from, mut rest) = (String::new(), 0, whole);
        for (index, (range, length)) in pastes.iter().enumerate() {
            let typed = &shown[from..range.start];
            (rest, from) = (rest.split_once(typed)?.1, range.end);
            let end = match (length, &shown[from..]) {
                (Some(length), _) => rest.char_indices().nth(*length).map(|(end, _)| end),
                _ if index + 1 < pastes.len() => return None,
                (_, after) => rest.rfind(after.trim_end()),
            };
            let pasted;
            (pasted, rest) = rest.split_at(end.unwrap_or(rest.len()));
            text.push_str(typed);
            push_paste(&mut text, pasted);
        }
        Some(text + shown[from..].trim_start())
    };
    restore().unwrap_or_else(|| whole.to_owned())
}

/// For a block of a message, or an attachment.
pub fn is_image(block: Json<'_>) -> bool {
    let [kind, media @ .., path, file_path] = block.pick([
        "type",
        "mime",
        "mimeType",
        "mediaType",
        "inlineData.mimeType",
        "fileData.mimeType",
        "path",
        "file_path",
    ]);
    let is_picture = |path: &Json<'_>| {
        let ending = path.word().rsplit('.').next().unwrap_or_default();
        IMAGE_ENDINGS.contains(&&*ending.to_lowercase())
    };
    kind.word().to_lowercase().contains("image")
        || media.iter().any(|kind| kind.word().starts_with("image/"))
        || [path, file_path].iter().any(is_picture)
}

pub fn images_in(blocks: Json<'_>) -> usize {
    blocks.items().filter(|block| is_image(*block)).count()
}

/// Adds a mark for each of `count` images that the text does not yet speak of.
pub fn with_images(text: &str, count: usize) -> String {
    let named = placeholders(text).filter(|(_, kind)| matches!(kind, Placeholder::Image));
    let missing = count.saturating_sub(named.count() + text.matches(IMAGE).count());
    text.to_owned() + &format!("\n{IMAGE}").repeat(missing)
}

/// The user's message, given as a string or as blocks. `typed` takes the agent's own text off it.
pub fn message_text(content: Json<'_>, typed: impl Fn(&str) -> &str) -> String {
    let (text, count) = (content.content(), images_in(content));
    let words = typed(&text);
    if count == 0 || words.len() != text.len() || with_images(words, 1) == words {
        return with_images(words, count);
    }
    let part = |block: Json<'_>| match is_image(block) {
        true => Some(IMAGE.to_owned()),
        false => block.get("text").text(),
    };
    Vec::from_iter(content.items().filter_map(part)).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paste_gets_its_text_back() {
        for (shown, whole, text) in [
            ("Fix it", "Fix it, with a file", "Fix it"),
            (
                "[Pasted Content 3 chars]",
                "가나다",
                "<pasted>\n가나다\n</pasted>\n",
            ),
            (
                "Diff [Pasted Content 3 chars] [Pasted Content 3 chars] #2 now",
                "Diff a b c d now",
                "Diff\n<pasted>\na b\n</pasted>\n<pasted>\nc d\n</pasted>\nnow",
            ),
            (
                "[Pasted Text: 2 lines] why?",
                "a why?\nb why?",
                "<pasted>\na why?\nb\n</pasted>\nwhy?",
            ),
            ("See [paste #1 +9 lines]", "Another text", "Another text"),
        ] {
            assert_eq!(with_pastes(shown, whole), text);
        }
    }

    #[test]
    fn an_image_is_marked_once_and_in_its_place() {
        for (content, text) in [
            (
                r#"[{"text":"a"},{"type":"image"},{"text":"b"}]"#,
                "a\n[image]\nb",
            ),
            (r#"[{"inlineData":{"mimeType":"image/png"}}]"#, "[image]"),
            (
                r#"[{"type":"local_image"},{"text":"Is [Image #1] red?"}]"#,
                "Is [image] red?",
            ),
            (
                r#""Keep [image 1](a.png) and [paste it]""#,
                "Keep [image 1](a.png) and [paste it]",
            ),
        ] {
            let message = message_text(Json(content), |text| text);
            assert_eq!(in_place_of_placeholders(&message), text);
        }
    }
}
