//! Knows the programs that test, build and lint, and the task runners that wrap them.

use super::scope::Scope;
use super::script::Names;
use Kind::{Build, Everything, Lint, Style, Test, Types};
use Language::{
    Any, C, Dart, DotNet, Elixir, Go, Haskell, JavaScript, Jvm, Php, PowerShell, Python, Ruby,
    Rust, Swift, Zig,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Test,
    Build,
    Types,
    Lint,
    /// A format check or a lesser linter: a part of a project's lint, never the whole.
    Style,
    /// A task such as `check` or `ci`.
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Any,
    C,
    Dart,
    DotNet,
    Elixir,
    Go,
    Haskell,
    JavaScript,
    Jvm,
    Php,
    PowerShell,
    Python,
    Ruby,
    Rust,
    Swift,
    Zig,
}

#[derive(Debug)]
pub struct Check {
    pub language: Language,
    pub kind: Kind,
    /// A tool's name, or the words of a task's name: `test integration` for `test:integration`.
    pub name: String,
    /// A task runs whatever the project defines under its name.
    pub is_task: bool,
    /// Whether a failure always shows in the last lines of the output.
    pub announces_failure: bool,
    pub scope: Scope,
}

/// Programs, the subcommands that make them a check (none where they always are), and what of.
const TOOLS: &[(&str, &str, Language, Kind)] = &[
    ("go", "test", Go, Test),
    ("go", "build", Go, Build),
    ("go", "vet", Go, Style),
    ("gotestsum ginkgo", "", Go, Test),
    ("golangci-lint", "run", Go, Lint),
    ("staticcheck revive govulncheck", "", Go, Style),
    ("cargo cross", "test t nextest", Rust, Test),
    ("cargo cross", "build b check c", Rust, Build),
    ("cargo cross", "clippy", Rust, Lint),
    ("cargo", "doc deny audit", Rust, Style),
    ("rustc", "", Rust, Build),
    (
        "jest vitest mocha ava tap jasmine karma",
        "",
        JavaScript,
        Test,
    ),
    (
        "bun deno ng playwright react-scripts",
        "test",
        JavaScript,
        Test,
    ),
    ("node tsx", "--test", JavaScript, Test),
    ("cypress", "run", JavaScript, Test),
    ("tsc tsgo vue-tsc svelte-check", "", JavaScript, Types),
    ("deno astro", "check", JavaScript, Types),
    ("eslint oxlint", "", JavaScript, Lint),
    ("biome", "check lint ci", JavaScript, Lint),
    ("deno next ng", "lint", JavaScript, Lint),
    ("stylelint", "", JavaScript, Style),
    (
        "vite next nuxt astro ng react-scripts",
        "build",
        JavaScript,
        Build,
    ),
    ("webpack rollup tsup", "", JavaScript, Build),
    ("pytest py.test unittest nose2 tox nox", "", Python, Test),
    ("manage.py django-admin", "test", Python, Test),
    ("mypy pyright basedpyright", "", Python, Types),
    ("ty pyrefly", "check", Python, Types),
    ("ruff", "check", Python, Lint),
    ("flake8 pylint", "", Python, Lint),
    ("py_compile compileall", "", Python, Build),
    ("javac kotlinc scalac", "", Jvm, Build),
    ("ktlint detekt", "", Jvm, Lint),
    ("dotnet", "test", DotNet, Test),
    ("dotnet", "build publish", DotNet, Build),
    ("msbuild", "", DotNet, Build),
    ("rspec cucumber", "", Ruby, Test),
    ("rails", "test", Ruby, Test),
    ("rubocop standardrb", "", Ruby, Lint),
    ("phpunit pest paratest behat", "", Php, Test),
    ("artisan", "test", Php, Test),
    ("phpstan psalm", "", Php, Types),
    ("phpcs", "", Php, Lint),
    ("ctest", "", C, Test),
    ("cmake", "--build", C, Build),
    ("gcc g++ cc c++ clang clang++ cl", "", C, Build),
    ("clang-tidy cppcheck", "", C, Lint),
    ("swift xcodebuild", "test", Swift, Test),
    ("swift xcodebuild", "build", Swift, Build),
    ("swiftlint", "", Swift, Lint),
    ("mix", "test", Elixir, Test),
    ("mix", "compile", Elixir, Build),
    ("mix", "credo dialyzer", Elixir, Lint),
    ("dart flutter", "test", Dart, Test),
    ("dart flutter", "analyze", Dart, Lint),
    ("cabal stack", "test", Haskell, Test),
    ("cabal stack", "build", Haskell, Build),
    ("invoke-pester", "", PowerShell, Test),
    ("bats", "", Any, Test),
    (
        "shellcheck actionlint hadolint yamllint markdownlint pre-commit",
        "",
        Any,
        Style,
    ),
];
/// These are checks only when told to change nothing.
const FORMATTERS: [(&str, Language); 6] = [
    ("cargo rustfmt", Rust),
    ("prettier deno", JavaScript),
    ("ruff black isort", Python),
    ("dotnet", DotNet),
    ("mix", Elixir),
    ("clang-format", C),
];
const CHECK_ONLY: Names =
    Names("--check --check-only --check-formatted --verify-no-changes --dry-run");
