//! A command line as steps, each with the part that it plays.

use super::runners::{self, Check};
use super::shell::{self, Joint, Simple};

/// A list of names, written as one string to keep the tables readable.
#[derive(Clone, Copy)]
pub struct Names(pub &'static str);

impl Names {
    pub fn has(self, name: &str) -> bool {
        let bytes = self.0.as_bytes();
        let is_edge = |at: Option<&u8>| at.is_none_or(|byte| *byte == b' ');
        let is_at = |at: usize| {
            is_edge(bytes[..at].last())
                && is_edge(bytes.get(at + name.len()))
                && bytes[at..].starts_with(name.as_bytes())
        };
        let first = name.bytes().next();
        first.is_some_and(|first| memchr::memchr_iter(first, bytes).any(is_at))
            && !name.contains(' ')
    }
}

const LOOKUPS: Names = Names(
    "grep egrep fgrep rg ag findstr select-string sls find fd ls dir tree get-childitem gci cat \
     bat less more type get-content gc head tail sed awk cut tr nl wc sort uniq column jq yq tee \
     select-object select where-object foreach-object measure-object tee-object out-string \
     out-host out-file out-null format-table format-list which where get-command command pgrep \
     ps lsof diff cmp stat file du df test [ [[ test-path printenv realpath readlink relay",
);
const GIT_LOOKUPS: Names = Names(
    "grep diff log show status check-ignore blame ls-files ls-tree rev-parse rev-list merge-base \
     cat-file describe reflog shortlog",
);
const NEUTRAL: Names = Names(
    "cd pushd popd set-location push-location pop-location pwd echo printf write-host \
     write-output true : set export unset source . sleep start-sleep date clear for exit wait",
);
const CHANGES_FOLDER: Names = Names("cd pushd set-location push-location");
const SHELLS: Names = Names("sh bash zsh dash fish pwsh powershell cmd");
/// These run the rest of the line.
const PREFIXES: Names = Names(
    "env time timeout gtimeout nice nohup sudo exec stdbuf xvfb-run caffeinate xargs do then else \
     if elif while until ! { npx bunx pnpx uvx cross-env dotenv nyc c8 xcrun rtk",
);
/// These do so after `run`, `exec` or the like.
const LAUNCHERS: [(Names, Names); 5] = [
    (
        Names("uv poetry pipenv pdm hatch rye pixi pipx conda coverage rustup"),
        Names("run"),
    ),
    (Names("bundle asdf direnv composer"), Names("exec")),
    (Names("npm pnpm yarn bun mise"), Names("exec dlx x")),
    (Names("docker podman docker-compose"), Names("exec run")),
    (Names("nix"), Names("develop shell")),
];
const INTERPRETERS: Names = Names("python py pypy node tsx ts-node php ruby perl");
/// Whatever these print, it is no finding about the project's code.
const EVERYDAY: Names = Names(
    "git gh glab jj svn cp mv rm mkdir rmdir touch ln chmod chown tar zip unzip patch curl wget ssh \
     scp rsync kill pkill open apt apt-get brew winget choco pip pip3 pipx gem docker podman kubectl \
     journalctl aws gcloud az terraform psql mysql sqlite3 copy-item move-item \
     remove-item new-item invoke-webrequest invoke-restmethod",
);
const FORMATTERS: Names = Names("gofmt goimports rustfmt prettier black isort clang-format");
const INSTALLS: Names = Names("install i ci add get mod sync update upgrade restore fmt");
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

impl Role {
    pub fn is_other_work(&self) -> bool {
        matches!(self, Self::Program | Self::Chore)
    }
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
        let has = |wanted: fn(&Role) -> bool| self.steps.iter().any(|step| wanted(&step.role));
        has(|role| matches!(role, Role::Check(_)) || role.is_other_work())
            || !self.steps.is_empty() && !has(|role| matches!(role, Role::Lookup))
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
        let is_tested = Names("if elif while until !").has(&simple.words[0]);
        let mut arguments = simple.words.split_off(start);
        let path = (!arguments.is_empty()).then(|| arguments.remove(0));
        self.note_setting(&program, &arguments);
        let role = self.role(&program, &path.unwrap_or_default(), &arguments);
        self.steps.push(Step {
            program,
            arguments,
            role,
            // A condition's status is used up by the branch.
            joint: match simple.joint {
                Joint::Then if is_tested => Joint::Background,
                joint => joint,
            },
            writes: simple.writes,
            hides_errors: simple.hides_errors,
        });
    }

    fn note_setting(&mut self, program: &str, arguments: &[String]) {
        if CHANGES_FOLDER.has(program) {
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
        if program.is_empty() || NEUTRAL.has(program) || path.starts_with("$env:") {
            Role::Neutral
        } else if LOOKUPS.has(program) && (!is_own_script || program == "relay")
            || program == "git" && is_git_lookup(arguments)
        {
            Role::Lookup
        } else if EVERYDAY.has(program) {
            Role::Chore
        } else if let Some(check) =
            runners::recognise(program, path, arguments, self.folder.as_deref())
        {
            Role::Check(check)
        } else if FORMATTERS.has(program)
            || arguments.first().is_some_and(|verb| INSTALLS.has(verb))
            || self.is_throwaway(program, path, arguments)
        {
            Role::Chore
        } else {
            Role::Program
        }
    }

    /// Code that is given inline, lies in a temporary folder, or was written by this very line.
    fn is_throwaway(&self, program: &str, path: &str, arguments: &[String]) -> bool {
        let is_scratch = |file: &str| {
            runners::is_temporary(file)
                || self
                    .steps
                    .iter()
                    .any(|step| step.writes.as_deref() == Some(file))
        };
        let source = match arguments {
            [verb, source, ..] if verb == "run" => source,
            _ => path,
        };
        INTERPRETERS.has(program) || is_scratch(source)
    }
}

fn is_git_lookup(mut arguments: &[String]) -> bool {
    loop {
        match arguments {
            [flag, _, rest @ ..] if flag == "-C" || flag == "-c" => arguments = rest,
            [flag, rest @ ..] if flag.starts_with('-') => arguments = rest,
            [action, ..] => return GIT_LOOKUPS.has(action),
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
    word.split_once('=').is_some_and(|(name, _)| {
        let mut letters = name.bytes();
        letters.all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// The words from the program that does the work: `pytest -x` of `CI=1 uv run python -m pytest -x`.
fn launched(mut words: &[String]) -> &[String] {
    while let [first, rest @ ..] = words {
        let program = bare_name(first);
        let launches = |(programs, verbs): &(Names, Names)| {
            let verb = || rest.iter().take(4).position(|word| verbs.has(word));
            programs.has(&program).then(verb).flatten()
        };
        words = if is_assignment(first) {
            rest
        } else if PREFIXES.has(&program) {
            past_options(rest)
        } else if let Some(verb) = LAUNCHERS.iter().find_map(launches) {
            // What comes first may be a container, a toolchain or an option's value.
            let after = &rest[verb + 1..];
            let is_known = |word: &String| {
                let name = bare_name(word);
                !word.contains('@')
                    && (runners::is_runner(&name) || SHELLS.has(&name) || INTERPRETERS.has(&name))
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
            [flag, _, rest @ ..] if Names("-u -p --package -e -s -k --with").has(flag) => {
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
    if !INTERPRETERS.has(program) && !SHELLS.has(program) {
        return None;
    }
    let is_flag =
        |word: &&String| word.starts_with('-') || word.len() == 2 && word.starts_with('/');
    let (flags, script) = arguments.split_at(arguments.iter().take_while(is_flag).count());
    let runs_no_file = |flag: &String| {
        takes_a_line(flag) || Names("- -e -p -r -l -n --eval --test --check").has(flag)
    };
    let has_line = SHELLS.has(program) && arguments.iter().any(|word| takes_a_line(word));
    (!script.is_empty() && !has_line && !flags.iter().any(runs_no_file)).then_some(script)
}

fn takes_a_line(flag: &str) -> bool {
    Names("-c -lc -ic -ec -euc -lic -command /c").has(&flag.to_ascii_lowercase())
}

/// The command line inside `bash -c '…'` or `result=$(…)`.
fn inner_line(words: &[String], start: usize, program: &str) -> Option<String> {
    if let [assignment] = words
        && program.is_empty()
    {
        let line = assignment.split_once("=$(")?.1;
        return line.strip_suffix(')').map(str::to_owned);
    }
    let arguments = words.get(start + 1..).filter(|_| SHELLS.has(program))?;
    let flag = arguments.iter().position(|word| takes_a_line(word))?;
    Some(arguments[flag + 1..].join(" "))
}
