//! Cuts text into sentences, in English, Korean, Japanese and Chinese.

/// A longer sentence is cut at a clause or a word.
const MAX_CHARS: usize = 320;
const ABBREVIATIONS: [&str; 6] = ["e.g", "i.e", "vs", "etc", "cf", "approx"];

/// Slices of the text, without the space around them. None spans lines.
pub fn of(text: &str) -> impl Iterator<Item = &str> {
    let sentences = text.lines().flat_map(in_line).map(str::trim);
    sentences.filter(|sentence| !sentence.is_empty())
}

/// Slices that add up to the line.
pub fn in_line(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (sentence, rest) = line.split_at(end_of_first(line));
        line = rest;
        (!sentence.is_empty()).then_some(sentence)
    })
}

fn end_of_first(line: &str) -> usize {
    let mut previous = ' ';
    for (count, (at, letter)) in line.char_indices().enumerate() {
        let (before, after) = line.split_at(at);
        if count == MAX_CHARS {
            let marks = ["; ", ": ", ", ", "、", "，", " "].into_iter();
            let mut ends = marks.filter_map(|mark| Some(before.rfind(mark)? + mark.len()));
            return ends.find(|end| *end > at / 2).unwrap_or(at);
        }
        let is_end = match letter {
            ' ' => !previous.is_ascii_alphanumeric() && has_stop(before),
            '」' | '）' | '”' => false,
            _ => matches!(previous, '。' | '！' | '？'),
        };
        previous = letter;
        // The user's answer stays with its question.
        if is_end && !after.trim_start().starts_with('→') {
            return at;
        }
    }
    line.len()
}

fn has_stop(text: &str) -> bool {
    let text = text.trim_end_matches(['*', '`', ')', '"', '”']);
    let Some(words) = text.strip_suffix(['.', '?', '!', '。', '！', '？']) else {
        return false;
    };
    let last = words.rsplit([' ', '(']).next().unwrap_or_default();
    // "1." and "**B.**" begin an item.
    let is_label = words.trim_matches(['#', '*', '-', ' ']).len() < 3;
    !is_label && !ABBREVIATIONS.contains(&last)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_language_ends_at_its_own_stops() {
        for (text, expected) in [
            (
                "Use tabs. Fix a.js, e.g. its top.",
                "Use tabs.|Fix a.js, e.g. its top.",
            ),
            ("1. Stop.. now\n\n**B.** Go", "1. Stop..|now|**B.** Go"),
            ("탭을 써줘. 왜? 그냥", "탭을 써줘.|왜?|그냥"),
            ("タブを使って。直して！はい", "タブを使って。|直して！|はい"),
            ("不要改数据库。可以吗？", "不要改数据库。|可以吗？"),
            ("Which one? → SQLite", "Which one? → SQLite"),
        ] {
            assert_eq!(Vec::from_iter(super::of(text)).join("|"), expected);
        }
    }
}
