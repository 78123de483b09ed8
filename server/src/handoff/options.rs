//! Replies such as "let's do 2" and "B로 하자", which pick one of the options that the agent listed.

use super::passage::Sentence;

/// A longer request is no mere pick.
const MAX_PICKING_CHARS: usize = 200;
/// How many sentences after an option's first still explain it.
const EXPLAINING: usize = 2;
const PICKED_WORTH: f32 = 1.5;

/// The digits and letters that stand alone in a request, in lower case.
pub(super) fn picked_in(request: &str) -> Vec<char> {
    if request.chars().count() > MAX_PICKING_CHARS {
        return Vec::new();
    }
    // A Korean particle follows a label with no space, so it ends a word too.
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "'’/_-#".contains(letter);
    let words = request.split(|letter: char| !is_in_word(letter));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let label = |(place, word): (usize, &&str)| {
        let is_named = place > 0 && words[place - 1].eq_ignore_ascii_case("option");
        match word.as_bytes() {
            // Otherwise it is the article.
            b"a" if !is_named && place + 1 < words.len() => None,
            b"A" if place == 0 && words.len() > 2 => None,
            [label @ (b'1'..=b'9' | b'a'..=b'e' | b'A'..=b'E')] => {
                Some(label.to_ascii_lowercase().into())
            }
            _ => None,
        }
    };
    words.iter().enumerate().filter_map(label).collect()
}

/// Makes the picked options the best part of an answer, wherever in it they stand.
pub(super) fn favour(sentences: &mut [Sentence], picked: &[char]) {
    let opens = |sentence: &Sentence| label_of(&sentence.text).filter(|_| sentence.starts_line);
    for label in picked {
        // Of several lists, the last is the one that was put to the user.
        let Some(start) = sentences
            .iter()
            .rposition(|sentence| opens(sentence) == Some(*label))
        else {
            continue;
        };
        let shown = sentences[start..]
            .iter_mut()
            .filter(|sentence| sentence.worth > 0.0);
        for (place, sentence) in shown.enumerate().take(1 + EXPLAINING) {
            if place > 0 && opens(sentence).is_some() {
                break;
            }
            sentence.worth = sentence.worth.max(PICKED_WORTH / (1 + place) as f32);
        }
    }
}

/// The `b` of "## Option (b) — …", "**B.** …" or "방법 B: …".
fn label_of(line: &str) -> Option<char> {
    const MARKUP: [char; 5] = ['#', '*', '-', '(', ' '];
    let line = line.trim_start_matches(MARKUP);
    let named = ["Option ", "option ", "Approach ", "옵션 ", "방법 ", "방안 "]
        .iter()
        .find_map(|name| line.strip_prefix(name));
    let mut letters = named.unwrap_or(line).trim_start_matches(MARKUP).chars();
    let label = letters.next().filter(char::is_ascii_alphanumeric)?;
    let stands_alone = match letters.next() {
        Some('.' | ')' | ':' | '안' | '번') => {
            !letters.next().is_some_and(|next| next.is_ascii_digit())
        }
        None | Some(' ' | '*') => named.is_some(),
        _ => false,
    };
    stands_alone.then(|| label.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_told_from_a_word() {
        for (request, picked) in [
            ("let's do b then", "b"),
            ("2번으로 해줘", "2"),
            ("B로 하자", "b"),
            ("fix 1 and 3", "13"),
            ("option a please", "a"),
            ("add a test", ""),
            ("I'd wait for #4", ""),
        ] {
            assert_eq!(String::from_iter(picked_in(request)), picked, "{request}");
        }
        for (line, label) in [
            ("## Option (b) — split it", Some('b')),
            ("**2. Retry** later", Some('2')),
            ("방법 B: 큐를 쓴다", Some('b')),
            ("A cache would do", None),
            ("1.5 s is too long", None),
        ] {
            assert_eq!(label_of(line), label, "{line}");
        }
    }
}
