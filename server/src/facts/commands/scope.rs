//! How much of a project a check's arguments select.

use crate::text::table::{Lists, has};

static FLAGS: Lists = Lists::new(include_str!("tables/flags.txt"));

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
            let meaning = FLAGS.label_of(&format!("{program}/{flag}"));
            match meaning.or_else(|| FLAGS.label_of(flag)).unwrap_or_default() {
                "setting" => drop(value()),
                "target" => scope.targets.extend(value()),
                "skips-tests" => scope.skips_tests = true,
                "skips-a-task" => scope.skips_tests |= value().is_some(),
                "folder" => scope.folder = value(),
                "filter" => {
                    let flag = if flag == "--package" { "-p" } else { flag };
                    let filter = value().map(|value| (flag.to_owned(), value));
                    scope.filters.extend(filter);
                }
                "omission" if attached != Some("false") => scope.omissions.push(word.clone()),
                "omission-by-value" => scope.omissions.extend(value()),
                "extra" => scope.extras.push(flag.to_owned()),
                "extra-by-value" => {
                    let values = value().unwrap_or_default();
                    let values = values.split([',', ' ']).map(str::to_owned);
                    scope.extras.extend(values);
                }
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
        } else if !is_amount && !is_toolchain && !matches!(word, "true" | "false") {
            self.targets.push(tidy_path(word));
        }
    }

    /// Takes a subcommand from the front of the targets.
    pub fn take_first(&mut self, names: &str) -> Option<String> {
        let is_named = self.targets.first().is_some_and(|first| has(names, first));
        is_named.then(|| self.targets.remove(0))
    }

    pub fn is_whole(&self) -> bool {
        self.filters.is_empty() && self.omissions.is_empty() && self.has_every_target()
    }

    fn has_every_target(&self) -> bool {
        let roots = ". ... //... test tests spec src";
        self.targets.is_empty() || self.targets.iter().any(|target| has(roots, target))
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
