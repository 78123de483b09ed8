//! A command line as steps, each with the part that it plays.

use super::is;
use super::runners::{self, Check};
use super::shell::{self, Joint, Simple};
use crate::text::table::has;

/// Programs that run the rest of the line after one of some verbs.
const LAUNCHERS: [(&str, &str); 5] = [
    (
        "uv poetry pipenv pdm hatch rye pixi pipx conda coverage rustup volta",
        "run",
    ),
    (
        "bundle asdf direnv composer fnm nvm nodenv pyenv rbenv",
        "exec",
    ),
    ("npm pnpm yarn bun mise", "exec dlx x"),
    ("docker podman docker-compose", "exec run"),
    ("nix", "develop shell"),
];
/// Shells within shells are followed this far.
const MAX_DEPTH: usize = 3;

#[derive(Debug)]
pub enum Role {
    /// Sets the scene, and hardly ever fails.
    Neutral,
    Lookup,
    Check(Check),
    /// Perhaps the project's own code, whose crash is as good as a failing test.
    Program,
    /// An everyday tool, or code that was written to be run once.
    Chore,
}

#[derive(Debug)]
pub struct Step {
    /// The bare name in lower case, behind any launcher.
    pub program: String,
    pub arguments: Vec<String>,
    pub role: Role,
    pub joint: Joint,
    pub writes: Option<String>,
    pub hides_errors: bool,
}

impl Step {
    /// With a program that as a rule only reads.
    pub fn edits_files(&self) -> bool {
        let has_flag = |is_it: fn(&String) -> bool| self.arguments.iter().any(is_it);
        let is_kept = |file: &String| !runners::is_temporary(file) && !file.starts_with(['/', '&']);
        match &*self.program {
            "sed" | "perl" => has_flag(|flag| flag.starts_with("-i") || flag == "-pi"),
            "find" => has_flag(|flag| flag == "-delete"),
            "cat" => self.writes.as_ref().is_some_and(is_kept),
            _ => false,
        }
    }
}

#[derive(Debug, Default)]
pub struct Script {
    pub steps: Vec<Step>,
    /// `set -o pipefail`
    pub pipes_fail: bool,
    /// `set -e`
    pub stops_at_failure: bool,
    folder: Option<String>,
}

impl Script {
    pub fn read(command: &str) -> Self {
        let mut script = Self::default();
        script.add_line(command, 0);
        script
    }

    pub fn matters(&self) -> bool {
        self.has(|role| !matches!(role, Role::Neutral | Role::Lookup))
            || !self.steps.is_empty() && !self.has(|role| matches!(role, Role::Lookup))
    }

    pub fn has(&self, wanted: fn(&Role) -> bool) -> bool {
        self.steps.iter().any(|step| wanted(&step.role))
    }

    pub fn writes(&self, file: &str) -> bool {
        self.steps.iter().any(|step| {
            let is_copy = step.program.starts_with("tee") || step.program == "out-file";
            step.writes.as_deref() == Some(file)
                || is_copy && step.arguments.iter().any(|it| it == file)
        })
    }

    /// Each with the index of its step.
    pub fn checks(&self) -> impl Iterator<Item = (usize, &Check)> {
        let steps = self.steps.iter().enumerate();
        steps.filter_map(|(index, step)| match &step.role {
            Role::Check(check) => Some((index, check)),
            _ => None,
        })
    }

    fn add_line(&mut self, line: &str, depth: usize) {
        for simple in shell::split(line) {
            self.add(simple, depth);
        }
    }

    fn add(&mut self, mut simple: Simple, depth: usize) {
        let start = simple.words.len() - launched(&simple.words).len();
        let program = simple.words.get(start).map(|word| bare_name(word));
        let program = program.unwrap_or_default();
        if let Some(line) = inner_line(&simple.words, start, &program).filter(|_| depth < MAX_DEPTH)
        {
            let first = self.steps.len();
            self.add_line(&line, depth + 1);
            if let Some(last) = self.steps[first..].last_mut() {
                last.joint = simple.joint;
                last.writes = simple.writes.or(last.writes.take());
            }
            return;
        }
        let is_tested = is("condition", &simple.words[0]);
        let mut arguments = simple.words.split_off(start);
        let path = (!arguments.is_empty()).then(|| arguments.remove(0));
        self.note_setting(&program, &arguments);
        let role = self.role(&program, &path.unwrap_or_default(), &arguments);
        let mut step = Step {
            program,
            arguments,
            role,
            joint: match simple.joint {
                Joint::Then if is_tested => Joint::Background,
                joint => joint,
            },
            writes: simple.writes,
            hides_errors: simple.hides_errors,
        };
        if matches!(step.role, Role::Lookup) && step.edits_files() {
            step.role = Role::Chore;
        }
        self.steps.push(step);
    }

    fn note_setting(&mut self, program: &str, arguments: &[String]) {
        if is("changes-folder", program) {
            self.folder = arguments.last().cloned();
        } else if program == "set" {
            let is_on = arguments.first().is_some_and(|flag| flag.starts_with('-'));
            if arguments.iter().any(|word| word == "pipefail") {
                self.pipes_fail = is_on;
            }
            if arguments.first().is_some_and(|flag| flag.contains('e')) {
                self.stops_at_failure = is_on;
            }
        }
    }

