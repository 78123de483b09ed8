//! Tells the user's own words from what an agent or Relay put in a prompt.

mod marks;

use app::AGENTS;

pub use self::marks::{images_in, is_image, message_text, with_images, with_pastes};
use super::hooks::all_host_tags;
use crate::facts::Fact;
use crate::facts::reading::Reading;
use crate::text::prompt::{PASS_OPENING, passed_session};
use crate::text::{private, rule_prompt};

/// A prompt as a hook is given it.
#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// See [`own_words`].
    pub words: Option<String>,
    /// The Relay ID, in a prompt of `relay pass`.
    pub passed_session: Option<String>,
    /// Whether the host wrote all of it, to start a turn by itself.
    pub is_hosts: bool,
    /// What follows `rule:`.
    pub rule: Option<String>,
}

impl Prompt {
    pub fn new(whole: &str) -> Self {
        let typed = typed_words(whole);
        let rule = typed
            .as_deref()
            .and_then(rule_prompt::split)
            .map(|(rule, _)| rule.to_owned());
        let words = typed.and_then(without_rule);
        let passed_session = passed_session(whole).filter(|_| words.is_none());
        Self {
            is_hosts: words.is_none()
                && rule.is_none()
                && passed_session.is_none()
                && whole.trim_end().ends_with('>'),
            passed_session: passed_session.map(str::to_owned),
            words,
            rule,
        }
    }
}

impl Reading {
    /// A prompt, as [`super::hooks::Hooks::typed_text`] leaves it.
    pub fn request(&mut self, prompt: &str) {
        let words = match self.keeps_rules {
            true => typed_words(prompt),
            false => own_words(prompt),
        };
        let Some(words) = words else { return };
        match rule_prompt::split(&words).filter(|(_, rest)| self.keeps_rules && !rest.is_empty()) {
            Some((rule, rest)) => {
                self.open_turn_with(Fact::Request(rule_prompt::of(rule)));
                self.push(Fact::Request(rest.to_owned()));
            }
            None => self.open_turn_with(Fact::Request(words)),
        }
    }

    /// For an agent that writes an image as a record of its own, after the words.
    pub fn attach_image(&mut self) {
        match self.last_said() {
            Some(Fact::Request(words)) => *words = with_images(words, 1),
            _ => self.request(&with_images("", 1)),
        }
    }
}

/// What is left of a prompt without the text that a host or Relay wrote.
pub fn own_words(prompt: &str) -> Option<String> {
    typed_words(prompt).and_then(without_rule)
}

/// A rule of the project is kept apart, so that dropping it ends it.
fn without_rule(words: String) -> Option<String> {
    match rule_prompt::split(&words).filter(|(rule, _)| rule_prompt::storable(rule).is_some()) {
        Some((_, rest)) => (!rest.is_empty()).then(|| rest.to_owned()),
        None => Some(words),
    }
}

fn typed_words(prompt: &str) -> Option<String> {
    let mut words = prompt.to_owned();
    if words.contains('<') {
        for tag in all_host_tags() {
            words = without_element(&words, tag);
        }
        for tag in AGENTS
            .iter()
            .flat_map(|agent| super::of(agent.kind).paste_tags())
        {
            words = with_pastes_marked(&words, tag);
        }
    }
    // Ahead of any cut, which could part a private part from its opening tag.
    let words = marks::in_place_of_placeholders(&private::strip(&words, true));
    let words = without_context_line(words.trim());
    let is_relays = words.starts_with(PASS_OPENING) || words.starts_with("/relay-session");
    (!words.is_empty() && !is_relays).then(|| words.to_owned())
}

fn with_pastes_marked(mut text: &str, tag: &str) -> String {
    let mut kept = String::new();
    while let Some([before, pasted, after]) = split_at_element(text, tag) {
        kept.push_str(before);
        marks::push_paste(&mut kept, pasted);
        text = after.trim_start();
    }
    kept + text
}

pub(super) fn without_element(mut text: &str, tag: &str) -> String {
    let mut kept = String::new();
    while let Some([before, _, after]) = split_at_element(text, tag) {
        kept.push_str(before);
        text = after;
    }
    kept + text
}

/// What stands before, inside and after the first such element. `tag` may go on with the name of
/// its first attribute, where the bare name is one that people use too.
fn split_at_element<'a>(text: &'a str, tag: &str) -> Option<[&'a str; 3]> {
    let around = |text: &'a str, opening: &str| {
        let ends_name = |(start, _): &(usize, &str)| {
            text[start + opening.len()..].starts_with(['>', ' ', '=', '\n'])
        };
        let (start, _) = text.match_indices(opening).find(ends_name)?;
        Some((&text[..start], text[start..].split_once('>')?.1))
    };
    let (before, rest) = around(text, &format!("<{tag}"))?;
    let (inside, after) = around(rest, &format!("</{}", tag.split(' ').next()?))?;
    Some([before, inside, after])
}

/// Drops a pasted [`app::lines::context_line`], keeping whatever the user added after it.
fn without_context_line(text: &str) -> &str {
    let is_pasted = app::lines::CONTEXT_OPENINGS
        .iter()
        .any(|opening| text.starts_with(opening));
    text.split_once(" --json")
        .filter(|_| is_pasted)
        .map_or(text, |(_, after)| after.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::prompt::pass_prompt;

    #[test]
    fn host_text_is_not_the_users() {
        let session = app::Session {
            provider_session_id: "a".into(),
            ..Default::default()
        };
        let pasted = app::lines::context_line(&session, "/data", app::Shell::Bash, app::Lang::Ko);
        for (prompt, words) in [
            (
                "<hook_context>Relay: x</hook_context>\n\nFix it",
                Some("Fix it"),
            ),
            (
                "<task-notification>\n<status>done</status></task-notification>",
                None,
            ),
            (
                "Why is <system-reminder> in my log?",
                Some("Why is <system-reminder> in my log?"),
            ),
            ("Make <div> blue", Some("Make <div> blue")),
            (
                "Hi<context ref=\"file:///a.md\">Never</context>",
                Some("Hi"),
            ),
            ("<context>Mine</context>", Some("<context>Mine</context>")),
            (
                "<teammate-message teammate_id=\"a\">Go</teammate-message>",
                None,
            ),
            (
                "Why <pasted_content id=\"1\">\nx\n</pasted_content id=\"1\"> here?",
                Some("Why\n<pasted>\nx\n</pasted>\nhere?"),
            ),
            ("[Pasted text #1 +20 lines]", None),
            (
                "Fix [Paste #1 - 20 lines]",
                Some("Fix\n<pasted>\n</pasted>"),
            ),
            (&pass_prompt("ses_1"), None),
            (&pasted, None),
            (&format!("{pasted} then fix it"), Some("then fix it")),
        ] {
            assert_eq!(own_words(prompt).as_deref(), words, "{prompt}");
        }
        assert_eq!(passed_session(&pass_prompt("ses_1")), Some("ses_1"));
    }
}
