//! How much of a project a check's arguments select.

use super::script::Names;

const FOLDERS: Names = Names(
    "-C --prefix --cwd --dir --directory --manifest-path --project-dir --test-dir --package-path",
);
/// These select by their value.
const FILTERS: Names = Names(
    "-run -bench -k -m -t --testNamePattern --test-name-pattern --testPathPattern \
     --testPathPatterns -g --grep -e --example -n --name --filter -F --tests -Dtest -pl --projects \
     -p --package --project --test --bin -w --workspace -R -L --only --tag --testsuite --group \
     -only-testing -scheme --select --enable-only --shard -E -Path -TagFilter -FullNameFilter \
     --files",
);
/// These leave something out, with or without a value.
const OMISSIONS: Names = Names(
    "--lib --bins --doc -short --lf --last-failed --failed --only-failures --onlyChanged \
     --changed --stale --new --new-from-rev --exit-zero",
);
const OMISSIONS_BY_VALUE: Names = Names(
    "-skip --skip --ignore --deselect --exclude --grep-invert --testPathIgnorePatterns --disable",
);
/// These bring in code or conditions that a plain run lacks.
const EXTRAS: Names =
    Names("-race --all-features --all-targets --ignored --include-ignored --strict --release");
const EXTRAS_BY_VALUE: Names = Names("-tags --features --target -D");
/// These take a value that has no bearing on what is checked.
const SETTINGS: Names = Names(
    "-timeout --timeout -o --output -c --config -f --file --format --reporter --test-reporter --tb \
     --color --verbosity --logger --configuration -destination -coverprofile --cov --cov-report \
     --message-format --output-format --profile -W -A -I -s --import --require -Output",
);

#[derive(Debug, Default)]
pub struct Scope {
    pub folder: Option<String>,
    /// Paths, packages or names. None means all.
    pub targets: Vec<String>,
    pub filters: Vec<(String, String)>,
    pub omissions: Vec<String>,
    pub extras: Vec<String>,
    pub skips_tests: bool,
}

impl Scope {
    pub fn read(program: &str, arguments: &[String]) -> Self {
        let mut scope = Self::default();
        let mut words = arguments.iter().peekable();
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                scope.add_target(word);
                continue;
            }
            let (flag, attached) = match word.split_once(['=', ':']) {
                Some((flag, value)) => (flag, Some(value)),
                None => (word.as_str(), None),
            };
            let mut value = || {
                let mut next = || words.next_if(|next| !next.starts_with('-'));
                attached.map(str::to_owned).or_else(|| next().cloned())
            };
            match (program, flag) {
                ("cargo" | "cross", "--workspace" | "--all") => {}
                ("node" | "tsx", "--test") | ("pnpm", "-w") => {}
                ("pytest", "-s") | ("make" | "npm" | "yarn" | "pnpm", "-s" | "-k") => {}
                ("pytest", "-n" | "-p") | ("go", "-p") => drop(value()),
                ("nx", "-t" | "--target") => scope.targets.extend(value()),
                (_, "-DskipTests" | "-Dmaven.test.skip") => scope.skips_tests = true,
                ("gradle" | "gradlew", "-x") => scope.skips_tests |= value().is_some(),
                _ if FOLDERS.has(flag) => scope.folder = value(),
                _ if FILTERS.has(flag) => {
                    let flag = if flag == "--package" { "-p" } else { flag };
                    let filter = value().map(|value| (flag.to_owned(), value));
                    scope.filters.extend(filter);
                }
                _ if OMISSIONS.has(flag) && attached != Some("false") => {
                    scope.omissions.push(word.clone());
                }
                _ if OMISSIONS_BY_VALUE.has(flag) => scope.omissions.extend(value()),
                _ if EXTRAS.has(flag) => scope.extras.push(flag.to_owned()),
                _ if EXTRAS_BY_VALUE.has(flag) => {
                    let values = value().unwrap_or_default();
                    let values = values.split([',', ' ']).map(str::to_owned);
                    scope.extras.extend(values);
                }
                _ if SETTINGS.has(flag) => drop(value()),
                _ => {}
            }
        }
        scope
    }

    fn add_target(&mut self, word: &str) {
        let is_amount = word
            .trim_end_matches(['s', 'm', '%'])
            .parse::<u32>()
            .is_ok();
        let is_toolchain = word.starts_with('+');
        if let Some((name, value)) = word.split_once('=') {
            self.filters.push((name.to_owned(), value.to_owned()));
        } else if !is_amount && !is_toolchain && !Names("true false").has(word) {
            self.targets.push(tidy_path(word));
        }
    }

    /// Takes a subcommand from the front of the targets.
    pub fn take_first(&mut self, names: Names) -> Option<String> {
        let is_named = self.targets.first().is_some_and(|first| names.has(first));
        is_named.then(|| self.targets.remove(0))
    }

    pub fn is_whole(&self) -> bool {
        self.filters.is_empty() && self.omissions.is_empty() && self.has_every_target()
    }

    fn has_every_target(&self) -> bool {
        let roots = Names(". ... //... test tests spec src");
        self.targets.is_empty() || self.targets.iter().any(|target| roots.has(target))
    }

    /// Two folders are told apart only when both are named, since a shell may stay in one.
    pub fn shares_folder(&self, other: &Self) -> bool {
        let (Some(one), Some(other)) = (&self.folder, &other.folder) else {
            return true;
        };
        let [one, other] = [one, other].map(|folder| format!("/{}", tidy_path(folder)));
        one.ends_with(&other) || other.ends_with(&one)
    }

    /// Whether this selects all that `other` does. Go's `./a` has no subfolders, as `./a/...` has.
    pub fn includes(&self, other: &Self, has_subfolders: bool) -> bool {
        let has_target = |wanted: &String| {
            let mut targets = self.targets.iter();
            targets.any(|target| target_includes(target, wanted, has_subfolders))
        };
        let has_targets = match other.targets.is_empty() {
            true => self.has_every_target(),
            false => self.targets.is_empty() || other.targets.iter().all(has_target),
        };
        let has_names = self.filters.iter().all(|(flag, _)| {
            let mut wanted = other.choices(flag).peekable();
            wanted.peek().is_some()
                && wanted.all(|wanted| {
                    self.choices(flag).any(|choice| match flag.as_str() {
                        "-p" | "-pl" | "-w" | "--workspace" | "--test" => wanted == choice,
                        _ => wanted.contains(choice),
                    })
                })
        });
        let mut omissions = self.omissions.iter();
        has_targets && has_names && omissions.all(|omission| other.omissions.contains(omission))
    }

    fn choices<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        let filters = self.filters.iter().filter(move |filter| filter.0 == flag);
        filters
            .flat_map(|(_, value)| value.split(['|', ',']))
            .flat_map(|value| value.split(" or "))
            .map(|choice| choice.trim_matches(['^', '$', '(', ')', '*', ' ']))
    }
}

fn tidy_path(path: &str) -> String {
    let path = path.replace('\\', "/");
    match path.trim_start_matches("./").trim_end_matches('/') {
        "" => ".".to_owned(),
        path => path.to_owned(),
    }
}

fn target_includes(target: &str, wanted: &str, has_subfolders: bool) -> bool {
    let is_under = |folder: &str| {
        let rest = wanted.strip_prefix(folder);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.', '[']))
    };
    match target.strip_suffix("...") {
        Some(folder) => matches!(folder, "" | "//") || is_under(folder.trim_end_matches('/')),
        None if !has_subfolders => target == wanted,
        // A bare word is a part of a name to most runners.
        None => {
            target == "." || is_under(target) || !target.contains('/') && wanted.contains(target)
        }
    }
}
