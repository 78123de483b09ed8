use super::*;
use crate::text::table;

fn judge(command: &str, exit_code: i64, output: &str) -> Option<Verdict> {
    judge_lazily(command, exit_code, || output)
}

#[derive(Debug, PartialEq, Clone, Copy)]
enum Is {
    Passed,
    Red,
    Slip,
    Unknown,
}

fn assert_all(expected: Is, cases: &[(&str, i64, &str)]) {
    let wrong = cases.iter().filter_map(|(command, exit_code, output)| {
        let found = match judge(command, *exit_code, output) {
            Some(Verdict::Passed) => Is::Passed,
            Some(Verdict::Red(_)) => Is::Red,
            Some(Verdict::Slip(_)) => Is::Slip,
            Some(Verdict::Unclear) | None => Is::Unknown,
        };
        (found != expected).then(|| format!("{found:?}: {command} => {output:?}"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "not {expected:?}:\n{}", wrong.join("\n"));
}

fn excerpt(command: &str, output: &str) -> String {
    match judge(command, 1, output) {
        Some(Verdict::Red(text) | Verdict::Slip(text)) => text,
        other => panic!("{command}: {other:?}"),
    }
}

#[test]
fn looking_around_and_relay_do_not_matter() {
    for command in [
        "grep -r 'a|b' src",
        "cd web && rg -n \"x; y\" . 2>&1 | head -5",
        "cat a.txt; echo ---; ls b",
        "git -C web --no-pager diff --quiet",
        "relay update --summary \"npm test && more\"",
        "RELAY_DATA_DIR=/d /opt/bin/relay show a",
        "& 'C:\\Program Files\\Relay\\relay.exe' handoff",
        "cat > /tmp/notes.md <<'EOF'\nnpm test\nEOF",
        "for f in *.rs; do wc -l $f; done",
        "test -f Cargo.toml",
        "",
    ] {
        assert!(!matters(command), "{command}");
    }
    for command in [
        "npm test",
        "cargo test | grep FAILED",
        "git push",
        "./relay-tests.sh",
    ] {
        assert!(matters(command), "{command}");
        assert_eq!(judge(command, 130, "FAIL a"), None, "stopped by the user");
    }
}

#[test]
fn checks_are_known_behind_launchers_and_wrappers() {
    for command in [
        "CI=1 timeout 60 npx --yes vitest run",
        "uv run --with pytest-cov python3.12 -m pytest -x",
        "bundle exec rspec spec/cart_spec.rb",
        "pnpm --filter web run test:unit",
        "yarn workspace web typecheck",
        "cargo +nightly fmt --all -- --check",
        "mise exec go@1 -- go vet ./...",
        "docker compose exec -T web python manage.py test",
        "bash -lc 'cd api && mix test'",
        ".\\gradlew.bat :app:testDebugUnitTest",
        "$env:CI='1'; & \"C:\\Program Files\\dotnet\\dotnet.exe\" test",
        "pwsh -NoProfile -Command \"Invoke-Pester\"",
        "./mvnw -q clean install",
        "php artisan test",
        "vendor/bin/phpunit",
        "xcodebuild -scheme Shop test",
        "cmake --build out",
        "make -j8",
        "just lint",
        "bash scripts/test.sh",
        "node --test",
        "out=$(go test ./... 2>&1)",
        "if ! ruff check .; then echo no; fi",
    ] {
        assert!(is_check(command), "{command}");
    }
    for command in [
        "git commit -m \"$(cat <<'EOF'\nSay \"why\"; it's\nnpm test\nEOF\n)\"",
        "echo npm test",
        "npm install jest",
        "npm ci",
        "npm run dev",
        "npm run format",
        "cargo fmt",
        "cargo run -- test",
        "cargo publish --dry-run",
        "pytest --version",
        "pip install pytest",
        "make clean",
        "mkdir build",
        "python -c 'import pytest'",
        "python check_prices.py",
        "gh pr checks 12",
        "ls # && npm test",
    ] {
        assert!(!is_check(command), "{command}");
    }
}

/// A command, the end of its output when it fails, and when it passes.
const RUNNERS: &[(&str, &str, &str)] = &[
    (
        "go test ./...",
        "ok  \tshop/tax\t0.1s\nFAIL",
        "ok  \tshop/tax\t(cached)",
    ),
    (
        "go build ./...",
        "# shop\n./cart.go:3:9: undefined: tax",
        "",
    ),
    ("golangci-lint run", "2 issues:\n* unused: 2", "0 issues."),
    (
        "cargo test",
        "test result: FAILED. 3 passed; 1 failed",
        "test result: ok. 4 passed; 0 failed",
    ),
    (
        "cargo nextest run",
        "Summary [ 0.1s] 4 tests run: 3 passed, 1 failed",
        "Summary [ 0.1s] 4 tests run: 4 passed",
    ),
    (
        "cargo clippy",
        "error: could not compile `shop`",
        "warning: unused\n    Finished `dev` profile",
    ),
    (
        "npm test",
        "Tests:       1 failed, 3 passed, 4 total",
        "Error: logged\nTests:  4 passed, 4 total",
    ),
    (
        "npx vitest run",
        " Test Files  1 failed | 2 passed (3)",
        " ✓ retries 3 failed\n Tests  9 passed (9)",
    ),
    (
        "npx mocha",
        "  3 passing (9ms)\n  1 failing",
        "  4 passing (9ms)",
    ),
    (
        "node --test",
        "# pass 1\n# fail 1\n# todo 0",
        "# pass 2\n# fail 0",
    ),
    ("node --test", "ℹ pass 1\nℹ fail 1", "ℹ pass 2\nℹ fail 0"),
    ("bun test", " 3 pass\n 1 fail", " 4 pass\n 0 fail"),
    (
        "deno test",
        "FAILED | 1 passed | 1 failed (4ms)",
        "ok | 2 passed | 0 failed (4ms)",
    ),
    (
        "npx playwright test",
        "  1 failed\n  3 passed (2.1s)",
        "  4 passed (2.1s)",
    ),
    (
        "npx tsc --noEmit",
        "src/a.ts(3,7): error TS2322: Wrong type.",
        "",
    ),
    (
        "npx tsc --pretty",
        "Found 2 errors in the same file, starting at: src/a.ts:3",
        "",
    ),
    (
        "npm run lint",
        "✖ 3 problems (1 error, 2 warnings)",
        "✖ 2 problems (0 errors, 2 warnings)",
    ),
    ("npm run build", "Failed to compile.", "✓ built in 1.2s"),
    (
        "pnpm -r test",
        "web test:  FAIL  a.test.ts",
        "web test:  Tests  2 passed (2)",
    ),
    (
        "turbo run test",
        "web:test: Tests: 1 failed, 1 total",
        "web:test: Tests: 1 passed, 1 total",
    ),
    (
        "pytest",
        "=== 1 failed, 3 passed in 0.12s ===",
        "=== 4 passed, 1 xfailed in 0.12s ===",
    ),
    (
        "pytest -q",
        "2 errors in 0.31s",
        "4 passed, 2 warnings in 0.31s",
    ),
    (
        "python -m unittest",
        "Ran 4 tests in 0.1s\n\nFAILED (failures=1)",
        "Ran 4 tests in 0.1s\n\nOK",
    ),
    (
        "mypy .",
        "Found 1 error in 1 file (checked 9 source files)",
        "Success: no issues found in 9 source files",
    ),
    (
        "pyright",
        "1 error, 0 warnings, 0 informations",
        "0 errors, 0 warnings, 0 informations",
    ),
    ("ruff check", "Found 2 errors.", "All checks passed!"),
    ("flake8", "./a.py:1:1: F401 'os' imported but unused", ""),
    (
        "mvn test",
        "[ERROR] Tests run: 4, Failures: 1, Errors: 0",
        "[INFO] Tests run: 4, Failures: 0, Errors: 0",
    ),
    (
        "mvn compile",
        "[INFO] BUILD FAILURE",
        "[INFO] BUILD SUCCESS",
    ),
    (
        "./gradlew test",
        "BUILD FAILED in 3s",
        "BUILD SUCCESSFUL in 3s",
    ),
    (
        "sbt test",
        "[info] Tests: succeeded 3, failed 1, canceled 0\n[info] *** 1 TEST FAILED ***",
        "[info] All tests passed.",
    ),
    (
        "dotnet test",
        "Failed!  - Failed: 1, Passed: 3",
        "Passed!  - Failed: 0, Passed: 4",
    ),
    (
        "dotnet build",
        "    0 Warning(s)\n    2 Error(s)",
        "    1 Warning(s)\n    0 Error(s)",
    ),
    ("rspec", "4 examples, 1 failure", "4 examples, 0 failures"),
    (
        "bin/rails test",
        "4 runs, 9 assertions, 0 failures, 1 errors, 0 skips",
        "4 runs, 9 assertions, 0 failures, 0 errors, 0 skips",
    ),
    (
        "rubocop",
        "9 files inspected, 2 offenses detected",
        "9 files inspected, no offenses detected",
    ),
    (
        "phpunit",
        "Tests: 4, Assertions: 9, Failures: 1.",
        "OK (4 tests, 9 assertions)",
    ),
    (
        "phpstan analyse",
        " [ERROR] Found 2 errors",
        " [OK] No errors",
    ),
    (
        "ctest",
        "75% tests passed, 1 tests failed out of 4",
        "100% tests passed, 0 tests failed out of 4",
    ),
    (
        "gcc a.c",
        "a.c:1:10: fatal error: b.h: No such file or directory",
        "a.c:1:9: warning: unused",
    ),
    (
        "make test",
        "make: *** [Makefile:2: test] Error 1",
        "./run-all\ndone",
    ),
    (
        "swift test",
        "Executed 4 tests, with 1 failure (0 unexpected) in 0.1 (0.1) seconds",
        "Executed 4 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds",
    ),
    (
        "mix test",
        "1 doctest, 4 tests, 1 failure",
        "1 doctest, 4 tests, 0 failures",
    ),
    (
        "flutter test",
        "00:02 +3 -1: Some tests failed.",
        "00:02 +4: All tests passed!",
    ),
    (
        "just test",
        "error: Recipe `test` failed on line 2 with exit code 1",
        "done",
    ),
    (
        "mise run lint",
        "[lint] ERROR task failed",
        "Finished in 1.2s",
    ),
    (
        "Invoke-Pester",
        "Tests Passed: 3, Failed: 1, Skipped: 0",
        "Tests Passed: 4, Failed: 0, Skipped: 0",
    ),
];

#[test]
fn the_output_tells_where_the_exit_code_is_hidden() {
    for hiding in [
        " 2>&1 | tail -20",
        " 2>&1 | head -50",
        " || true",
        "; echo finished",
        " > out.log 2>&1; tail out.log",
        " 2>&1 | Select-Object -Last 20",
    ] {
        let commands = Vec::from_iter(RUNNERS.iter().map(|row| format!("{}{hiding}", row.0)));
        let rows = || commands.iter().map(String::as_str).zip(RUNNERS);
        assert_all(
            Is::Red,
            &Vec::from_iter(rows().map(|(it, row)| (it, 0, row.1))),
        );
        assert_all(
            Is::Passed,
            &Vec::from_iter(rows().map(|(it, row)| (it, 0, row.2))),
        );
    }
}

#[test]
fn red_checks() {
    assert_all(
        Is::Red,
        &[
            ("npm test", 1, ""),
            ("npm ci && npm test", 1, "boom"),
            ("sh -c 'echo FAIL cart; exit 3'", 3, "FAIL cart"),
            (
                "node scripts/prices.js",
                1,
                "AssertionError [ERR_ASSERTION]: 1 == 2",
            ),
            (
                "python app.py",
                1,
                "Traceback (most recent call last):\nKeyError: 'tax'",
            ),
            ("cargo run", 101, "error[E0425]: cannot find value `tax`"),
            ("go build && ./shop", 2, "panic: no tax"),
            (
                "npx mocha | tail -1",
                0,
                "  at Context.<anonymous> (test/a.js:1:68)",
            ),
            ("pytest | head -1", 0, "===== FAILURES ====="),
            (
                "ruff check | head -2",
                0,
                "F401 `os` is unused\n --> a.py:1:8",
            ),
            (
                "ruff format --check | tail -1",
                0,
                "1 file would be reformatted",
            ),
            ("npm test && relay update", 1, "boom"),
            (
                "pytest",
                1,
                "E  FileNotFoundError: No such file or directory\n1 failed in 0.1s",
            ),
            (
                "pytest",
                2,
                "E  ModuleNotFoundError: No module named 'cart'",
            ),
            ("cargo test 2>&1 | grep FAILED", 0, "test adds ... FAILED"),
            (
                "cargo test",
                101,
                "Blocking waiting for file lock on build directory\nSIGSEGV",
            ),
            (
                "go vet ./... | head; go test ./... | tail",
                0,
                "a.go:1:2: unreachable\nok  \tshop\t1s",
            ),
            ("npm test >/dev/null 2>&1; echo \"exit: $?\"", 0, "exit: 1"),
            ("npm test | tail -1; echo rc=${PIPESTATUS[0]}", 0, "rc=2"),
            ("npm test &>/dev/null && echo good || echo bad", 0, "bad"),
            ("set -o pipefail; npm test | tail -1", 1, "boom"),
            (
                "npm test 2>&1 | tail",
                0,
                "SyntaxError: Unexpected token\n    at load (a.js:1:2)",
            ),
            ("npm test | tail", 0, "\u{1b}[31m1 failing\u{1b}[0m\r\n"),
            ("(cd web; npm test) 2>&1 | tail", 0, "1 failing"),
            (
                "for p in a b; do go test ./$p; done | tail",
                0,
                "FAIL\tshop/a\t1s\nok  \tshop/b\t1s",
            ),
        ],
    );
}

#[test]
fn passes() {
    assert_all(
        Is::Passed,
        &[
            ("npm test", 0, "FAIL is what this test prints"),
            ("npm test && cat old.log", 0, "1 failing"),
            ("go test ./... 2>&1 | grep FAIL", 1, ""),
            ("go test ./... 2>&1 | grep -v '^ok'", 1, ""),
            ("cargo build 2>&1 | grep -E '^error' | head", 0, ""),
            (
                "cargo test && grep -r TODO src",
                1,
                "test result: ok. 1 passed; 0 failed",
            ),
            ("npm test >/dev/null; echo $?", 0, "0"),
            ("npm test &>/dev/null && echo good || echo bad", 0, "good"),
            (
                "pytest | tail",
                0,
                "a.c:1:2: error: as expected\n3 passed in 1s",
            ),
            (
                "npm test | tail",
                0,
                "upload gave up after 3 failed attempts\n4 passing",
            ),
            (
                "go build ./... | head -1; git status -s",
                0,
                " M a.go\n M b.go",
            ),
            ("git push", 0, ""),
            (
                "go vet && go test -v | tail",
                0,
                "a_test.go:3: error was expected\nPASS",
            ),
        ],
    );
}

#[test]
fn a_piped_task_that_ends_quietly_has_passed() {
    let banner = "\n> shop@1.0.0 check\n> tsc --noEmit\n";
    let warned = "$ eslint . && tsc\nsrc/a.ts\n  1:1  warning  Odd  odd\nDone in 2s.";
    assert_all(
        Is::Passed,
        &[
            ("npm run check 2>&1 | tail -10", 0, banner),
            ("npm run check | head -20", 0, banner),
            ("npm run check | grep -v warn", 0, banner),
            ("npm run check 2>&1 | Select-Object -Last 5", 0, banner),
            ("npm run -s check | tail", 0, ""),
            ("./scripts/check.sh | tail", 0, ""),
            ("npm test | tail", 0, "> shop@1.0.0 test\n> node test.js"),
            ("yarn verify | tail", 0, warned),
        ],
    );
    assert_all(
        Is::Unknown,
        &[
            ("npm run check | head -3", 0, banner),
            ("npm run check | grep tsc", 0, "> tsc --noEmit"),
            ("npm run check 2>/dev/null | tail", 0, banner),
            ("npm run check | tail", 0, "> tsc && jest\nTime: 2s"),
            ("npm run check | tail", 0, "> tsc\nKilled"),
            ("npm test | tail -1", 0, "> 12 | expect(total).toBe(3)"),
            ("npm test | tail", 0, ""),
        ],
    );
}

#[test]
fn the_tables_bear_out_their_examples() {
    for (section, body) in table::sections(signs::TABLE) {
        for (label, line) in table::examples(body).map(|it| it.split_once(' ').unwrap()) {
            assert_eq!(signs::label(section, line), Some(label), "{line}");
        }
    }
    for (language, body) in table::sections(runners::TABLE) {
        let script = Script::read(table::examples(body).next().unwrap());
        assert_eq!(script.checks().next().unwrap().1.language, language);
    }
}

#[test]
fn slips() {
    assert_all(
        Is::Slip,
        &[
            ("pytest", 127, "sh: pytest: not found"),
            ("pytest 2>&1 | tail", 0, "bash: pytest: command not found"),
            (
                "python -m pytest",
                1,
                "/usr/bin/python: No module named pytest",
            ),
            (
                "pytest tests/typo.py",
                4,
                "ERROR: file or directory not found: tests/typo.py",
            ),
            (
                "cargo test --libs",
                1,
                "error: unexpected argument '--libs' found",
            ),
            (
                "go test -nope",
                2,
                "flag provided but not defined: -nope\nFAIL\tshop\t0.1s\nFAIL",
            ),
            (
                "go test ./typo",
                1,
                "stat /w/typo: directory not found\nFAIL\t./typo [setup failed]",
            ),
            ("npm run tests", 1, "npm error Missing script: \"tests\""),
            (
                "make tests",
                2,
                "make: *** No rule to make target 'tests'.  Stop.",
            ),
            (
                "cd typo && npm test",
                1,
                "cd: typo: No such file or directory",
            ),
            (
                "dotnet test",
                1,
                "The term 'dotnet' is not recognized as a name of a cmdlet",
            ),
            (
                "npx tsc --nope",
                1,
                "error TS5023: Unknown compiler option '--nope'.",
            ),
            (
                "git commit -m x",
                128,
                "fatal: Unable to create '.git/index.lock': File exists.",
            ),
            ("npm test && git push", 1, "4 passing\nrejected"),
            ("go build && ./shop", 1, "error: no database"),
            ("node server.js", 1, "port 3000 is taken"),
            ("gh run view --log-failed", 1, "FAIL cart"),
            (
                "python -c 'import cart'",
                1,
                "Traceback (most recent call last):",
            ),
            (
                "python /tmp/probe.py",
                1,
                "Traceback (most recent call last):",
            ),
            (
                "python app.py typo",
                1,
                "Traceback (most recent call last):\nOSError: No such file or directory",
            ),
            (
                "npx jest --nope",
                1,
                "● Unrecognized CLI Parameter:\n  Unrecognized option \"nope\".",
            ),
            (
                "pytest -k typo",
                5,
                "collected 2 items / 2 deselected / 0 selected",
            ),
        ],
    );
}

#[test]
fn outcomes_that_cannot_be_known() {
    assert_all(
        Is::Unknown,
        &[
            ("cat test.log", 0, "1 failing"),
            (
                "grep FAIL old.log; npm test | tail -1",
                0,
                "FAIL cart\n4 passing",
            ),
            ("npm test > out.log 2>&1; echo done", 0, "done"),
            ("npm test &", 0, ""),
            (
                "python app.py | tail",
                0,
                "Traceback (most recent call last):",
            ),
            ("cargo fmt --check | tail -1", 0, "+fn f() {}"),
            ("npm test | tail -1", 0, "Time: 2s"),
            (
                "go test ./... | head -2",
                0,
                "ok  \tshop/a\t1s\nok  \tshop/b\t1s",
            ),
            ("go test ./... | grep ok", 0, "ok  \tshop/a\t1s"),
            ("go build ./... 2>/dev/null | head", 0, ""),
            ("npx tsc | grep cart.ts", 1, ""),
            ("pytest | grep -c FAILED", 0, "2"),
            ("git fetch && git log | grep cart", 1, ""),
        ],
    );
}

#[test]
fn a_check_that_ran_with_an_unknown_outcome_is_unclear() {
    for (command, exit_code, output, verdict) in [
        ("npm run check | grep error", 1, "", Some(Verdict::Unclear)),
        ("npm test | tail -1", 0, "Time: 2s", Some(Verdict::Unclear)),
        ("npm test &", 0, "", None),
        ("git fetch && git log | grep cart", 1, "", None),
    ] {
        assert_eq!(judge(command, exit_code, output), verdict, "{command}");
    }
}

#[test]
fn the_same_or_a_wider_check_settles() {
    let wider = [
        ("npm test", "npm test -- cart"),
        ("npm test", "npx jest src/cart.test.js -t total"),
        ("npm run test:all", "npm run test:e2e"),
        ("npm run test:e2e", "npx playwright test login"),
        ("npm run lint", "npx eslint src/a.ts"),
        ("npm run build && npm test", "npm test"),
        ("go test ./...", "go test ./cart -run TestTotal -v"),
        ("go test ./cart/...", "go test ./cart/tax/"),
        (
            "go test ./cart -run 'Total|Tax'",
            "go test -run=TestTax ./cart",
        ),
        ("go test ./...", "go build ./cart"),
        ("go test -race ./...", "go test ./..."),
        ("make test", "go test ./cart"),
        ("make check", "make lint"),
        ("mise run test:ci", "go test -tags integration ./..."),
        ("cargo test", "cargo test -p shop --lib cart::total"),
        ("cargo test cart", "cargo test cart::total -- --nocapture"),
        ("cargo clippy", "cargo check"),
        ("pytest tests", "pytest tests/test_cart.py::test_total"),
        ("mvn verify", "mvn test -Dtest=CartTest"),
        ("./gradlew build", "./gradlew test --tests CartTest"),
        ("dotnet test", "dotnet test --filter Cart"),
    ];
    let same = [
        ("npm  test", "cd web && npm run test 2>&1 | tail -5"),
        (
            "go test ./... -count 1 -timeout 60s",
            "GOFLAGS=-v go test ./...",
        ),
        ("uv run pytest -x -q tests/", "python -m pytest --tb short"),
        ("make test", "go test ./..."),
        ("cd /work/shop/web && npm test", "npm --prefix web test"),
        ("git push", "git push 2>&1 | tail -1"),
        ("python3 app.py", "rm -f shop.db && python app.py"),
    ];
    let different = [
        ("npm run lint", "npm test"),
        ("npm test", "npm run test:e2e"),
        ("npm test", "npx playwright test"),
        ("npm test", "pytest"),
        ("cd api && npm test", "cd web && npm test"),
        ("go test ./cart", "go test ./cart/tax"),
        ("go vet ./...", "make lint"),
        ("cargo test -p shop", "cargo test -p shop-web"),
        ("mypy .", "ruff check ."),
        ("ls", "npm test"),
        ("git pull", "git push"),
    ];
    let mut cases = Vec::new();
    for (rows, forth, back) in [(&wider[..], true, false), (&same, true, true)] {
        cases.extend(
            rows.iter()
                .flat_map(|&(a, b)| [(a, b, forth), (b, a, back)]),
        );
    }
    cases.extend(different.map(|(a, b)| (a, b, false)));
    cases.retain(|(passed, failed, expected)| settles(passed, failed) != *expected);
    assert_eq!(cases, []);
}

#[test]
fn a_line_of_several_checks_is_settled_by_the_one_that_was_red() {
    let both = "npm run lint && npm test";
    assert!(settles_together(&["npm test"], both, "FAIL cart"));
    assert!(!settles_together(&["npm run lint"], both, "FAIL cart"));
    assert!(settles_together(
        &["npm run lint"],
        both,
        "3:1  error  Unused  no-unused-vars"
    ));
    assert!(!settles_together(&["npm test"], both, "boom"));
    assert!(settles_together(
        &["npm test", "npm run lint"],
        both,
        "boom"
    ));
}

#[test]
fn excerpts_state_the_error_without_frames() {
    let frames = "    at run (node_modules/runner/index.js:10:5)\n".repeat(80);
    let jest = format!(
        "FAIL src/cart.test.js\n  ● Cart › adds tax\n\n    Expected: 110\n    Received: 100\n{frames}\
         Tests: 1 failed, 3 passed, 4 total\nTime: 1s"
    );
    let cargo = "   Compiling shop\nerror[E0425]: cannot find value `tax`\n --> src/cart.rs:3:9\n  |\n\
                 3 |   tax\n  |   ^^^\nerror: could not compile `shop`";
    let panic = "thread 'adds' panicked at src/a.rs:3:5:\nno tax\nstack backtrace:\n   0: unwind\n\
                 test result: FAILED. 0 passed; 1 failed";
    let eslint = "/w/src/a.js\n  1:1  warning  Odd  odd\n  3:7  error  Unused  no-unused-vars";
    let usage = format!(
        "error: unexpected argument '--x' found\n{}",
        "  --flag  Does this\n".repeat(90)
    );
    for (command, output, expected) in [
        (
            "npm test",
            jest.as_str(),
            "FAIL src/cart.test.js\n● Cart › adds tax\nExpected: 110\nReceived: 100\nTests: 1 failed, 3 passed, 4 total",
        ),
        (
            "cargo build",
            cargo,
            "error[E0425]: cannot find value `tax`\n--> src/cart.rs:3:9\nerror: could not compile `shop`",
        ),
        (
            "cargo test",
            panic,
            "thread 'adds' panicked at src/a.rs:3:5:\nno tax\ntest result: FAILED. 0 passed; 1 failed",
        ),
        (
            "npx eslint .",
            eslint,
            "/w/src/a.js\n3:7  error  Unused  no-unused-vars",
        ),
        (
            "npx jest",
            "● adds\nexpect(a).toEqual(b)\n  {\n-  tax: 1\n+  tax: 2\n  }",
            "● adds\nexpect(a).toEqual(b)\n-  tax: 1\n+  tax: 2",
        ),
        (
            "cargo test --x",
            &usage,
            "error: unexpected argument '--x' found",
        ),
        (
            "./test.sh",
            "\u{1b}[31m합계가 다릅니다\u{1b}[0m\n",
            "합계가 다릅니다",
        ),
    ] {
        assert_eq!(excerpt(command, output), expected);
    }
}

#[test]
fn excerpts_of_huge_outputs_are_bounded_and_cut_no_secret_in_two() {
    let noise = "    log_test.go:9: 준비 중\n--- PASS: TestOther (0.00s)\n".repeat(50_000);
    let output =
        format!("{noise}--- FAIL: TestTax (0.00s)\n    tax_test.go:4: got 1, want 2\nFAIL");
    let text = excerpt("go test -v", &output);
    assert!(
        text.contains("TestTax") && text.contains("got 1, want 2"),
        "{text}"
    );
    let token = format!("ghp_{}", "a1B2".repeat(9));
    for output in [
        format!("Error: {} {token}", "x".repeat(215)),
        format!("{token} {}", "가".repeat(970)),
        "가".repeat(500_000),
        (0..900)
            .map(|line| format!("a.go:{line}:1: wrong\n"))
            .collect(),
    ] {
        let text = excerpt("make test", &output);
        assert!(
            (1..=1000).contains(&text.chars().count()) && !text.contains("a1B2"),
            "{text}"
        );
    }
}

#[test]
fn any_text_is_read_to_its_end() {
    let pieces = [
        "npm test", "go", "bash -c ", "x=", "$(", "(", ")", "'", "\"", "\\", "|", "&", ";", "\n",
        "<<", ">", "<", "2>", " ", "{", "}", "done", "#", "`", "한", "1 ", "failed", "a.go:1:",
        "[", "] ", "uv run", "echo $?", "\r", "\u{1b}",
    ];
    let mut seed = 7_usize;
    for _ in 0..5000 {
        let text = String::from_iter((0..12).map(|_| {
            seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
            pieces[(seed >> 16) % pieces.len()]
        }));
        for exit_code in [0, 1] {
            assert!(judge(&text, exit_code, &text).is_none() || matters(&text));
        }
        assert!(settles(&text, &text), "{text:?}");
    }
    assert!(!is_check(&"$(".repeat(100_000)));
}
