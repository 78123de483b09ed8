//! What one line of a check's output says.

use super::script::Names;
use crate::text::Phrases;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// Names a test that failed, or counts those that did.
    FailedTest,
    /// A compiler's or a linter's finding, or their count.
    Diagnostic,
    /// A runner's or a wrapper's last word on a failure, which gives no cause.
    GaveUp,
    /// Tells of an error, as a test that passes may do too.
    Error,
    Success,
}

const FAILED_TEST_STARTS: &[&str] = &[
    "--- FAIL",
    "FAIL ",
    "FAIL\t",
    "FAIL:",
    "FAILED ",
    "FAILED:",
    "FAILURES!",
    "ERRORS!",
    "[  FAILED  ]",
    "[FAIL]",
    "(fail) ",
    "not ok ",
    "Failed! ",
    "Test Run Failed",
    "test result: FAILED",
    "error: test failed",
    "error: test run failed",
    "error: doctest failed",
    "** TEST FAILED",
    "The following tests FAILED",
    "rspec ./",
];
const DIAGNOSTIC_STARTS: &[&str] = &[
    "error[",
    "error TS",
    "error: could not compile",
    "Failed to compile",
    "Type error: ",
    "** (CompileError)",
    "== Compilation error",
    "Would reformat",
    "Diff in ",
    "[warn] Code style issues",
];
const GAVE_UP_STARTS: &[&str] = &[
    "npm ERR!",
    "npm error",
    "ELIFECYCLE",
    "ERR_PNPM",
    "error Command failed",
    "error: script ",
    "error: Recipe ",
    "error: recipe ",
    "error during build",
    "task: Failed to run",
    "ERROR task failed",
    "ERROR  run failed",
    "rake aborted!",
    "ninja: build stopped",
    "BUILD FAILED",
    "FAILURE: Build",
    "Build FAILED",
    "Build failed",
    "BUILD FAILURE",
    "[ERROR] Failed to execute goal",
    "[ERROR] [Help 1]",
    "[ERROR] Re-run Maven",
    "** BUILD FAILED",
    "collect2: error",
];
const SUCCESS_STARTS: &[&str] = &[
    "ok  \t",
    "ok \t",
    "test result: ok",
    "OK (",
    "Passed! ",
    "[  PASSED  ]",
    "All checks passed",
    "All matched files use",
    "Success: no issues",
    "[OK] No errors",
    "BUILD SUCCESS",
    "Build succeeded",
    "Build complete",
    "** BUILD SUCCEEDED",
    "** TEST SUCCEEDED",
    "Finished `",
    "✓ built in",
    "✓ Compiled successfully",
    "100% tests passed",
];
/// In lower case. They show that the check never got to the code.
static SLIPS: Phrases = Phrases::new(&[
    "command not found",
    ": not found",
    "is not recognized as",
    "no such file or directory",
    "cannot find path",
    "cannot find the path",
    "permission denied",
    "operation not permitted",
    "read-only file system",
    "no space left on device",
    "unknown flag",
    "unknown shorthand flag",
    "unknown option",
    "unknown command",
    "unknown argument",
    "unknown switch",
    "unknown compiler option",
    "unknown command-line option",
    "unknown lifecycle phase",
    "unrecognized argument",
    "unrecognized option",
    "unrecognized command",
    "unexpected argument",
    "invalid option",
    "bad option",
    "flag provided but not defined",
    "a parameter cannot be found",
    "no such command",
    "no such option",
    "missing script",
    "no rule to make target",
    "no makefile found",
    "does not contain recipe",
    "no task ",
    "not found in root project",
    "no pom in this directory",
    "could not find `cargo.toml`",
    "did not match any package",
    "no test target named",
    "could not read package.json",
    "cannot find main module",
    "does not contain main module",
    "directory not found",
    "no go files",
    "can't load config",
    "matched no packages",
    "no tests found",
    "no test files found",
    "no tests ran",
    "/ 0 selected",
    "no files matching the pattern",
    "no matches found",
    "specify a project or solution file",
    "project file does not exist",
    "could not locate gemfile",
    "could not open input file",
    ": no module named",
    ".lock': file exists",
    "waiting to lock",
    "lock file",
    "parallel golangci-lint is running",
    "could not resolve host",
    "dial tcp: lookup",
    "syntax error near unexpected token",
]);

pub fn of(line: &str) -> Option<Sign> {
    let line = line.trim();
    plain(line).or_else(|| plain(without_label(line)?))
}

