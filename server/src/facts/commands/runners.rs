//! Knows the programs that test, build and lint, and the task runners that wrap them.

use std::sync::LazyLock;

use super::scope::Scope;
use super::{WORDS, is};
use crate::text::table::{self, Lists, Row, has};
use CheckKind::{Build, Everything, Lint, Style, Test, Types};

pub const TABLE: &str = include_str!("tables/runners.txt");
static TASKS: Lists = Lists::new(include_str!("tables/tasks.txt"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckKind {
    Test,
    Build,
    Types,
    Lint,
    /// A format check or a lesser linter: a part of a project's lint, never the whole.
    Style,
    /// A task such as `check` or `ci`.
    Everything,
}

impl CheckKind {
    fn of(label: &str) -> Option<Self> {
        Some(match label {
            "test" => Test,
            "build" => Build,
            "types" => Types,
            "lint" => Lint,
            "style" => Style,
            "everything" => Everything,
            _ => return None,
        })
    }
}

#[derive(Debug)]
pub struct Check {
    /// A heading of `runners.txt`.
    pub language: &'static str,
    pub kind: CheckKind,
    /// A tool's name, or the words of a task's name: `test integration` for `test:integration`.
    pub name: String,
    /// A task runs whatever the project defines under its name.
    pub is_task: bool,
    /// Whether a failure always shows in the last lines of the output.
    pub announces_failure: bool,
    pub scope: Scope,
}

/// A row of `runners.txt`.
struct Runner {
    language: &'static str,
    label: &'static str,
    subcommands: &'static str,
}

fn runners(program: &str) -> impl Iterator<Item = Runner> {
    static ROWS: LazyLock<Vec<(&str, Row)>> = LazyLock::new(|| {
        let rows = |(language, body)| table::rows(body).map(move |row| (language, row));
        table::sections(TABLE).flat_map(rows).collect()
    });
    ROWS.iter().filter_map(move |&(language, (label, row))| {
        let (programs, subcommands) = row.split_once(':').unwrap_or((row, ""));
        let subcommands = subcommands.trim_start();
        has(programs, program).then_some(Runner {
            language,
            label,
            subcommands,
        })
    })
}

pub fn is_runner(program: &str) -> bool {
    runners(program).any(|runner| runner.label != "format")
}

pub fn recognise(program: &str, path: &str, arguments: &[String]) -> Option<Check> {
    if arguments.iter().any(|word| is("only-tells", word)) {
        return None;
    }
    let own = Runner {
        language: "any",
        label: "script",
        subcommands: "",
    };
    runners(program).chain([own]).find_map(|runner| {
        let mut scope = Scope::read(program, arguments);
        let (kind, name) = match runner.label {
            "format" => formatter(program, arguments, &mut scope),
            "tasks" => task(&runner, program, &mut scope),
            "script" => own_script(program, path),
            _ => tool(&runner, program, arguments, &mut scope),
        }?;
        Some(Check {
            language: runner.language,
            kind,
            name,
            is_task: matches!(runner.label, "tasks" | "script"),
            announces_failure: is("announces-failure", program),
            scope,
        })
    })
}

/// A check's kind and name.
type Named = Option<(CheckKind, String)>;

fn formatter(program: &str, arguments: &[String], scope: &mut Scope) -> Named {
    arguments.iter().find(|word| is("check-only", word))?;
    let is_told_to_format = scope.take_first("fmt format").is_some();
    (is_told_to_format || !is_runner(program)).then(|| (Style, "format".to_owned()))
}

fn tool(runner: &Runner, program: &str, arguments: &[String], scope: &mut Scope) -> Named {
    let subcommands = runner.subcommands;
    if subcommands.starts_with("--") || program == "xcodebuild" {
        arguments.iter().find(|word| *word == subcommands)?;
        scope.targets.retain(|target| target != subcommands);
    } else if !subcommands.is_empty() {
        scope.take_first(subcommands)?;
    }
    scope.take_first("run discover analyse analyze");
    if program == "go" && scope.targets.is_empty() {
        scope.targets.push(".".to_owned());
    }
    let only_compiles = arguments.iter().any(|word| word == "--no-run");
    let kind = CheckKind::of(if only_compiles { "build" } else { runner.label })?;
    Some((kind, program.to_owned()))
}

fn task(runner: &Runner, program: &str, scope: &mut Scope) -> Named {
    let is_package_manager = has("javascript php", runner.language) || program == "mise";
    if is_package_manager && scope.targets.first().is_some_and(|verb| is("chore", verb)) {
        return None;
    }
    scope.take_first("run run-script r task run-many affected");
    if scope.take_first("workspace").is_some() && !scope.targets.is_empty() {
        let workspace = scope.targets.remove(0);
        scope.filters.push(("--workspace".to_owned(), workspace));
    }
    if has("make gmake ninja", program) && scope.targets.iter().all(|goal| goal == "all") {
        scope.targets = vec!["build".to_owned()];
    }
    let mut tasks = Vec::new();
    scope.targets.retain(|word| {
        let is_argument = !tasks.is_empty() && (is_package_manager || word.contains(['/', '.']));
        let found = task_name(program, word).filter(|_| !is_argument);
        let stays = found.is_none() && !has("clean all", word);
        tasks.extend(found);
        stays
    });
    // Of `make lint test` or `mvn compile test`, the tests say the most.
    match tasks.iter().find(|task| task.0 == Test).or(tasks.last())? {
        (Everything, _) if scope.skips_tests => named("build"),
        (Test, _) if tasks.iter().any(|task| task.0 == Lint) => named("check"),
        task => Some(task.clone()),
    }
}

fn task_name(program: &str, word: &str) -> Named {
    // These phases run every one before them.
    let runs_all = program.starts_with("mvn") && has("package install verify", word)
        || program.starts_with("gradle") && word == "build";
    named(if runs_all { "check" } else { word })
}

/// The kind that a name such as `test:unit`, `run-tests` or `compileKotlin` speaks of, and its words.
fn named(name: &str) -> Named {
    let mut spaced = String::new();
    for (before, character) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_ascii_lowercase() && character.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(character.to_ascii_lowercase());
    }
    let words = spaced.split(|character: char| !character.is_alphanumeric());
    let words = words.filter(|word| !matches!(*word, "" | "run"));
    let words = Vec::from_iter(words.map(|word| if has("t tests", word) { "test" } else { word }));
    let has_a_word = |row: &&Row| words.iter().any(|word| has(row.1, word));
    let kind = CheckKind::of(TASKS.rows().iter().find(has_a_word)?.0)?;
    let only_formats = kind == Style && !words.contains(&"check");
    let is_chore = words.iter().any(|word| is("chore-task", word));
    (!only_formats && !is_chore).then(|| (kind, words.join(" ")))
}

pub fn is_temporary(path: &str) -> bool {
    let mut folders = WORDS.lists("temporary").flat_map(|list| list.split(' '));
    folders.any(|folder| path.starts_with(folder))
}

/// A script or program of the project's, such as `scripts/test.sh` or `test_cart.py`.
fn own_script(program: &str, path: &str) -> Named {
    let stem = match program.rsplit_once('.') {
        Some((stem, ending)) if is("script", ending) => stem,
        None if path.contains(['/', '\\']) => program,
        _ => return None,
    };
    // `check_prices.py` is more likely a probe than the project's checks.
    let is_probe = |kind, name: &str| kind == Everything && name.contains(' ');
    named(stem).filter(|(kind, name)| !is_temporary(path) && !is_probe(*kind, name))
}
