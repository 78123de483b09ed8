//! Stored text on its way to the page.

use std::ops::Range;

use crate::session::folder_name;

/// How many characters of a search's line stay ahead of the hit.
const LEAD: usize = 20;

/// Without the characters that would turn the text around, so that it reads as it is stored.
pub fn plain(text: &str) -> String {
    let turns = |character: char| matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(turns, " ")
}

/// Where the words of a search lie in a text, whatever their case. In order, and never overlapping.
pub fn hits(text: &str, words: &str) -> Vec<Range<usize>> {
    let length_at = |start: usize, word: &str| {
        let mut rest = text[start..].chars();
        word.chars().try_fold(0, |length, wanted| {
            let found = rest.next()?;
            let is_same = found == wanted || found.to_lowercase().eq(wanted.to_lowercase());
            is_same.then_some(length + found.len_utf8())
        })
    };
    let mut hits: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.char_indices() {
        let lengths = words
            .split_whitespace()
            .filter_map(|word| length_at(start, word));
        match (lengths.max(), hits.last_mut()) {
            (Some(length), Some(last)) if start <= last.end => {
                last.end = last.end.max(start + length)
            }
            (Some(length), _) => hits.push(start..start + length),
            (None, _) => {}
        }
    }
    hits
}

/// The line from just ahead of its first hit, so that a narrow row does not cut the hit off.
pub fn near_first_hit(line: &str, words: &str) -> String {
    let ahead = &line[..hits(line, words).first().map_or(0, |hit| hit.start)];
    match ahead.char_indices().rev().nth(LEAD) {
        Some((cut, _)) => {
            let word_start = ahead[cut..].find(' ').map_or(cut, |space| cut + space + 1);
            format!("…{}", &line[word_start..])
        }
        None => line.to_owned(),
    }
}

/// Each path with its name, and after a namesake's as many folders above as tell it from the others.
pub fn project_labels(paths: Vec<&str>) -> Vec<(String, String)> {
    let label = |path: &str| {
        let shared = |other: &&str| {
            let pairs = path.rsplit('/').zip(other.rsplit('/'));
            pairs.take_while(|(own, theirs)| own == theirs).count()
        };
        let depth = paths
            .iter()
            .filter(|other| **other != path)
            .map(shared)
            .max();
        let mut above: Vec<&str> = path.rsplit('/').skip(1).take(depth.unwrap_or(0)).collect();
        above.reverse();
        match above.is_empty() {
            true => folder_name(path).to_owned(),
            false => format!("{} · {}/", folder_name(path), above.join("/")),
        }
    };
    paths
        .iter()
        .map(|path| ((*path).to_owned(), label(path)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hits_ignore_case_and_join_where_they_touch() {
        let text = "Éclair 로그인 LOGIN log";
        let found = hits(text, "éc 그인 log gin")
            .into_iter()
            .map(|hit| &text[hit]);
        assert_eq!(Vec::from_iter(found), ["Éc", "그인", "LOGIN", "log"]);
        assert!(hits(text, "  ").is_empty());
    }

    #[test]
    fn a_line_starts_near_its_hit() {
        assert_eq!(near_first_hit("fix the cart", "cart"), "fix the cart");
        assert_eq!(
            near_first_hit("after a long time of looking we found the cart", "cart"),
            "…we found the cart"
        );
        assert_eq!(
            near_first_hit(&format!("{}끝", "가".repeat(90)), "끝"),
            format!("…{}끝", "가".repeat(21))
        );
    }

    #[test]
    fn namesakes_get_as_many_folders_as_tell_them_apart() {
        let labels = project_labels(vec![
            "/a/apps/web",
            "/b/apps/web",
            "/c/site/web",
            "/web",
            "/a/api",
        ]);
        assert_eq!(
            Vec::from_iter(labels.into_iter().map(|(_, label)| label)),
            [
                "web · a/apps/",
                "web · b/apps/",
                "web · site/",
                "web · /",
                "api"
            ]
        );
    }
}
