//! Weighs a command's exit code against what it printed.

use super::excerpt;
use super::output::Output;
use super::runners::{Check, CheckKind};
use super::script::{Role, Script, Step};
use super::shell::Joint;
use super::signs::{self, Sign};
use super::status::{self, Run, Shown};

/// Ctrl+C on Unix and on Windows, SIGTERM, and Codex's code for a process that it ended.
const STOPPED: [i64; 4] = [130, -1_073_741_510, 143, -1];
/// A shell's codes for a program that it cannot run or find, on Unix and on Windows.
const NOT_STARTED: [i64; 3] = [126, 127, 9009];
/// What `pipefail` reports when `head` has seen enough.
const BROKEN_PIPE: i64 = 141;

/// The texts are the lines that state the error, in at most 1,000 characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    /// A test, a build or a lint found fault with the code.
    Red(String),
    /// A check that never got to the code, or any other command that failed.
    Slip(String),
    /// A check ran, but its exit status was hidden and what it showed says neither.
    Unclear,
}

/// None where the outcome does not matter, is still to come, or is unknown and no check's. It asks
/// for the output only where the exit code does not say it all.
pub fn judge_lazily<Text: AsRef<str>>(
    command: &str,
    exit_code: i64,
    output: impl FnOnce() -> Text,
) -> Option<Verdict> {
    let script = Script::read(command);
    if !script.matters() || STOPPED.contains(&exit_code) {
        return None;
    }
    let runs = Run::all(&script);
    let hides_its_status = |step: &Step| {
        matches!(
            (&step.role, step.joint),
            (Role::Program, Joint::Pipe | Joint::Or)
        )
    };
    let is_masked = runs.is_empty() && script.steps.iter().any(hides_its_status);
    if exit_code == 0 && !is_masked && runs.iter().all(Run::decides_exit_code) {
        return Some(Verdict::Passed);
    }
    weigh(&script, runs, exit_code, output().as_ref())
}

/// Where the exit code is not known, the output can only show that a check is red.
pub fn red_in(command: &str, output: &str) -> Option<String> {
    let script = Script::read(command);
    match weigh(&script, Run::all(&script), 0, output).filter(|_| script.matters()) {
        Some(Verdict::Red(excerpt)) => Some(excerpt),
        _ => None,
    }
}

fn weigh<'a>(
    script: &'a Script,
    runs: Vec<Run<'a>>,
    exit_code: i64,
    output: &'a str,
) -> Option<Verdict> {
    let ending = Ending {
        script,
        runs,
        exit_code,
        output: Output::read(output),
    };
    let has_ended = script.steps.last()?.joint != Joint::Background;
    let unclear = (has_ended && !ending.runs.is_empty()).then_some(Verdict::Unclear);
    ending.verdict().or(unclear)
}

struct Ending<'a> {
    script: &'a Script,
    runs: Vec<Run<'a>>,
    exit_code: i64,
    output: Output<'a>,
}

