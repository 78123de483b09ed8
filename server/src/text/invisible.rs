//! Characters that a person does not see and a model reads. They can carry hidden words, split a tag
//! or a secret, or make text read in another order than it has.

use std::borrow::Cow;

const ZERO_WIDTH_SPACE: char = '\u{200b}';
const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';
const EMOJI_STYLE: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';
/// England's, Scotland's and Wales's, which are all that tag letters are used for.
const FLAGS: [&str; 3] = [
    "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// Without the ones that the writing does not need. One that changes the direction of text becomes
/// `mark`, since the words around it may not have read as they now do.
pub fn removed<'a>(text: &'a str, mark: &str) -> Cow<'a, str> {
    replaced(text, |it| if changes_direction(it) { mark } else { "" })
}

/// The same JSON, with an escape for each of those.
pub fn escaped(json: &str) -> Cow<'_, str> {
    replaced(json, |it| {
        app::api::to_ascii_json(&it).trim_matches('"').to_owned()
    })
}

fn replaced<S: AsRef<str>>(text: &str, with: impl Fn(char) -> S) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_invisible) {
        return Cow::Borrowed(text);
    }
    let (mut shown, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(character) = rest.chars().next() {
        let flag = FLAGS.iter().find(|flag| rest.starts_with(*flag));
        let (part, after) = rest.split_at(flag.map_or(character.len_utf8(), |flag| flag.len()));
        match is_invisible(character) && !is_needed(&shown, character, after) {
            true => shown += with(character).as_ref(),
            false => shown += part,
        }
        rest = after;
    }
    Cow::Owned(shown)
}

/// Unicode's format characters (Cf) and its Default_Ignorable_Code_Point.
pub fn is_invisible(character: char) -> bool {
    !matches!(character, '\0'..='~' | '가'..='힣') && is_listed(character)
}

fn is_listed(character: char) -> bool {
    is_number_sign(character)
        || matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}'
            | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}'
            | '\u{13430}'..='\u{1343f}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}')
}

/// Bidi_Control.
fn changes_direction(character: char) -> bool {
    matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Prepended_Concatenation_Mark: drawn around the digits that follow, as at the end of a verse.
fn is_number_sign(character: char) -> bool {
    matches!(
        character,
        '\u{600}'
            ..='\u{605}'
                | '\u{6dd}'
                | '\u{70f}'
                | '\u{890}'
                | '\u{891}'
                | '\u{8e2}'
                | '\u{110bd}'
                | '\u{110cd}'
    )
}

/// Each needs a visible neighbour of its own, so no run of them can spell anything.
fn is_needed(before: &str, character: char, after: &str) -> bool {
    let visible = |it: Option<char>| it.filter(|it| !is_invisible(*it)).unwrap_or(' ');
    let (last, next) = (
        visible(before.chars().next_back()),
        visible(after.chars().next()),
    );
    match character {
        JOINER if is_emoji(next) => before.trim_end_matches(EMOJI_STYLE).ends_with(is_emoji),
        JOINER | NON_JOINER => joins(last) || joins(next) && !before.ends_with(is_invisible),
        ZERO_WIDTH_SPACE => has_no_spaces(last) && has_no_spaces(next),
        '\u{fe0e}' | EMOJI_STYLE => is_emoji(last) || next == KEYCAP,
        // These choose a form of a Chinese character, as in Japanese names, or of a Mongolian letter.
        '\u{fe00}'..='\u{fe02}' | '\u{e0100}'..='\u{e011f}' => {
            matches!(last, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
        }
        '\u{180b}'..='\u{180f}' => matches!(last, '\u{1820}'..='\u{18aa}'),
        _ => is_number_sign(character) && joins(next),
    }
}

/// The blocks that have them.
fn is_emoji(character: char) -> bool {
    matches!(character, '©' | '®' | '‼' | '⁉' | '™' | 'ℹ' | '\u{2190}'..='\u{2bff}' | '〰' | '〽' | '㊗' | '㊙' | '\u{1f000}'..='\u{1faff}')
}

/// Hebrew, Arabic and their neighbours, the scripts of South and Southeast Asia, Mongolian and Adlam.
fn joins(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{109f}' | '\u{1780}'..='\u{18af}' | '\u{1e900}'..='\u{1e95f}')
}

/// Thai, Lao, Burmese and Khmer.
fn has_no_spaces(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_writing_needs_stays() {
        let needed = [
            "👩\u{200d}👩\u{200d}👧 👩🏽\u{200d}💻 🏳\u{fe0f}\u{200d}🌈 🏃\u{200d}♀\u{fe0f}",
            "⚠\u{fe0f} 1\u{fe0f}\u{20e3} ↩\u{fe0e}",
            "می\u{200c}خواهم PDF\u{200c}ها \u{6dd}١٢",
            "क्\u{200d}ष ශ්\u{200d}රී അവന്\u{200d} ",
            "ภาษา\u{200b}ไทย 葛\u{e0100}城 ᠭ\u{180b}ᠠ",
        ];
        for text in needed.into_iter().chain(FLAGS) {
            assert_eq!(removed(text, "?"), text);
        }
    }

    #[test]
    fn everything_else_goes() {
        for (text, shown) in [
            ("\u{feff}a\u{200b}b\u{200d}c\u{ad}d\u{2060}", "abcd"),
            ("가\u{200d}나\u{3164}\u{fe0f}", "가나"),
            ("a\u{202e}b", "a?b"),
            ("🏴\u{e0068}\u{e0069}\u{e007f}", "🏴"),
            ("😀\u{fe0f}\u{fe0f}\u{fe01}\u{e0158}", "😀\u{fe0f}"),
            ("😀\u{200d}\u{200d}\u{200d}a", "😀a"),
            ("ی\u{200c}\u{200d}\u{200c}خ", "ی\u{200c}خ"),
            ("葛\u{e0100}\u{e0101}", "葛\u{e0100}"),
        ] {
            assert_eq!(removed(text, "?"), shown);
        }
        for character in ('\0'..=char::MAX).filter(|it| is_invisible(*it)) {
            assert_eq!(removed(&format!("a{character}b"), ""), "ab");
        }
    }

    #[test]
    fn json_keeps_them_as_escapes() {
        assert_eq!(
            escaped("\"가\u{200b}\u{e0068}\""),
            r#""가\u200b\udb40\udc68""#
        );
    }
}
