//! The command line: its global flags, and clap's help and errors in both languages.

use std::ffi::OsString;
use std::io::IsTerminal;

use app::{AGENTS, Agent, Error, Result, t, text};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::context;
use crate::language::{lang, tr};

#[derive(Parser)]
#[command(name = "relay", bin_name = "relay", about = tr("Move work between AI coding agents", "AI 코딩 에이전트 사이에서 작업을 넘깁니다"))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[arg(long, global = true, value_name = "DIR", display_order = 900, help = tr("The store's folder (default: RELAY_DATA_DIR, else ~/.relay)", "저장소 폴더 (기본값: RELAY_DATA_DIR, 없으면 ~/.relay)"))]
    pub data_dir: Option<String>,
    #[arg(long, global = true, display_order = 901, help = tr("Answer with one line of JSON", "JSON 한 줄로 출력"))]
    pub json: bool,
    /// The agents named by flags such as `--codex`.
    #[arg(skip)]
    pub shortcuts: Vec<&'static Agent>,
}

fn shortcut(agent: &'static Agent) -> Arg {
    let name = agent.name;
    Arg::new(agent.alias)
        .long(agent.alias)
        .action(ArgAction::SetTrue)
        .help(t!(
            lang(),
            "Show {name}'s latest session",
            "{name}의 최근 세션 보기"
        ))
}

/// What must be known before the arguments can be parsed, or even if they cannot.
#[derive(Debug, Default)]
pub struct Preview {
    pub command: Option<String>,
    /// The word after the command.
    pub operand: Option<String>,
    pub data_dir: Option<String>,
    pub json: bool,
}

impl Preview {
    pub fn of(arguments: &[OsString]) -> Self {
        let mut preview = Self::default();
        let mut words = arguments
            .iter()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned());
        while let Some(word) = words.next() {
            match word.as_str() {
                "--" => break,
                "--json" => preview.json = true,
                "--data-dir" => preview.data_dir = Some(words.next().unwrap_or_default()),
                _ if word.starts_with("--data-dir=") => {
                    preview.data_dir = word.split_once('=').map(|(_, value)| value.to_owned())
                }
                _ if word.starts_with('-') => {}
                _ if preview.command.is_none() => preview.command = Some(word),
                _ => drop(preview.operand.get_or_insert(word)),
            }
        }
        preview
    }
}

/// The whole command tree, for parsing and for completions.
pub fn command() -> clap::Command {
    let flag = |name: &'static str, short: char, action: ArgAction, help: &'static str| {
        Arg::new(name)
            .short(short)
            .long(name)
            .action(action)
            .help(help)
            .global(true)
            .display_order(902)
    };
    let root = Cli::command()
        .args(AGENTS.iter().map(shortcut))
        .version(app::VERSION)
        .propagate_version(true)
        .arg(flag("help", 'h', ArgAction::Help, tr("Show help", "도움말 보기")))
        .arg(flag("version", 'V', ArgAction::Version, tr("Show the version", "버전 보기")))
                .disable_help_subcommand(true)
        .after_help(tr(
            "Start with `relay install`, then work in your agents as usual.\nTo move on, open another agent in the same folder and type \"continue\".",
            "`relay install`을 실행한 뒤 평소처럼 에이전트로 작업하세요.\n넘길 때는 같은 폴더에서 다른 에이전트를 열고 \"이어서 해줘\"라고 입력하세요.",
        ));
    with_conventions(root).mut_subcommands(with_conventions)
}

/// Clap has only one heading for commands.
fn with_grouped_commands(root: clap::Command) -> clap::Command {
    let groups = [
        (
            tr("Every day", "매일 쓰는 명령"),
            "status pass done rules apply web",
        ),
        (
            tr("Look back", "돌아보기"),
            "list search show latest handoff recall chain",
        ),
        (
            tr("Keep or remove", "보관과 삭제"),
            "pin unpin forget delete scan",
        ),
        (
            tr("Other machines and backups", "다른 컴퓨터와 백업"),
            "sync export import backup restore",
        ),
        (
            tr("Set up", "설정"),
            "install doctor demo uninstall install-hooks install-skills completions",
        ),
        (
            tr("For agents and scripts", "에이전트와 스크립트용"),
            "record update continue mcp hook",
        ),
    ];
    let (heading, name_style) = (
        *root.get_styles().get_header(),
        *root.get_styles().get_literal(),
    );
    let mut listing = String::new();
    for (title, names) in groups {
        listing += &format!("{heading}{title}:{heading:#}\n");
        for command in names
            .split(' ')
            .filter_map(|name| root.find_subcommand(name))
        {
            let (name, about) = (
                command.get_name(),
                command.get_about().cloned().unwrap_or_default(),
            );
            listing += &format!("  {name_style}{name:14}{name_style:#}  {about}\n");
        }
        listing.push('\n');
    }
    let (usage, options) = (tr("Usage", "사용법"), tr("Options", "옵션"));
    root.help_template(format!("{{about-with-newline}}\n{usage}: {{usage}}\n\n{listing}{heading}{options}:{heading:#}\n{{options}}{{after-help}}"))
}