const TASK_RUNNERS: [(&str, Language); 8] = [
    ("npm pnpm yarn bun deno turbo nx lerna", JavaScript),
    (
        "make gmake just task mise mage ninja meson bazel bazelisk",
        Any,
    ),
    ("mvn mvnw gradle gradlew sbt ant lein", Jvm),
    ("rake", Ruby),
    ("composer", Php),
    ("poe invoke", Python),
    ("zig", Zig),
    ("xtask", Rust),
];
const ANNOUNCE_FAILURE: Names =
    Names("go cargo cross make gmake just task mise ninja pnpm turbo mvn mvnw gradle gradlew rake");
/// What a package manager does itself, whatever follows.
const CHORES: Names = Names(
    "install i add remove rm uninstall update upgrade up ci view info why ls list init create \
     require use tasks help link publish config",
);
const ONLY_TELLS: Names = Names(
    "--help -h --version -version --list -list --listTests --list-tests --collect-only --co \
     --watch --watchAll --init --showConfig --print-config",
);
/// The first row that has a word of a task's name gives its kind.
const TASK_WORDS: [(&str, Kind); 6] = [
    (
        "lint clippy vet eslint rubocop ktlint detekt checkstyle analyze analyse",
        Lint,
    ),
    ("typecheck types type tsc mypy phpstan", Types),
    (
        "test tests t spec specs e2e unit integration pytest jest vitest coverage smoke",
        Test,
    ),
    ("build compile assemble", Build),
    ("fmt format prettier spotless", Style),
    ("check checks ci verify validate precommit", Everything),
];
const SCRIPT_TYPES: Names = Names("sh bash ps1 py js mjs cjs ts rb php pl exs");

pub fn is_runner(program: &str) -> bool {
    TOOLS.iter().any(|row| Names(row.0).has(program))
        || TASK_RUNNERS.iter().any(|row| Names(row.0).has(program))
}

pub fn recognise(
    program: &str,
    path: &str,
    arguments: &[String],
    folder: Option<&str>,
) -> Option<Check> {
    if arguments.iter().any(|word| ONLY_TELLS.has(word)) {
        return None;
    }
    let mut check = formatter(program, arguments)
        .or_else(|| tool(program, arguments))
        .or_else(|| task(program, arguments))
        .or_else(|| own_script(program, path, arguments))?;
    check.announces_failure = ANNOUNCE_FAILURE.has(program);
    if check.scope.folder.is_none() {
        check.scope.folder = folder.map(str::to_owned);
    }
    Some(check)
}

fn check(language: Language, kind: Kind, name: &str, scope: Scope) -> Check {
    Check {
        language,
        kind,
        name: name.to_owned(),
        is_task: false,
        announces_failure: false,
        scope,
    }
}

fn formatter(program: &str, arguments: &[String]) -> Option<Check> {
    arguments.iter().find(|word| CHECK_ONLY.has(word))?;
    let (_, language) = FORMATTERS.iter().find(|row| Names(row.0).has(program))?;
    let mut scope = Scope::read(program, arguments);
    let is_told_to_format = scope.take_first(Names("fmt format")).is_some();
    (is_told_to_format || !is_runner(program)).then(|| check(*language, Style, "format", scope))
}

fn tool(program: &str, arguments: &[String]) -> Option<Check> {
    let mut rows = TOOLS.iter().filter(|row| Names(row.0).has(program));
    rows.find_map(|&(_, subcommands, language, kind)| {
        let mut scope = Scope::read(program, arguments);
        if subcommands.starts_with("--") || program == "xcodebuild" {
            arguments.iter().find(|word| *word == subcommands)?;
            scope.targets.retain(|target| target != subcommands);
        } else if !subcommands.is_empty() {
            scope.take_first(Names(subcommands))?;
        }
        scope.take_first(Names("run discover analyse analyze"));
        if language == Go && scope.targets.is_empty() && program == "go" {
            scope.targets.push(".".to_owned());
        }
        let only_compiles = arguments.iter().any(|word| word == "--no-run");
        let kind = if only_compiles { Build } else { kind };
        Some(check(language, kind, program, scope))
    })
}

