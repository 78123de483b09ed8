//! Shortens text and marks the cut.

use app::clues::CUT_MARK;

/// The first `max_chars` characters, then the mark if there were more.
pub fn head(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some(_)
            if text
                .strip_suffix(CUT_MARK)
                .is_some_and(|kept| kept.chars().count() <= max_chars) =>
        {
            text.to_owned()
        }
        Some((end, _)) => format!("{}{CUT_MARK}", &text[..end]),
        None => text.to_owned(),
    }
}

/// The mark if there were more, then the last `max_chars` characters.
pub fn tail(text: &str, max_chars: usize) -> String {
    let body = text.strip_prefix(CUT_MARK).unwrap_or(text);
    match body.char_indices().rev().nth(max_chars) {
        Some((start, last_dropped)) => {
            format!("{CUT_MARK}{}", &body[start + last_dropped.len_utf8()..])
        }
        None => text.to_owned(),
    }
}

/// The first and the last characters, with the mark between them if there were more.
pub fn ends(text: &str, first_chars: usize, last_chars: usize) -> String {
    let room = first_chars + CUT_MARK.chars().count() + last_chars;
    if text.len() <= room || text.chars().nth(room).is_none() {
        return text.to_owned();
    }
    let start: String = text.chars().take(first_chars).collect();
    start + &tail(text, last_chars)
}

/// At most `max_bytes`, the mark included.
pub fn head_bytes(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    let end = text.floor_char_boundary(max_bytes.saturating_sub(CUT_MARK.len()));
    format!("{}{CUT_MARK}", text[..end].trim_end())
}

/// The words of a text on one line of at most `max_chars`, for a title or a row of a list.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let words = text.split(|character: char| character.is_whitespace() || character.is_control());
    let mut line = String::new();
    let mut length = 0;
    for word in words.filter(|word| !word.is_empty()) {
        for character in (length > 0).then_some(' ').into_iter().chain(word.chars()) {
            if length == max_chars {
                line.pop();
                return line + "…";
            }
            line.push(character);
            length += 1;
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_are_marked_once() {
        assert_eq!(head("로그인 수정", 3), "로그인…[cut]");
        assert_eq!(head(&head("로그인 수정", 3), 3), "로그인…[cut]");
        assert_eq!(tail("로그인 수정", 2), "…[cut]수정");
        assert_eq!(tail(&tail("로그인 수정", 2), 2), "…[cut]수정");
        assert_eq!(head("abc", 3), "abc");
        assert_eq!(head_bytes("로그인 수정 작업", 15), "로그…[cut]");
        assert_eq!(one_line(" a\n\tb  cdef", 6), "a b c…");
        assert_eq!(one_line("a\nb", 3), "a b");
    }
}