    fn role(&self, program: &str, path: &str, arguments: &[String]) -> Role {
        let is_own_script =
            path.starts_with('.') && path.len() > 1 || program == "test" && path != program;
        if program.is_empty() || is("neutral", program) || path.starts_with("$env:") {
            Role::Neutral
        } else if is("lookup", program) && (!is_own_script || program == "relay")
            || program == "git" && is_git_lookup(arguments)
        {
            Role::Lookup
        } else if is("everyday", program) {
            Role::Chore
        } else if let Some(mut check) = runners::recognise(program, path, arguments) {
            check.scope.folder = check.scope.folder.or(self.folder.clone());
            Role::Check(check)
        } else if is("formatter", program)
            || arguments.first().is_some_and(|verb| is("installs", verb))
            || self.is_throwaway(program, path, arguments)
        {
            Role::Chore
        } else {
            Role::Program
        }
    }

    /// Code that is given inline, lies in a temporary folder, or was written by this very line.
    fn is_throwaway(&self, program: &str, path: &str, arguments: &[String]) -> bool {
        let source = match arguments {
            [verb, source, ..] if verb == "run" => source,
            _ => path,
        };
        is("interpreter", program) || runners::is_temporary(source) || self.writes(source)
    }
}

fn is_git_lookup(mut arguments: &[String]) -> bool {
    loop {
        match arguments {
            [flag, _, rest @ ..] if flag == "-C" || flag == "-c" => arguments = rest,
            [flag, rest @ ..] if flag.starts_with('-') => arguments = rest,
            [action, ..] => return is("git-lookup", action),
            [] => return false,
        }
    }
}

fn bare_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = name.split('@').next().unwrap_or(name).to_ascii_lowercase();
    match name.rsplit_once('.') {
        _ if name.starts_with("python3") || name == "python2" => "python".to_owned(),
        Some((stem, "exe" | "cmd" | "bat" | "phar")) => stem.to_owned(),
        _ => name,
    }
}

fn is_assignment(word: &str) -> bool {
    let rest = word.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    rest.starts_with('=')
}

/// The words from the program that does the work: `pytest -x` of `CI=1 uv run python -m pytest -x`.
fn launched(mut words: &[String]) -> &[String] {
    while let [first, rest @ ..] = words {
        let program = bare_name(first);
        let launches = |(programs, verbs): &(&str, &str)| {
            let verb = || rest.iter().take(4).position(|word| has(verbs, word));
            has(programs, &program).then(verb).flatten()
        };
        words = if is_assignment(first) {
            rest
        } else if is("prefix", &program) {
            past_options(rest)
        } else if let Some(verb) = LAUNCHERS.iter().find_map(launches) {
            // What comes first may be a container, a toolchain or an option's value.
            let after = &rest[verb + 1..];
            let is_known = |word: &String| {
                let name = bare_name(word);
                !word.contains('@')
                    && (runners::is_runner(&name) || is("shell", &name) || is("interpreter", &name))
            };
            match after.iter().position(is_known) {
                Some(known) => &after[known..],
                None if past_options(after).is_empty() => break,
                None => past_options(after),
            }
        } else if let Some(script) = interpreted(&program, rest) {
            script
        } else {
            break;
        };
    }
    words
}

fn past_options(mut words: &[String]) -> &[String] {
    loop {
        match words {
            [flag, _, rest @ ..] if is("prefix-option", flag) => {
                words = rest;
            }
            [word, rest @ ..] if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                words = rest;
            }
            _ => return words,
        }
    }
}

/// The module or script that an interpreter is given, with its arguments.
fn interpreted<'a>(program: &str, arguments: &'a [String]) -> Option<&'a [String]> {
    if !is("interpreter", program) && !is("shell", program) {
        return None;
    }
    let is_flag =
        |word: &&String| word.starts_with('-') || word.len() == 2 && word.starts_with('/');
    let (flags, script) = arguments.split_at(arguments.iter().take_while(is_flag).count());
    let runs_no_file = |flag: &String| takes_a_line(flag) || is("runs-no-file", flag);
    let has_line = is("shell", program) && arguments.iter().any(|word| takes_a_line(word));
    (!script.is_empty() && !has_line && !flags.iter().any(runs_no_file)).then_some(script)
}

fn takes_a_line(flag: &str) -> bool {
    is("gives-a-line", &flag.to_ascii_lowercase())
}

/// The command line inside `bash -c '…'` or `result=$(…)`.
fn inner_line(words: &[String], start: usize, program: &str) -> Option<String> {
    if let [assignment] = words
        && program.is_empty()
    {
        let line = assignment.split_once("=$(")?.1;
        return line.strip_suffix(')').map(str::to_owned);
    }
    let arguments = words.get(start + 1..).filter(|_| is("shell", program))?;
    let flag = arguments.iter().position(|word| takes_a_line(word))?;
    Some(arguments[flag + 1..].join(" "))
}
