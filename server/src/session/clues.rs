//! Folds facts into a session's clues, within their size limit.

use app::Clues;
use app::api::to_json;
use app::clues::{CUT_MARK, Failure, Todo};
use app::story::{Entry, EntryKind};
use serde::{Deserialize, Serialize};

use super::checks::{Standing, is_settled};
use crate::facts::fact::{MAX_REQUEST, MAX_TITLE, MAX_TODOS, safe_failure, safe_head};
use crate::facts::{Fact, Masked, TodoState, Turn};
use crate::system::paths;
use crate::text::{clip, input, prompt};

/// As JSON.
pub const MAX_CLUE_BYTES: usize = 16_000;
const MAX_RECENT_REQUESTS: usize = 4;
const MAX_RECENT_REQUEST: usize = 1000;
const MAX_ANSWER: usize = 1500;
const MAX_FILES: usize = 60;
const MAX_PASSED_COMMANDS: usize = 8;
const MAX_LAST_CLUE: usize = 160;

/// A session's clues with the bookkeeping that folding needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Notebook {
    pub clues: Clues,
    /// The title that the agent or the user gave the session.
    pub given_title: Option<String>,
    /// The title of the session that it continues, for as long as it has only been told to go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherited_title: Option<String>,
    pub turn: Option<Turn>,
    /// Whether a request came after the last answer.
    pub awaits_answer: bool,
    /// Whether it ever kept to-dos; until then, those of the session it continues still stand.
    pub kept_todos: bool,
    /// The latest commands that passed, which settle a failure of the session it continues.
    pub passed_commands: Vec<String>,
    #[serde(skip_serializing_if = "Standing::is_blank")]
    pub checks: Standing,
    /// Whether its turn failed in a way that only looks like a usage limit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_throttled: bool,
    /// Whether its first request only adds to the work that it took over.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub opens_by_going_on: bool,
    /// The commit that was checked out when it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_commit: Option<String>,
    /// See [`Fact::Origin`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// Models in the order first seen. They are kept in the session's row.
    #[serde(skip)]
    pub models: Vec<String>,
}

impl Notebook {
    /// `folder` is the session's working directory, and files are named from `worktree`.
    pub fn apply(&mut self, fact: impl Into<Masked>, folder: &str, worktree: &str) {
        let clues = &mut self.clues;
        match fact.into().into_fact() {
            Fact::Request(text)
            | Fact::Answer(text)
            | Fact::Title(text)
            | Fact::Model(text)
            | Fact::Edited(text)
                if text.is_empty() => {}
            Fact::Request(text) => {
                self.begin_turn();
                self.add_request(&text);
            }
            Fact::Answer(text) => {
                clues.last_answer = Some(clip::head(&text, MAX_ANSWER));
                self.awaits_answer = false;
            }
            Fact::Said(..) => {}
            Fact::Origin(id) => self.origin = Some(id),
            Fact::Edited(path) => {
                let path = name_in_worktree(&paths::resolve(folder, &path), folder, worktree);
                clues.truncated |= push_latest(&mut clues.files, path, MAX_FILES);
                self.checks.edited(&mut clues.last_failure);
            }
            Fact::Todos(todos) => {
                clues.todos = todos;
                self.kept_todos = true;
            }
            Fact::TodoChanged { id, text, state } => self.change_todo(id, text, state),
            Fact::CommandFailed(failure) => {
                self.passed_commands
                    .retain(|command| !is_settled(&failure, &[command]));
                self.checks.failed(&mut clues.last_failure, failure);
            }
            Fact::CommandSlipped(slip) => self.checks.slipped(&mut clues.last_failure, slip),
            Fact::CommandPassed(command) => {
                self.checks.passed(&mut clues.last_failure, &command);
                if command.len() <= MAX_LAST_CLUE
                    && self.checks.last_pass.as_ref() == Some(&command)
                {
                    push_latest(&mut self.passed_commands, command, MAX_PASSED_COMMANDS);
                }
            }
            Fact::Title(title) => self.given_title = Some(title),
            Fact::Model(model) => {
                if !self.models.contains(&model) {
                    self.models.push(model);
                }
            }
            // The transcript may know more than the hook that follows: the cause, or the reset time.
            Fact::Turn(Turn::Limit { resets_at: None } | Turn::Interrupted)
                if matches!(self.turn, Some(Turn::Limit { .. })) => {}
            Fact::Turn(Turn::Limit { resets_at: None }) if self.was_throttled => {}
            Fact::Turn(turn) => {
                if turn == Turn::Finished {
                    self.checks.moved_on(&mut clues.last_failure);
                }
                self.was_throttled &= turn == Turn::Interrupted;
                self.turn = Some(turn);
            }
            Fact::Throttled => (self.turn, self.was_throttled) = (Some(Turn::Interrupted), true),
        }
    }

