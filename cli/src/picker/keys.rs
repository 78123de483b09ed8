//! What each key means, in a Latin or a Korean layout.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Lines(isize),
    Pages(isize),
    First,
    Last,
    Confirm,
    Back,
    Escape,
    Quit,
    Search,
    Scope,
    Pass,
    Handoff,
    Resume,
    Story,
    Forget,
    Done,
    Pin,
    Help,
    Digit(usize),
}

/// The keys of the two-set layout, in Unicode's order of initial consonants and of vowels.
const INITIALS: [&str; 19] = [
    "r", "R", "s", "e", "E", "f", "a", "q", "Q", "t", "T", "d", "w", "W", "c", "z", "x", "v", "g",
];
const VOWELS: [&str; 21] = [
    "k", "o", "i", "O", "j", "p", "u", "P", "h", "hk", "ho", "hl", "y", "n", "nj", "np", "nl", "b",
    "m", "ml", "l",
];
const INITIAL_LETTERS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";

/// The Latin keys that were pressed to type this. An input method joins `g` and `j` into 허.
fn latin(character: char) -> String {
    let offset = |from: char| character as usize - from as usize;
    match character {
        'ㅏ'..='ㅣ' => VOWELS[offset('ㅏ')].to_owned(),
        '가'..='힣' if offset('가') % 28 == 0 => [
            INITIALS[offset('가') / 588],
            VOWELS[offset('가') % 588 / 28],
        ]
        .concat(),
        _ => INITIAL_LETTERS
            .chars()
            .position(|letter| letter == character)
            .map_or(character.to_string(), |at| INITIALS[at].to_owned()),
    }
}

fn letter(character: char) -> Option<Key> {
    Some(match character {
        'j' => Key::Lines(1),
        'k' => Key::Lines(-1),
        'g' => Key::First,
        'G' => Key::Last,
        ' ' => Key::Confirm,
        'q' => Key::Quit,
        '/' => Key::Search,
        'p' => Key::Pass,
        'h' => Key::Handoff,
        'r' => Key::Resume,
        's' => Key::Story,
        'f' => Key::Forget,
        'd' => Key::Done,
        '*' => Key::Pin,
        '?' => Key::Help,
        _ => Key::Digit(character.to_digit(10)? as usize),
    })
}

/// AltGr, which types characters, is reported as Ctrl with Alt.
pub fn is_control(event: &KeyEvent) -> bool {
    event.modifiers.contains(KeyModifiers::CONTROL) != event.modifiers.contains(KeyModifiers::ALT)
}

pub fn meaning(event: &KeyEvent) -> Vec<Key> {
    vec![match event.code {
        KeyCode::Char('c' | 'ㅊ') if is_control(event) => Key::Quit,
        KeyCode::Char('h') if is_control(event) => Key::Back,
        KeyCode::Char(_) if is_control(event) => return Vec::new(),
        // ㅎ has no shifted form, so only the modifier tells `G` from `g`.
        KeyCode::Char('ㅎ') if event.modifiers.contains(KeyModifiers::SHIFT) => Key::Last,
        KeyCode::Char(character) => return latin(character).chars().filter_map(letter).collect(),
        KeyCode::Down => Key::Lines(1),
        KeyCode::Up => Key::Lines(-1),
        KeyCode::PageDown => Key::Pages(1),
        KeyCode::PageUp => Key::Pages(-1),
        KeyCode::Home => Key::First,
        KeyCode::End => Key::Last,
        KeyCode::Enter => Key::Confirm,
        KeyCode::Backspace => Key::Back,
        KeyCode::Esc => Key::Escape,
        KeyCode::Tab | KeyCode::BackTab => Key::Scope,
        _ => return Vec::new(),
    }]
}
