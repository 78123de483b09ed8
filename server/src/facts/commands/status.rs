//! Follows one check's exit status and output through the rest of its command line.

use super::is;
use super::output::Output;
use super::runners::{Check, CheckKind};
use super::script::{Role, Script, Step};
use super::shell::Joint;
use crate::text::table::has;

/// How much of a check's output was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    Unknown,
    /// Whatever would tell of a failure, as by `grep FAIL`.
    Failures,
    End,
}

pub struct Run<'a> {
    script: &'a Script,
    pub index: usize,
    pub check: &'a Check,
}

impl<'a> Run<'a> {
    pub fn all(script: &'a Script) -> Vec<Self> {
        let run = |(index, check)| Self {
            script,
            index,
            check,
        };
        script.checks().map(run).collect()
    }

    /// The last step of the pipeline that the step at `index` is in.
    fn pipeline_end(&self, index: usize) -> usize {
        let steps = &self.script.steps;
        let end = (index..steps.len()).find(|at| steps[*at].joint != Joint::Pipe);
        end.unwrap_or(steps.len() - 1)
    }

    fn keeps_its_status(&self) -> bool {
        let is_piped = self.pipeline_end(self.index) != self.index;
        // Pester exits with 0 unless told otherwise.
        (!is_piped || self.script.pipes_fail) && self.check.name != "invoke-pester"
    }

    /// Whether the command line fails whenever this check does.
    pub fn decides_exit_code(&self) -> bool {
        let steps = &self.script.steps;
        let mut end = self.pipeline_end(self.index);
        while end + 1 < steps.len() {
            let next = &steps[end + 1];
            match steps[end].joint {
                Joint::And => end = self.pipeline_end(end + 1),
                Joint::Then if self.script.stops_at_failure => break,
                Joint::Then | Joint::Or if next.program == "exit" && next.arguments != ["0"] => {
                    break;
                }
                _ => return false,
            }
        }
        self.keeps_its_status() && steps[end].joint != Joint::Background
    }

    /// Whether it passed, where the line goes on to print that: `; echo $?`, `|| echo failed`.
    pub fn echoed_success(&self, output: &Output<'_>) -> Option<bool> {
        let end = self.pipeline_end(self.index);
        let echo = self.script.steps.get(end + 1)?;
        let text = is("echo", &echo.program).then(|| echo.arguments.join(" "))?;
        let mut lines = output.lines.iter().rev().map(|line| line.text.trim());
        let own_status = ["$?", "${?}"]
            .into_iter()
            .filter(|_| self.keeps_its_status());
        let mut variables =
            own_status.chain(["${PIPESTATUS[0]}", "${pipestatus[1]}", "$LASTEXITCODE"]);
        if let Some((before, after)) = variables.find_map(|variable| text.split_once(variable)) {
            let code = |line: &str| {
                let code = line
                    .strip_prefix(before.trim_start())?
                    .strip_suffix(after.trim_end())?;
                code.parse::<i64>().ok()
            };
            // Where several checks print theirs alike, any failure counts.
            return lines.filter_map(code).map(|code| code == 0).min();
        }
        let is_printed = self.keeps_its_status() && lines.any(|line| line == text.trim());
        match self.script.steps[end].joint {
            Joint::And if self.keeps_its_status() && !text.contains(['$', '\\', '%']) => {
                (!text.trim().is_empty() && !text.starts_with('-')).then_some(is_printed)
            }
            Joint::Or if is_printed => Some(false),
            _ => None,
        }
    }

    pub fn shown(&self, output: &Output<'_>) -> Shown {
        let steps = &self.script.steps;
        let end = self.pipeline_end(self.index);
        if steps[self.index].hides_errors || steps[end].joint == Joint::Background {
            return Shown::Unknown;
        }
        let through = |filters: &[Step]| {
            let shown = filters
                .iter()
                .map(|filter| self.lets_through(filter, output));
            shown.min().unwrap_or(Shown::End)
        };
        let direct = through(&steps[self.index + 1..=end]);
        let Some(file) = &steps[end].writes else {
            return direct;
        };
        let readers = (end + 1..steps.len()).filter(|at| steps[*at].arguments.contains(file));
        let read = readers
            .map(|at| through(&steps[at..=self.pipeline_end(at)]))
            .max();
        direct.min(read.unwrap_or(Shown::Unknown))
    }

    fn lets_through(&self, filter: &Step, output: &Output<'_>) -> Shown {
        let arguments = filter.arguments.join(" ").to_ascii_lowercase();
        let has_flag = |letter: char| {
            let mut flags = filter.arguments.iter();
            flags.any(|it| it.starts_with('-') && it.len() <= 4 && it.contains(letter))
        };
        let program = filter.program.as_str();
        let selects = program.starts_with("select") && !is("search", program);
        if program == "head" || selects && arguments.contains("-first") {
            let mut numbers = arguments.split(|character: char| !character.is_ascii_digit());
            let limit = numbers.find_map(|number| number.parse().ok()).unwrap_or(10);
            let prints_only_errors =
                self.check.kind != CheckKind::Test && has("go tsc", &self.check.name);
            match prints_only_errors || output.line_count < limit && !has_flag('c') {
                true => Shown::End,
                false => Shown::Unknown,
            }
        } else if is("keeps-the-end", program) || selects {
            Shown::End
        } else if !is("search", program) || has_flag('c') || has_flag('q') {
            Shown::Unknown
        } else {
            let tests = matches!(self.check.kind, CheckKind::Test | CheckKind::Everything);
            let names_failures = match tests {
                true => arguments.contains("fail") || arguments.contains("test result"),
                // Go's compiler and linters never say "error".
                false => arguments.contains("error") && !self.check.name.starts_with("go"),
            };
            match (has_flag('v'), names_failures) {
                (true, false) => Shown::End,
                (false, true) => Shown::Failures,
                _ => Shown::Unknown,
            }
        }
    }
}

/// Whether the line also prints a log that it did not write, whose failures may be old.
pub fn shows_another_log(script: &Script) -> bool {
    let is_log = |file: &&String| {
        file.rsplit_once('.')
            .is_some_and(|(_, ending)| has("log out txt", ending))
    };
    let readers = script.steps.iter().filter(|step| {
        matches!(step.role, Role::Lookup)
            && (is("reader", &step.program) || is("search", &step.program))
    });
    let mut logs = readers.flat_map(|step| &step.arguments).filter(is_log);
    logs.any(|file| !script.writes(file))
}