    /// The user has said something new.
    pub fn begin_turn(&mut self) {
        self.checks.turn_began();
    }

    fn add_request(&mut self, text: &str) {
        let clues = &mut self.clues;
        self.awaits_answer = true;
        let is_open = clues
            .first_request
            .as_deref()
            .is_none_or(prompt::is_no_task);
        let task = is_open
            .then(|| prompt::task_in(text, self.inherited_title.is_some()))
            .flatten();
        match task.filter(|task| clues.first_request.is_none() || !prompt::is_no_task(&task.words))
        {
            Some(task) => {
                clues.recent_requests.clear();
                clues.first_request = Some(clip::head(&task.words, MAX_REQUEST));
                self.opens_by_going_on = task.goes_on;
            }
            None if clues.last_request() == Some(text) => {}
            None => drop(push_latest(
                &mut clues.recent_requests,
                clip::head(text, MAX_RECENT_REQUEST),
                MAX_RECENT_REQUESTS,
            )),
        }
    }

    /// Takes the requests and the answer from the story, which has them once and in their order.
    pub fn retell<'a>(&mut self, story: impl Iterator<Item = &'a Entry>) {
        let (mut requests, mut answer, mut awaits_answer) = (Vec::new(), None, false);
        for entry in story {
            match entry.kind {
                EntryKind::Answer => (answer, awaits_answer) = (Some(&entry.text), false),
                // A session can also begin with a plan, and no request.
                EntryKind::Request | EntryKind::Goal | EntryKind::Plan
                    if entry.kind != EntryKind::Plan || requests.is_empty() =>
                {
                    requests.push(&entry.text);
                    awaits_answer = true;
                }
                _ => {}
            }
        }
        (self.clues.first_request, self.clues.recent_requests) = (None, Vec::new());
        let recent = requests.len().saturating_sub(MAX_RECENT_REQUESTS);
        for (index, request) in requests.into_iter().enumerate() {
            if index >= recent
                || self
                    .clues
                    .first_request
                    .as_deref()
                    .is_none_or(prompt::is_no_task)
            {
                self.add_request(request);
            }
        }
        self.clues.last_answer = answer.map(|answer| clip::head(answer, MAX_ANSWER));
        self.awaits_answer = awaits_answer;
    }

    pub fn forget_failures(&mut self) {
        (self.clues.last_failure, self.checks) = (None, Standing::default());
    }

    /// Ahead of reading them anew.
    pub fn forget_work(&mut self) {
        self.forget_failures();
        (
            self.clues.files,
            self.clues.todos,
            self.passed_commands,
            self.kept_todos,
        ) = Default::default();
    }

    /// Masks and cuts a notebook from elsewhere as a hook would have. Text that is already so stays.
    pub fn sanitize(&mut self) {
        let (clues, checks) = (&mut self.clues, &mut self.checks);
        for (list, max) in [
            (&mut clues.recent_requests, MAX_RECENT_REQUESTS),
            (&mut clues.files, MAX_FILES),
            (&mut self.passed_commands, MAX_PASSED_COMMANDS),
        ] {
            list.drain(..list.len().saturating_sub(max));
        }
        checks.earlier_failures.truncate(MAX_PASSED_COMMANDS);
        let texts = [
            &mut clues.first_request,
            &mut clues.last_answer,
            &mut self.given_title,
            &mut self.inherited_title,
            &mut checks.last_pass,
            &mut self.origin,
        ];
        let lists = [
            &mut clues.recent_requests,
            &mut clues.files,
            &mut self.passed_commands,
        ];
        let todos = clues
            .todos
            .iter_mut()
            .flat_map(|todo| todo.id.iter_mut().chain([&mut todo.text]));
        for text in texts
            .into_iter()
            .flatten()
            .chain(lists.into_iter().flatten())
            .chain(todos)
        {
            *text = safe_head(text, MAX_REQUEST);
        }
        for failure in clues
            .last_failure
            .iter_mut()
            .chain(&mut checks.earlier_failures)
        {
            *failure = safe_failure(std::mem::take(failure));
        }
        self.first_commit
            .take_if(|hash| hash.len() > 64 || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
        self.fit();
    }

    fn change_todo(&mut self, id: String, text: Option<String>, state: Option<TodoState>) {
        self.kept_todos = true;
        let todos = &mut self.clues.todos;
        let position = todos.iter().position(|todo| todo.id.as_ref() == Some(&id));
        let in_progress = state.map(|state| state == TodoState::InProgress);
        match (position, text) {
            (Some(position), _) if state == Some(TodoState::Closed) => drop(todos.remove(position)),
            (Some(position), text) => {
                let todo = &mut todos[position];
                todo.text = text.unwrap_or_else(|| todo.text.clone());
                todo.in_progress = in_progress.unwrap_or(todo.in_progress);
            }
            (None, Some(text)) if state != Some(TodoState::Closed) => {
                todos.push(Todo {
                    text,
                    in_progress: in_progress == Some(true),
                    id: Some(id),
                });
            }
            (None, _) => {}
        }
    }

    /// Sheds the least useful text until the clues are within [`MAX_CLUE_BYTES`].
    pub fn fit(&mut self) {
        let clues = &mut self.clues;
        clues.truncated |= clues.todos.len() > MAX_TODOS;
        clues.todos.truncate(MAX_TODOS);
        let mut share = 1024;
        while to_json(clues).len() > MAX_CLUE_BYTES {
            clues.truncated = true;
            share /= 2;
            shrink(clues, share);
        }
        let texts = [&clues.first_request, &clues.last_answer]
            .into_iter()
            .flatten()
            .chain(&clues.recent_requests);
        let output = clues.last_failure.iter().map(|failure| &failure.output);
        clues.truncated |= texts.chain(output).any(|text| text.contains(CUT_MARK));
    }

    /// A note aside, real work is an edit or a request other than "go on".
    pub fn shows_work(&self) -> bool {
        self.clues.first_request.is_some() || !self.clues.files.is_empty()
    }

    pub fn title(&self) -> Option<String> {
        let opening = self
            .clues
            .first_request
            .as_deref()
            .map(|request| clip::one_line(prompt::headline(request), MAX_TITLE));
        let inherited = self.inherited_title.clone();
        let derived = if self.opens_by_going_on {
            inherited.or(opening)
        } else {
            opening.or(inherited)
        };
        self.given_title.clone().or(derived)
    }

    pub fn last_clue(&self) -> Option<String> {
        let (request, answer) = (self.clues.last_request(), self.clues.last_answer.as_deref());
        let latest = if self.awaits_answer {
            request.or(answer)
        } else {
            answer.or(request)
        };
        latest.map(|text| clip::one_line(text, MAX_LAST_CLUE))
    }

    /// `stored` with the newly seen models added, as far as they fit.
    pub fn model_list(&self, stored: Option<&str>) -> Option<String> {
        let mut list = stored.unwrap_or_default().to_owned();
        for model in &self.models {
            let fits = list.chars().count() + model.chars().count() + 2 <= input::MAX_NAME;
            if fits && !list.split(", ").any(|known| known == model) {
                list.push_str(if list.is_empty() { "" } else { ", " });
                list.push_str(model);
            }
        }
        (!list.is_empty()).then_some(list)
    }

    pub fn has_passed(&self, command: &str) -> bool {
        self.has_settled(&Failure {
            command: command.to_owned(),
            ..Failure::default()
        })
    }

    /// Whether its checks have settled a failure of the session that it continues.
    pub fn has_settled(&self, failure: &Failure) -> bool {
        is_settled(
            failure,
            &Vec::from_iter(self.passed_commands.iter().map(String::as_str)),
        )
    }
}

