//! The words to look for, and how well a text has them.

use app::{Error, Result, text};
use memchr::memmem::Finder;

use crate::store;

pub const MAX_TERMS: usize = 32;
const MAX_QUERY_BYTES: usize = 4000;
/// These are left out of a question such as "why did we drop the cache?".
const STOP_WORDS: &str = "a an the of to in on at by for from with about and or is are was were \
    be been do does did what which who why how when where we i you it its this that there our my \
    have has had say said user 왜 뭐 뭘 무엇 무슨 어떤 어떻게 언제 어디 그 이 저 것 거 대해 대한 \
    대해서 관련 우리 내가 및";
/// Longest first.
const ENGLISH_ENDINGS: [&str; 12] = [
    "ations", "ation", "ions", "ing", "ion", "ies", "ied", "ed", "es", "s", "e", "y",
];
/// Particles, longest first.
const KOREAN_ENDINGS: [&str; 24] = [
    "에서는",
    "으로는",
    "이라고",
    "에서",
    "으로",
    "에게",
    "에는",
    "부터",
    "까지",
    "처럼",
    "보다",
    "라고",
    "이랑",
    "은",
    "는",
    "이",
    "가",
    "을",
    "를",
    "에",
    "의",
    "로",
    "와",
    "과",
];
/// The syllables that turn a noun into a verb: 수정 and 했다.
const KOREAN_VERB_STARTS: [char; 10] = ['하', '한', '할', '했', '해', '합', '되', '된', '됐', '돼'];

/// How a term occurs, from worst to best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    #[default]
    Absent,
    InsideAWord,
    StartsAWord,
    Exact,
}

struct Term {
    word: String,
    /// What the word's other forms have in common, in each of its spellings.
    stems: Vec<Finder<'static>>,
}

pub struct Query {
    terms: Vec<Term>,
    /// All the words as they were given, where there are several.
    phrase: Option<Finder<'static>>,
}

/// What a text has of a query.
#[derive(Clone, Debug, Default)]
pub struct Hits {
    /// One for each term.
    pub fits: [Fit; MAX_TERMS],
    pub has_phrase: bool,
}

impl Hits {
    /// One bit for each term that is there.
    pub fn terms(&self) -> u32 {
        let bit = |(index, fit): (usize, &Fit)| u32::from(*fit != Fit::Absent) << index;
        self.fits.iter().enumerate().map(bit).sum()
    }

    pub fn add(&mut self, other: &Self) {
        for (fit, other) in self.fits.iter_mut().zip(other.fits) {
            *fit = other.max(*fit);
        }
        self.has_phrase |= other.has_phrase;
    }
}

impl Query {
    pub fn new(words: &str) -> Result<Self> {
        if words.len() > MAX_QUERY_BYTES {
            return Err(Error::invalid(text!(
                "The words to look for are longer than {MAX_QUERY_BYTES} bytes",
                "찾을 단어가 {MAX_QUERY_BYTES}바이트를 넘습니다"
            )));
        }
        let folded = fold(words);
        let given = Vec::from_iter(folded.split_whitespace().map(unquoted));
        let is_stop_word = |word: &&str| STOP_WORDS.split(' ').any(|stop| stop == *word);
        let has_content = !given.iter().all(is_stop_word);
        let mut terms: Vec<Term> = Vec::new();
        for word in given
            .iter()
            .filter(|word| !(has_content && is_stop_word(word)))
        {
            if terms.iter().all(|term| term.word != *word) {
                terms.push(Term::new(word));
            }
        }
        if terms.is_empty() || terms.len() > MAX_TERMS {
            return Err(Error::invalid(text!(
                "Give 1 to {MAX_TERMS} words to look for",
                "찾을 단어를 1~{MAX_TERMS}개 지정하세요"
            )));
        }
        let phrase = (given.len() > 1).then(|| Finder::new(&given.join(" ")).into_owned());
        Ok(Self { terms, phrase })
    }

    /// None where the text has no term.
    pub(super) fn hits(&self, text: &str) -> Option<Hits> {
        let text = fold(text);
        let mut hits = Hits::default();
        for (fit, term) in hits.fits.iter_mut().zip(&self.terms) {
            *fit = term.fit(&text);
        }
        (hits.terms() != 0).then(|| {
            let mut phrase = self.phrase.iter();
            hits.has_phrase = phrase.any(|phrase| phrase.find(text.as_bytes()).is_some());
            hits
        })
    }
}