impl Ending<'_> {
    fn verdict(&self) -> Option<Verdict> {
        let red = || Some(Verdict::Red(excerpt::of_failure(&self.output)));
        let slip = || Some(Verdict::Slip(excerpt::of_slip(&self.output)));
        if self.runs.is_empty() {
            return match (self.exit_code, self.program_broke()) {
                (0, false) => Some(Verdict::Passed),
                // It may only have printed a log.
                (0, true) => None,
                (_, true) => red(),
                _ if self.only_found_nothing() => None,
                _ => slip(),
            };
        }
        let has_failed = self.exit_code != 0 && !self.only_found_nothing();
        let echoed = Vec::from_iter(self.runs.iter().map(|run| run.echoed_success(&self.output)));
        if !has_failed && echoed.iter().all(|success| *success == Some(true)) {
            return Some(Verdict::Passed);
        }
        let is_known_to_fail = has_failed && self.blames_a_check() || echoed.contains(&Some(false));
        if !is_known_to_fail && status::shows_another_log(self.script) {
            return if has_failed { slip() } else { None };
        }
        let first = self.output.lines.first();
        if first.is_some_and(|line| signs::label("refusal", &line.text).is_some()) {
            return slip();
        }
        if self.output.has(Sign::FailedTest) || self.has_open_diagnostic() {
            return red();
        }
        let is_slip = self.output.slips().last() > self.output.last(Sign::Success);
        if is_slip || NOT_STARTED.contains(&self.exit_code) {
            slip()
        } else if is_known_to_fail
            || self.output.has(Sign::GaveUp)
            || has_failed && self.program_broke()
        {
            red()
        } else if has_failed {
            slip()
        } else if self.ends_in_an_error() {
            red()
        } else {
            let mut runs = self.runs.iter().zip(echoed);
            runs.all(|(run, echoed)| echoed == Some(true) || self.has_passed(run))
                .then_some(Verdict::Passed)
        }
    }

    /// Whether something that is no known check showed a failing test, a compile error or a crash.
    fn program_broke(&self) -> bool {
        let may_be_own_code = self.script.has(|role| matches!(role, Role::Program))
            || !self.script.has(|role| !matches!(role, Role::Neutral));
        let crashed = || {
            let mut lines = self.output.lines.iter();
            lines.any(|line| signs::label("crash", line.text.trim()).is_some())
                && self.output.slips().next().is_none()
        };
        may_be_own_code
            && !status::shows_another_log(self.script)
            && (self.output.has(Sign::FailedTest) || self.output.has(Sign::Diagnostic) || crashed())
    }

    /// Whether the exit code is that of a last step such as `grep`, which had nothing to show.
    fn only_found_nothing(&self) -> bool {
        let mut steps = self.script.steps.iter().rev();
        let last = steps.find(|step| !matches!(step.role, Role::Neutral));
        let ends_in_a_lookup = last.is_some_and(|step| matches!(step.role, Role::Lookup));
        let may_be_a_check = self.runs.iter().any(Run::decides_exit_code) && self.blames_a_check();
        let tells_of_an_error =
            || self.output.has(Sign::Error) || self.output.slips().next().is_some();
        self.exit_code == BROKEN_PIPE
            || self.exit_code == 1
                && ends_in_a_lookup
                && !may_be_a_check
                && !(self.runs.is_empty() && tells_of_an_error())
    }

    /// Whether a failing exit code is a check's rather than that of a step after it.
    fn blames_a_check(&self) -> bool {
        let Some(last) = self.runs.iter().rfind(|run| run.decides_exit_code()) else {
            return false;
        };
        let mut later = self.script.steps[last.index + 1..].iter();
        let seems_well = self.output.has(Sign::Success)
            || last.check.announces_failure
            || last.check.kind != CheckKind::Test;
        later.all(|step| matches!(step.role, Role::Neutral)) || !seems_well
    }

    /// A test may print a compiler's words and still pass, which its summary then says.
    fn has_open_diagnostic(&self) -> bool {
        let finding = self.output.last(Sign::Diagnostic);
        let only_tests = self
            .runs
            .iter()
            .all(|run| run.check.kind == CheckKind::Test);
        finding.is_some() && (!only_tests || finding > self.output.last(Sign::Success))
    }

    /// As when a runner crashes before it can sum up.
    fn ends_in_an_error(&self) -> bool {
        let only_checks = !self
            .script
            .has(|role| matches!(role, Role::Program | Role::Chore));
        let may_have_crashed = |run: &Run<'_>| {
            let would_have_said_so = run.check.is_task && run.check.announces_failure;
            run.shown(&self.output) != Shown::Unknown && !would_have_said_so
        };
        // Mocha and Node end on the stack trace of the last failure.
        let mut last_lines = self.output.lines.iter().rev().take(8);
        let ends_in_a_trace = last_lines.any(|line| {
            excerpt::is_frame(&line.text) && line.text.contains(':')
                || line.text.contains("ERR_ASSERTION")
        });
        only_checks
            && (self.output.has(Sign::Error) || ends_in_a_trace)
            && !self.output.has(Sign::Success)
            && self.runs.iter().all(may_have_crashed)
    }

    /// For a run that showed no sign of failure.
    fn has_passed(&self, run: &Run<'_>) -> bool {
        let sounds_well = || {
            self.output.lines.iter().rev().take(10).all(|line| {
                let text = line.text.to_ascii_lowercase();
                let is_a_diff = run.check.kind == CheckKind::Style
                    && text.starts_with(['+', '-', ' '])
                    && !text.starts_with("---");
                !is_a_diff
                    && !["error", "fail", "killed"]
                        .iter()
                        .any(|it| text.contains(it))
            })
        };
        let would_have_complained = run.check.announces_failure || is_silent_when_well(run.check);
        let has_success = self.output.has(Sign::Success);
        self.exit_code == 0 && run.decides_exit_code()
            || match run.shown(&self.output) {
                Shown::Unknown => false,
                _ if has_success => true,
                Shown::Failures => sounds_well(),
                Shown::End => {
                    self.ends_on_its_banner(run)
                        || (would_have_complained || self.ran_only_silent_checks(run))
                            && sounds_well()
                }
            }
    }

    /// Whether a task printed nothing after the script that it ran. No check fails without a word.
    fn ends_on_its_banner(&self, run: &Run<'_>) -> bool {
        let last = self.output.lines.last();
        // A test runner sums up when it has run at all.
        run.check.is_task
            && last.map_or(run.check.kind != CheckKind::Test, |line| {
                banner(&line.text).is_some()
            })
    }

    /// Whether a task such as `check` shows that it stands for no more than a compiler or a linter.
    fn ran_only_silent_checks(&self, run: &Run<'_>) -> bool {
        let mut lines = self.output.lines.iter().rev();
        let script = lines
            .find_map(|line| banner(&line.text))
            .map(Script::read)
            .unwrap_or_default();
        let is_silent =
            |step: &Step| matches!(&step.role, Role::Check(check) if is_silent_when_well(check));
        run.check.is_task && !script.steps.is_empty() && script.steps.iter().all(is_silent)
    }
}

fn is_silent_when_well(check: &Check) -> bool {
    !matches!(check.kind, CheckKind::Test | CheckKind::Everything)
}

/// The script that npm, pnpm, Yarn, Bun or Composer says it is about to run. Jest marks a line of
/// source alike, but with its number.
fn banner(line: &str) -> Option<&str> {
    let script = line.strip_prefix("> ").or(line.strip_prefix("$ "))?;
    script
        .starts_with(|it: char| it.is_alphabetic() || it == '.')
        .then_some(script)
}