/// `share` halves on each call. The first request matters most, so it is the last to give way.
fn shrink(clues: &mut Clues, share: usize) {
    let keep_latest = |items: &mut Vec<String>, count: usize| {
        drop(items.drain(..items.len().saturating_sub(count)))
    };
    keep_latest(&mut clues.recent_requests, 1 + share / 256);
    keep_latest(&mut clues.files, share / 16);
    clues.todos.truncate(share / 16);
    for text in clues
        .recent_requests
        .iter_mut()
        .chain(&mut clues.last_answer)
    {
        *text = clip::head(text, share);
    }
    if let Some(failure) = &mut clues.last_failure {
        failure.output = clip::tail(&failure.output, share);
        failure.command = clip::head(&failure.command, share * 2);
    }
    if let Some(request) = &mut clues.first_request {
        *request = clip::head(request, share * 48);
    }
    clues
        .transcript_path
        .take_if(|path| path.len() > share * 64);
}

/// Moves `item` to the end, and says whether an older one had to go.
fn push_latest(items: &mut Vec<String>, item: String, max: usize) -> bool {
    items.retain(|known| *known != item);
    items.push(item);
    let excess = items.len().saturating_sub(max);
    items.drain(..excess);
    excess > 0
}

fn name_in_worktree(path: &str, folder: &str, worktree: &str) -> String {
    // The worktree's path has its symlinks resolved, and the agent's paths may not.
    let through_folder = || {
        Some(paths::resolve(
            &paths::real(folder),
            paths::below(folder, path)?,
        ))
    };
    let inside = |path: &str| {
        paths::below(worktree, path)
            .filter(|rest| !rest.is_empty())
            .map(str::to_owned)
    };
    inside(path)
        .or_else(|| inside(&through_folder()?))
        .unwrap_or_else(|| path.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn notebook(facts: impl IntoIterator<Item = Fact>) -> Notebook {
        let mut notebook = Notebook::default();
        for fact in facts {
            notebook.apply(fact.sanitized(), "/code/shop/web", "/code/shop");
            notebook.fit();
        }
        notebook
    }

    fn failed(command: &str, output: &str) -> Fact {
        Fact::CommandFailed(Failure {
            command: command.into(),
            exit_code: Some(1),
            output: output.into(),
        })
    }

    #[test]
    fn go_on_is_not_the_first_request() {
        let requests = ["continue", "Fix the login", "Fix the login", "Now mobile"];
        let clues = notebook(requests.map(|text| Fact::Request(text.into()))).clues;
        assert_eq!(clues.first_request.as_deref(), Some("Fix the login"));
        assert_eq!(clues.recent_requests, ["Now mobile"]);
    }

    #[test]
    fn only_the_same_or_a_wider_check_settles_a_failure() {
        for (rerun, settled) in [
            ("npm  test", true),
            ("cd web && npm test 2>&1", true),
            ("npm run build && npm test", true),
            ("npm test -- login", false),
            ("ls", false),
        ] {
            let clues = notebook([
                failed("npm test", "1 failing"),
                Fact::CommandPassed(rerun.into()),
            ])
            .clues;
            assert_eq!(clues.last_failure.is_none(), settled, "{rerun}");
        }
    }

    #[test]
    fn output_keeps_its_end_without_colours() {
        let output = format!("{}\u{1b}[31;1mFAIL\u{1b}[0m login", "x".repeat(50_000));
        let clues = notebook([failed("npm test", &output)]).clues;
        let kept = clues.last_failure.unwrap().output;
        assert!(
            kept.starts_with(CUT_MARK) && kept.ends_with("xFAIL login"),
            "{kept}"
        );
        assert!(clues.truncated);
    }

    #[cfg(unix)]
    #[test]
    fn files_are_named_from_the_worktree() {
        let edits = ["a.js", "/code/shop/README.md", "/etc/hosts", "../web/a.js"];
        let clues = notebook(edits.map(|path| Fact::Edited(path.into()))).clues;
        assert_eq!(clues.files, ["README.md", "/etc/hosts", "web/a.js"]);
    }

    #[test]
    fn a_korean_request_of_4000_characters_outlasts_everything_else() {
        let long = "가".repeat(4000);
        let mut facts = vec![
            Fact::Request(long.clone()),
            Fact::Answer(long.clone()),
            failed("npm test", &long),
        ];
        facts.extend((0..9).map(|n| Fact::Request(format!("{n}{long}"))));
        let clues = notebook(facts).clues;
        assert_eq!(clues.first_request, Some(long));
        assert!(clues.last_failure.is_some() && clues.last_request().unwrap().starts_with('8'));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn clues_stay_within_their_limit(steps in prop::collection::vec((0..5, "[a\u{1}\"가🚀]", 1..5000_usize), 1..30)) {
            let facts = steps.into_iter().map(|(kind, letter, count)| {
                let text = letter.repeat(count);
                match kind {
                    0 => Fact::Request(text),
                    1 => Fact::Answer(text),
                    2 => Fact::Edited(text),
                    3 => Fact::Todos(vec![Todo { text, ..Todo::default() }; 40]),
                    _ => failed(&text, &text),
                }
            });
            prop_assert!(to_json(&notebook(facts).clues).len() <= MAX_CLUE_BYTES);
        }
    }
}