fn task(program: &str, arguments: &[String]) -> Option<Check> {
    let &(_, language) = TASK_RUNNERS.iter().find(|row| Names(row.0).has(program))?;
    let mut scope = Scope::read(program, arguments);
    let is_package_manager = matches!(language, JavaScript | Php) || program == "mise";
    if is_package_manager && scope.take_first(CHORES).is_some() {
        return None;
    }
    scope.take_first(Names("run run-script r task run-many affected"));
    if scope.take_first(Names("workspace")).is_some() && !scope.targets.is_empty() {
        let workspace = scope.targets.remove(0);
        scope.filters.push(("--workspace".to_owned(), workspace));
    }
    let skips_tests = scope.skips_tests;
    let has_no_goal = scope.targets.iter().all(|goal| goal == "all");
    let mut tasks = Vec::new();
    scope.targets.retain(|word| {
        let is_argument = !tasks.is_empty() && (is_package_manager || word.contains(['/', '.']));
        let found = task_name(program, word).filter(|_| !is_argument);
        let stays = found.is_none() && !Names("clean all").has(word);
        tasks.extend(found);
        stays
    });
    if has_no_goal && Names("make gmake ninja").has(program) {
        tasks.push((Build, "build".to_owned()));
    }
    // Of `make lint test` or `mvn compile test`, the tests say the most.
    let (kind, name) = tasks.iter().find(|task| task.0 == Test).or(tasks.last())?;
    let (kind, name) = match kind {
        Everything if skips_tests => (Build, "build"),
        Test if tasks.iter().any(|task| task.0 == Lint) => (Everything, "check"),
        _ => (*kind, name.as_str()),
    };
    Some(Check {
        is_task: true,
        ..check(language, kind, name, scope)
    })
}

fn task_name(program: &str, word: &str) -> Option<(Kind, String)> {
    // These phases run every one before them.
    if program.starts_with("mvn") && Names("package install verify").has(word)
        || program.starts_with("gradle") && word == "build"
    {
        return Some((Everything, "check".to_owned()));
    }
    if program == "zig" && word == "build" {
        return Some((Build, word.to_owned()));
    }
    named(word)
}

/// The kind that a name such as `test:unit`, `run-tests` or `compileKotlin` speaks of, and its words.
fn named(name: &str) -> Option<(Kind, String)> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for character in name.chars() {
        if character.is_ascii_uppercase() && after_lower_case || !character.is_alphanumeric() {
            spaced.push(' ');
        }
        if character.is_alphanumeric() {
            spaced.push(character.to_ascii_lowercase());
        }
        after_lower_case = character.is_ascii_lowercase();
    }
    let words = spaced.split_whitespace().filter(|word| *word != "run");
    let words = Vec::from_iter(words.map(|word| match word {
        "t" | "tests" => "test",
        word => word,
    }));
    let has = |names: &'static str| words.iter().any(|word| Names(names).has(word));
    let &(_, kind) = TASK_WORDS.iter().find(|row| has(row.0))?;
    let only_formats = kind == Style && !has("check");
    let is_chore = has("watch dev serve start clean setup seed install generate gen");
    (!only_formats && !is_chore).then(|| (kind, words.join(" ")))
}

pub fn is_temporary(path: &str) -> bool {
    let folders = [
        "/tmp/",
        "/private/",
        "/var/folders/",
        "$TMPDIR",
        "$env:TEMP",
    ];
    folders.iter().any(|folder| path.starts_with(folder))
}

/// A script or program of the project's, such as `scripts/test.sh` or `test_cart.py`.
fn own_script(program: &str, path: &str, arguments: &[String]) -> Option<Check> {
    let stem = match program.rsplit_once('.') {
        Some((stem, ending)) if SCRIPT_TYPES.has(ending) => stem,
        None if path.contains(['/', '\\']) => program,
        _ => return None,
    };

    let (kind, name) = named(stem).filter(|_| !is_temporary(path))?;
    // `check_prices.py` is more likely a probe than the project's checks.
    let is_probe = kind == Everything && name.contains(' ');
    (!is_probe).then(|| Check {
        is_task: true,
        ..check(Any, kind, &name, Scope::read(program, arguments))
    })
}