impl Term {
    fn new(word: &str) -> Self {
        let mut stems = vec![stem(word).to_owned()];
        // `rate-limit` is also written `rate_limit`, `rate limit` and `rateLimit`.
        if word.contains(['-', '_']) && word.starts_with(char::is_alphabetic) {
            let spellings = ["-", "_", " ", ""].map(|joint| word.replace(['-', '_'], joint));
            stems = spellings.into();
        }
        Self {
            word: word.to_owned(),
            stems: stems
                .iter()
                .map(|stem| Finder::new(stem).into_owned())
                .collect(),
        }
    }

    fn fit(&self, text: &str) -> Fit {
        let mut best = Fit::Absent;
        for stem in &self.stems {
            for start in stem.find_iter(text.as_bytes()) {
                best = best.max(self.fit_at(text, start, stem.needle().len()));
                if best == Fit::Exact {
                    return best;
                }
            }
        }
        best
    }

    fn fit_at(&self, text: &str, start: usize, stem_bytes: usize) -> Fit {
        // Korean particles follow an English word with no space, so only ASCII goes on with one.
        let is_letter = |character: char| character.is_ascii_alphanumeric();
        let (before, rest) = text.split_at(start);
        let starts_a_word = match self.word.is_ascii() {
            true => !before.ends_with(is_letter) || !self.word.starts_with(is_letter),
            false => !before.ends_with(char::is_alphanumeric),
        };
        let after_word = rest.strip_prefix(&self.word);
        let is_exact = after_word.is_some_and(|after| !after.starts_with(is_letter));
        // Else `ci` would be found in "city", and `add` in "padding".
        let is_too_short = self.word.is_ascii() && self.word.len() < 3;
        let may_be_inside = after_word.is_some() && (self.word.len() > 3 || !self.word.is_ascii());
        let ending = rest[stem_bytes..].chars().take_while(|it| is_letter(*it));
        let is_another_form = after_word.is_some() || ending.count() <= "ations".len();
        match (starts_a_word, is_exact) {
            (true, true) => Fit::Exact,
            (true, false) if is_another_form && !is_too_short => Fit::StartsAWord,
            (false, _) if may_be_inside => Fit::InsideAWord,
            _ => Fit::Absent,
        }
    }
}

/// A word of nothing but punctuation is looked for as it is.
fn unquoted(word: &str) -> &str {
    let bare = word.trim_matches(|character| "\"'`“”‘’()[]{},;:?!*".contains(character));
    match bare.trim_end_matches('.') {
        "" => word,
        bare => bare,
    }
}

fn stem(word: &str) -> &str {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return english_stem(word);
    }
    let is_long_enough = |stem: &&str| stem.chars().nth(1).is_some();
    let verb = word
        .char_indices()
        .skip(2)
        .find(|(_, it)| KOREAN_VERB_STARTS.contains(it));
    let mut nouns = KOREAN_ENDINGS
        .iter()
        .filter_map(|ending| word.strip_suffix(ending));
    let noun = || nouns.find(is_long_enough);
    verb.map(|(at, _)| &word[..at])
        .or_else(noun)
        .unwrap_or(word)
}

fn english_stem(word: &str) -> &str {
    let mut stems = ENGLISH_ENDINGS.iter().filter_map(|ending| {
        // Little is left of "fixed" and "keys", but less would be left of "string" and "city".
        let shortest = if ["ed", "es", "s"].contains(ending) {
            3
        } else {
            4
        };
        word.strip_suffix(ending)
            .filter(|stem| stem.len() >= shortest)
    });
    let stem = stems.next().unwrap_or(word);
    match stem.as_bytes() {
        [_, _, .., one, other] if one == other && stem != word => &stem[..stem.len() - 1],
        _ => stem,
    }
}

/// As the store's search folds, but with the slow way kept to the words that need it.
fn fold(text: &str) -> String {
    let is_plain = |character: char| matches!(character, '\0'..='\u{7f}' | '가'..='힣' | '\u{2010}'..='\u{205e}' | '←'..='⋿');
    if text.is_ascii() || text.chars().all(is_plain) {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for word in text.split_inclusive(' ') {
        match word.chars().all(is_plain) {
            true => folded.push_str(word),
            false => folded.push_str(&store::fold(word)),
        }
    }
    folded.make_ascii_lowercase();
    folded
}