/// What follows the label that a parallel runner or a container puts before each line.
pub fn without_label(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(' ')?;
    let rest = rest.trim_start();
    let is_label = label.starts_with('[') && label.ends_with(']')
        || label.ends_with(':') && label.matches(':').count() > 1 && location(label).is_none();
    if is_label {
        return Some(rest);
    }
    let after = ["| ", "test: ", "lint: ", "build: ", "typecheck: "];
    let rest = after.iter().find_map(|mark| rest.strip_prefix(mark))?;
    // A compiler quotes source as `12 | text`.
    label.parse::<u32>().is_err().then(|| rest.trim_start())
}

fn plain(line: &str) -> Option<Sign> {
    let first = line.as_bytes().first()?;
    let starts = |table: &[&str]| {
        let mut starts = table.iter();
        starts.any(|start| start.as_bytes()[0] == *first && line.starts_with(start))
    };
    if line == "FAIL" || line.ends_with("[setup failed]") || is_make_error(line) {
        Some(Sign::GaveUp)
    } else if is_passing_test(line) {
        None
    } else if starts(FAILED_TEST_STARTS) || names_a_failed_test(line) {
        (!line.contains("# TODO")).then_some(Sign::FailedTest)
    } else if starts(DIAGNOSTIC_STARTS) || is_diagnostic(line) {
        Some(Sign::Diagnostic)
    } else if starts(GAVE_UP_STARTS) {
        Some(Sign::GaveUp)
    } else if starts(SUCCESS_STARTS)
        || line == "OK"
        || line == "PASS"
        || line
            .trim_end_matches(['.', '!'])
            .ends_with("All tests passed")
    {
        Some(Sign::Success)
    } else if is_error(line) {
        Some(Sign::Error)
    } else {
        tally(line)
    }
}

/// Its name may say anything.
fn is_passing_test(line: &str) -> bool {
    let starts = [
        "--- PASS",
        "--- SKIP",
        "=== RUN",
        "=== CONT",
        "PASS ",
        "(pass)",
        "# Subtest",
        "[+] ",
    ];
    starts.iter().any(|start| line.starts_with(start))
        || line.starts_with(['✓', '✔', '√'])
            && !line.contains("uilt in")
            && !line.contains("Compiled")
        || line.ends_with("... ok")
        || line.strip_prefix("ok ").is_some_and(starts_with_digit)
}

fn names_a_failed_test(line: &str) -> bool {
    let marks = ["✕ ", "× ", "✗ ", "✘ ", "⨯ ", "✖ ", "● ", "[-] "];
    let after_mark = marks.iter().find_map(|mark| line.strip_prefix(mark));
    // The same marks head ESLint's count, Next.js's legend and Jest's notices.
    let is_notice = |name: &str| {
        name == "Console" || name.starts_with("Validation ") || name.starts_with("Unrecognized CLI")
    };
    after_mark.is_some_and(|name| {
        !starts_with_digit(name) && !name.trim_start().starts_with(['(', '/']) && !is_notice(name)
    }) || line.ends_with("Some tests failed.")
        || line.ends_with(" FAILED") && !line.starts_with("BUILD") && !line.starts_with("> Task")
        || line.starts_with("==") && Names("FAILURES ERRORS").has(line.trim_matches(['=', ' ']))
        || line.ends_with("... FAIL")
        || line.ends_with("<<< FAILURE!")
        || line.ends_with("[FAIL]")
        || line.starts_with("Failed ") && line.ends_with("s]")
        || line.starts_with("ERROR ") && line.contains(".py")
}

fn is_make_error(line: &str) -> bool {
    (line.starts_with("make") || line.starts_with("gmake")) && line.contains(": *** ")
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

/// For `a.rs:1:2: text`, `a.ts(1,2): text` and the like: whether a column is given, and the text.
pub fn location(line: &str) -> Option<(bool, &str)> {
    let (place, text) = line.split_once(' ').unwrap_or((line, ""));
    let is_numeric = |character: char| character.is_ascii_digit() || ":,()[]".contains(character);
    let file = place.trim_end_matches(is_numeric);
    let numbers = place[file.len()..].split(|character: char| !character.is_ascii_digit());
    let numbers = numbers.filter(|number| !number.is_empty()).count();
    let (_, ending) = file.rsplit_once('.')?;
    let is_file = (1..=6).contains(&ending.len())
        && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
        && place[file.len()..].starts_with([':', '(']);
    let is_closed = place.ends_with([':', ']']) || text.starts_with("- ");
    (is_file && is_closed && numbers > 0)
        .then(|| (numbers > 1, text.trim_start_matches([' ', '-'])))
}

fn is_diagnostic(line: &str) -> bool {
    let says = |text: &str, words: &[&str]| words.iter().any(|word| text.starts_with(word));
    if let Some((has_column, text)) = location(line.trim_start_matches("vet: ")) {
        return says(text, &["error:", "fatal error:"])
            || has_column
                && !text.is_empty()
                && !says(text, &["warn", "note", "info", "remark", "required from"]);
    }
    // ESLint's `12:5  error  text`, and Kotlin's.
    let after_position = line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ':');
    starts_with_digit(line) && after_position.trim_start().starts_with("error  ")
        || line.starts_with("e: ") && line.contains(".kt")
        || line.contains(" would be reformatted") && !line.starts_with('0')
}

