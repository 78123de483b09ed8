//! Whether a pass settles a failure: it does when it ran the same check or a wider one.

use super::is;
use super::output::Output;
use super::runners::{Check, CheckKind};
use super::script::{Role, Script};
use super::signs::Sign;
use crate::text::table::has;

/// Whether the success of the command `passed` shows that `failed` no longer fails.
pub fn settles(passed: &str, failed: &str) -> bool {
    settles_together(&[passed], failed, "")
}

/// The same for all the commands that passed since, which may each rerun a part of `lint && test`.
/// `excerpt` is the failure's, and tells which part was red.
pub fn settles_together(passed: &[impl AsRef<str>], failed: &str, excerpt: &str) -> bool {
    let passed = Vec::from_iter(passed.iter().map(|command| Script::read(command.as_ref())));
    let failed = Script::read(failed);
    let suspects = suspects(&failed, excerpt);
    if suspects.is_empty() {
        return passed.iter().any(|passed| repeats(passed, &failed));
    }
    suspects.into_iter().all(|failed| {
        let mut checks = passed.iter().flat_map(Script::checks);
        checks.any(|(_, passed)| covers(passed, failed))
    })
}

fn suspects<'a>(script: &'a Script, excerpt: &str) -> Vec<&'a Check> {
    let mut checks = Vec::from_iter(script.checks().map(|(_, check)| check));
    if checks.len() > 1 {
        let output = Output::read(excerpt);
        let (in_tests, in_code) = (output.has(Sign::FailedTest), output.has(Sign::Diagnostic));
        let fits = |check: &&Check| match check.kind {
            CheckKind::Everything => true,
            CheckKind::Test => in_tests,
            _ => in_code && !in_tests,
        };
        if checks.iter().any(fits) {
            checks.retain(fits);
        }
    }
    checks
}

/// For commands that are no checks.
fn repeats(passed: &Script, failed: &Script) -> bool {
    let weight = |role: &Role| match role {
        Role::Program => 2,
        Role::Chore => 1,
        _ => 0,
    };
    let most = failed.steps.iter().map(|step| weight(&step.role)).max();
    let mut steps = failed
        .steps
        .iter()
        .filter(|step| Some(weight(&step.role)) == most);
    steps.all(|step| {
        let mut reruns = passed.steps.iter();
        reruns.any(|rerun| rerun.program == step.program && rerun.arguments == step.arguments)
    })
}

fn covers(passed: &Check, failed: &Check) -> bool {
    let languages = [passed.language, failed.language];
    if languages[0] != languages[1] && !languages.contains(&"any")
        || !passed.scope.shares_folder(&failed.scope)
        || !kind_covers(passed, failed)
    {
        return false;
    }
    let mut extras = failed.scope.extras.iter();
    match (passed.is_task, failed.is_task) {
        (false, false) => {
            let has_all_features = passed.scope.extras.iter().any(|it| it == "--all-features");
            (passed.name == failed.name || tool_stands_in(passed, failed))
                && passed.scope.includes(&failed.scope, passed.name != "go")
                && extras.all(|extra| {
                    passed.scope.extras.contains(extra)
                        || has_all_features && !extra.starts_with('-')
                })
        }
        (true, true) => name_covers(passed, failed) && passed.scope.includes(&failed.scope, true),
        (true, false) => {
            let is_asked_for = |word: &str| {
                let mut selected = failed.scope.extras.iter().chain(&failed.scope.targets);
                selected.any(|it| it.contains(word)) || failed.name == word
            };
            let is_named = |extra: &String| {
                extra.starts_with('-') || extra == "warnings" || passed.name.contains(extra)
            };
            narrowing(passed).all(|word| word == "unit" || is_asked_for(word))
                && passed.scope.includes(&failed.scope, true)
                && (is_wide(passed) || extras.all(is_named))
                && (is_wide(passed) || !runs_in_a_browser(failed) || passed.name.contains("e2e"))
                || runs_in_a_browser(failed)
                    && passed.name.contains("e2e")
                    && passed.scope.is_whole()
        }
        (false, true) => {
            let is_whole = passed.scope.is_whole()
                && (passed.name != "go" || passed.scope.targets.iter().any(|it| it == "..."));
            let is_same_part =
                !failed.scope.is_whole() && passed.scope.includes(&failed.scope, true);
            let is_selected = |word: &str| {
                word == "unit"
                    || passed.name == word
                    || passed.scope.extras.iter().any(|it| it == word)
            };
            (is_whole || is_same_part)
                && !is_wide(failed)
                && !runs_in_a_browser(passed)
                && narrowing(failed).all(is_selected)
        }
    }
}

fn kind_covers(passed: &Check, failed: &Check) -> bool {
    let is_compiled = |check: &Check| !has("any javascript php python ruby", check.language);
    let compiles = is_compiled(passed) || is_compiled(failed);
    match (passed.kind, failed.kind) {
        (passed, failed) if passed == failed => true,
        // In a package.json, `check` is seldom more than the linters.
        (CheckKind::Everything, CheckKind::Test) => {
            passed.language != "javascript" || passed.name != "check"
        }
        (CheckKind::Everything, _) => true,
        (CheckKind::Test | CheckKind::Lint, CheckKind::Build) => compiles,
        (CheckKind::Style, CheckKind::Build) => passed.name == "go",
        (CheckKind::Lint, CheckKind::Style) => passed.is_task || failed.name == "go",
        _ => false,
    }
}

/// Whether one tool does the other's work, as pytest runs unittest's tests.
fn tool_stands_in(passed: &Check, failed: &Check) -> bool {
    match passed.language {
        "go" => passed.kind != CheckKind::Style,
        "python" | "php" | "c" => passed.kind == CheckKind::Test && failed.kind == CheckKind::Test,
        _ => false,
    }
}

fn name_covers(passed: &Check, failed: &Check) -> bool {
    // `test` seldom runs `test:e2e`, while `lint` mostly runs `lint:css`.
    let reaches_all = is_wide(passed)
        || failed.kind != CheckKind::Test
        || narrowing(failed).all(|word| word == "unit" || has(&passed.name, word));
    narrowing(passed).all(|word| has(&failed.name, word))
        && reaches_all
        && (is_wide(passed) || !is_wide(failed))
}

fn is_wide(task: &Check) -> bool {
    task.kind == CheckKind::Everything || task.name.split(' ').any(|word| is("wide", word))
}

/// The words of a task's name that make it a part: `integration` of `test:integration`.
fn narrowing(task: &Check) -> impl Iterator<Item = &str> {
    let words = task.name.split(' ');
    words.filter(|word| !is("wide", word) && !is("same-task", word))
}

fn runs_in_a_browser(check: &Check) -> bool {
    has("playwright cypress", &check.name)
}