/// The last repeat of a flag wins, and a flag's value may start with a dash.
fn with_conventions(command: clap::Command) -> clap::Command {
    let usage = tr("Usage", "사용법");
    command
        .args_override_self(true)
        .disable_help_flag(true)
        .disable_version_flag(true)
        .help_template(format!(
            "{{about-with-newline}}\n{usage}: {{usage}}\n\n{{all-args}}{{after-help}}"
        ))
        .mut_args(|arg| match arg.is_positional() {
            true => arg.help_heading(tr("Arguments", "인수")),
            false => {
                let takes_value = arg.get_action().takes_values();
                arg.help_heading(tr("Options", "옵션"))
                    .allow_hyphen_values(takes_value)
            }
        })
}

/// None when help or the version has been printed and there is nothing more to do.
pub fn parse(arguments: &[OsString]) -> Result<Option<Cli>> {
    let mut arguments = arguments.to_vec();
    if arguments.get(1).is_some_and(|word| word == "help") {
        arguments.remove(1);
        arguments.push("--help".into());
    }
    let mut root = command();
    if arguments
        .get(1)
        .is_none_or(|word| root.find_subcommand(word).is_none())
    {
        root = with_grouped_commands(root);
    }
    let parsed = root
        .try_get_matches_from_mut(&arguments)
        .and_then(|matches| {
            let given = AGENTS.iter().filter(|agent| matches.get_flag(agent.alias));
            Ok(Cli {
                shortcuts: given.collect(),
                ..Cli::from_arg_matches(&matches)?
            })
        });
    let text = match parsed {
        Ok(cli) if cli.command.is_some() || !cli.shortcuts.is_empty() => return Ok(Some(cli)),
        Ok(cli) if std::io::stdout().is_terminal() => return Ok(Some(cli)),
        Ok(_) => root.render_help().ansi().to_string(),
        Err(error) if error.kind() == ErrorKind::DisplayHelp => error.render().ansi().to_string(),
        Err(error) if error.kind() == ErrorKind::DisplayVersion => app::VERSION.to_owned(),
        Err(error) => {
            let named = Preview::of(&arguments)
                .command
                .filter(|name| root.find_subcommand(name).is_some());
            let help = named.map_or("relay --help".to_owned(), |name| {
                format!("relay {name} --help")
            });
            return Err(explain(&error).try_command(help));
        }
    };
    context::print(&text);
    Ok(None)
}

fn explain(error: &clap::Error) -> Error {
    let part = |kind: ContextKind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (argument, value, other) = (
        part(ContextKind::InvalidArg),
        part(ContextKind::InvalidValue),
        part(ContextKind::PriorArg),
    );
    let mut message = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            let name = part(ContextKind::InvalidSubcommand);
            text!("Unknown command {name}", "알 수 없는 명령입니다: {name}")
        }
        ErrorKind::UnknownArgument => text!(
            "Unexpected argument {argument}",
            "알 수 없는 인수입니다: {argument}"
        ),
        ErrorKind::MissingRequiredArgument => {
            text!("Missing {argument}", "필요한 인수가 없습니다: {argument}")
        }
        ErrorKind::ArgumentConflict => text!(
            "{argument} cannot be used with {other}",
            "{argument}은(는) {other}와(과) 함께 쓸 수 없습니다"
        ),
        ErrorKind::InvalidUtf8 => text!(
            "An argument is not valid Unicode",
            "인수가 올바른 유니코드가 아닙니다"
        ),
        _ if value.is_empty() => text!("{argument} needs a value", "{argument}에 값이 필요합니다"),
        _ => text!(
            "{argument} does not take \"{value}\"",
            "{argument}에는 \"{value}\"을(를) 쓸 수 없습니다"
        ),
    };
    let suggestions = [
        ContextKind::SuggestedSubcommand,
        ContextKind::SuggestedArg,
        ContextKind::ValidValue,
    ]
    .map(part);
    if let Some(suggestion) = suggestions.iter().find(|suggestion| !suggestion.is_empty()) {
        message.en += &format!(". Did you mean {suggestion}?");
        message.ko += &format!(". 혹시 {suggestion}인가요?");
    }
    Error::invalid(message)
}