fn is_error(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or(line);
    let name = first.split([':', '[']).next().unwrap_or(first);
    let is_named = ["Error", "Exception", "Failure"]
        .iter()
        .any(|end| name.ends_with(end));
    is_named && (first.ends_with(':') || line.contains("]: ") || first.contains('.'))
        || matches!(
            first,
            "error:" | "ERROR:" | "fatal:" | "panic:" | "E" | "Traceback"
        )
        || line.starts_with("thread '") && line.contains("panicked")
}

/// Reads a summary such as `2 failed, 10 passed`, `Failures: 0, Errors: 1` or `# fail 3`.
fn tally(line: &str) -> Option<Sign> {
    const FAILED: Names = Names("failed failing fail failure failures");
    const FOUND: Names = Names("error errors issue issues offense offenses violation violations");
    const PASSED: Names = Names("passed passing pass");
    /// Whatever else a summary says. One other word is allowed, and more make it prose.
    const FILLER: Names = Names(
        "test tests suite suites file files spec specs example examples run runs ran total in of \
         out and with found skipped skip skips pending todo ignored deselected xfailed xpassed \
         warning warnings problem problems assertions doctest doctests properties excluded \
         executed unexpected seconds completed checked source inspected detected autocorrectable \
         summary s ms m flaky generated time elapsed sec succeeded canceled duration the same \
         inconclusive notrun risky incomplete did not",
    );
    if line.len() > 160 || !line.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let line = line.to_ascii_lowercase();
    if !["fail", "pass", "error", "issue", "offense", "violation"]
        .iter()
        .any(|it| line.contains(it))
    {
        return None;
    }
    let line = line.split(", starting at").next()?;
    let words =
        line.split(|character: char| !character.is_ascii_alphanumeric() && character != '.');
    let words = Vec::from_iter(
        words
            .map(|word| word.trim_matches('.'))
            .filter(|it| !it.is_empty()),
    );
    let is_counted = |word: &str| FAILED.has(word) || FOUND.has(word) || PASSED.has(word);
    let others = words.iter().filter(|word| {
        !starts_with_digit(word) && !is_counted(word) && !FILLER.has(word) && !word.contains('.')
    });
    if others.count() > usize::from(words.len() > 4) {
        return None;
    }
    let count_follows =
        |word: &str| line.contains(&format!("{word}:")) || line.starts_with(['#', 'ℹ']);
    let mut sign = None;
    for (index, word) in words
        .iter()
        .enumerate()
        .filter(|(_, word)| is_counted(word))
    {
        let mut before = words[..index]
            .iter()
            .rev()
            .skip_while(|it| it.starts_with("test"));
        let after = words.get(index + 1).filter(|_| count_follows(word));
        let number = |word: Option<&&str>| word?.parse::<u32>().ok();
        match number(after).or_else(|| number(before.next())) {
            Some(1..) if FAILED.has(word) => return Some(Sign::FailedTest),
            Some(1..) if FOUND.has(word) => sign = Some(Sign::Diagnostic),
            Some(0) if PASSED.has(word) => {}
            Some(_) => sign = sign.or(Some(Sign::Success)),
            None => {}
        }
    }
    sign
}

/// Ruff gives a finding as its rule and message, with the place on the next line.
pub fn is_finding_above(line: &str, next: &str) -> bool {
    let rule = line.split(' ').next().unwrap_or(line);
    next.trim_start().starts_with("--> ")
        && rule.starts_with(|character: char| character.is_ascii_uppercase())
        && rule.ends_with(|character: char| character.is_ascii_digit())
}

pub fn is_crash(line: &str) -> bool {
    let starts = [
        "Traceback (",
        "panic:",
        "thread '",
        "Exception in thread",
        "Unhandled exception",
        "AssertionError",
        "TypeError",
        "ReferenceError",
        "SyntaxError",
        "PHP Fatal error",
        "Segmentation fault",
        "Node.js v",
        "** (",
    ];
    let line = line.trim();
    line == "FAIL" || starts.iter().any(|start| line.starts_with(start))
}

pub fn is_slip(line: &str) -> bool {
    let line = line.trim().to_ascii_lowercase();
    let only_waits = line.starts_with("blocking waiting");
    let is_import = || line.contains("modulenotfounderror") || line.contains("importerror");
    line.starts_with("usage:")
        || SLIPS.occur_in(line.as_bytes()) && !only_waits && !is_import() && !line.contains("warn")
}
