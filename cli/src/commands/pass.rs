use std::process::ExitCode;

use app::{Agent, Error, ErrorCode, Result, Shell, text};
use serde::Serialize;
use server::Store;
use server::hook::delivery::MAX_INSTRUCTION_BYTES;
use server::text::input::{self, optional};

use super::flags;
use super::handoff::WorkTarget;
use crate::actions::Launch;
use crate::actions::waiting::{Outcome, Wait};
use crate::context::{self, Context};
use crate::language::lang;
use crate::language::tr;
use crate::render;
use app::t;
use server::work;

#[derive(clap::Args)]
#[command(about = tr("Start another agent on the work that waits, or that an ID or a topic names", "대기 중인 작업이나 ID, 주제로 지정한 작업을 다른 에이전트에 넘깁니다"))]
pub struct Args {
    #[arg(help = flags::alias_help() + tr(" (default: one that is not at its limit)", " (기본값: 한도에 걸리지 않은 에이전트)"))]
    alias: Option<String>,
    #[command(flatten)]
    target: WorkTarget,
    #[arg(index = 3, value_name = "WORDS", help = tr("More words of a topic", "주제를 나타내는 나머지 단어"))]
    topic: Vec<String>,
    #[arg(long, value_name = "TEXT", help = tr("An instruction to add for that agent", "그 에이전트에 덧붙일 지시"))]
    message: Option<String>,
    #[arg(long, help = tr("Show the command instead of running it", "실행하지 않고 명령만 표시"))]
    print: bool,
    #[arg(long, conflicts_with = "print", help = tr("Stay until work waits here and an agent is free, then pass it on", "대기 중인 작업과 여유 있는 에이전트가 생길 때까지 기다렸다가 넘김"))]
    wait: bool,
    #[arg(index = 4, last = true, value_name = "ARGUMENTS", help = tr("Given to the agent as they are", "에이전트에 그대로 전달할 인수"))]
    arguments: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    session_id: &'a str,
    cwd: &'a str,
    argv: &'a [String],
    command: String,
    shell: Shell,
    alias: &'a str,
    warning: Option<&'a str>,
    /// For an agent that takes no first prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt_to_paste: Option<String>,
}

pub fn run(context: &Context, mut args: Args) -> Result<ExitCode> {
    let message = optional("--message", args.message.as_deref(), instruction)?;
    let store = context.store()?;
    let agent = args.sort_out(context, &store)?;
    if context.json && !args.print {
        let message = text!(
            "--json needs --print, since the agent takes over the terminal",
            "에이전트가 터미널을 쓰므로 --json에는 --print가 필요합니다"
        );
        let alias = agent.map(|agent| format!(" {}", agent.alias));
        let command = format!("relay pass{} --print --json", alias.unwrap_or_default());
        return Err(Error::invalid(message).try_command(command));
    }
    if args.wait {
        return wait(context, &store, agent, &args, message.as_deref());
    }
    let session = match args.topic.is_empty() {
        true => args.target.find(context, &store, &[])?,
        false => store.read(|view| work::work_about(view, &context.cwd()?, &args.topic))?,
    };
    let launch = Launch::new(&store, &session, agent, &args.arguments)?;
    if !args.print {
        return launch.start(message.as_deref());
    }
    launch.leave_message(message.as_deref())?;
    for remark in launch
        .warning
        .iter()
        .chain(&launch.prompt_to_type())
        .filter(|_| !context.json)
    {
        context::remark(remark);
    }
    let body = Body {
        session_id: &session.id,
        cwd: &launch.folder,
        argv: &launch.argv,
        command: launch.command_line(Shell::NATIVE),
        shell: Shell::NATIVE,
        alias: launch.agent.alias,
        warning: launch.warning.as_deref(),
        prompt_to_paste: launch
            .prompt_to_type()
            .map(|_| server::text::prompt::pass_prompt(&session.id)),
    };
    context.emit_whole(&body, || render::harmless(&body.command))
}

fn wait(
    context: &Context,
    store: &Store,
    agent: Option<&'static Agent>,
    args: &Args,
    message: Option<&str>,
) -> Result<ExitCode> {
    let named = args
        .target
        .id
        .as_ref()
        .map(|_| args.target.find(context, store, &[]))
        .transpose()?;
    let wait = Wait {
        store,
        folder: &context.cwd()?,
        agent,
        session: named.map(|it| it.id),
        topic: args.topic.clone(),
        began: store.now().into(),
    };
    match wait.run()? {
        // A message reaches only a session that is passed the work.
        Outcome::Resume(session, agent) if message.is_none() => {
            Launch::new(store, &session, Some(agent), &[])?
                .resuming(&args.arguments)
                .start(None)
        }
        Outcome::Resume(session, agent) | Outcome::Pass(session, agent) => {
            Launch::new(store, &session, Some(agent), &args.arguments)?.start(message)
        }
        Outcome::Nothing(why) => {
            context::print(&t!(
                lang(),
                "{why} Nothing was started.",
                "{why} 아무것도 실행하지 않았습니다."
            ));
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn instruction(name: &str, value: &str) -> Result<String> {
    let text = input::summary(name, value)?;
    if server::text::private::strip(&text, true) != text {
        return Err(Error::invalid(text!(
            "{name} is stored until it is delivered, so type the private part into the agent itself",
            "{name}은(는) 전달될 때까지 저장되므로 비공개 부분은 에이전트에 직접 입력하세요"
        )));
    }
    if text.len() <= MAX_INSTRUCTION_BYTES {
        return Ok(text);
    }
    Err(Error::invalid(text!(
        "{name} is longer than {MAX_INSTRUCTION_BYTES} bytes; put the rest in a file and name that",
        "{name}이(가) {MAX_INSTRUCTION_BYTES}바이트보다 깁니다. 나머지는 파일에 적고 그 파일을 알려 주세요"
    )))
}

impl Args {
    /// A session's ID may stand in the agent's place, or first after `--` if it starts with a dash.
    fn sort_out(&mut self, context: &Context, store: &Store) -> Result<Option<&'static Agent>> {
        if let Some(first) = self.target.id.as_mut().filter(|_| !self.topic.is_empty()) {
            *first = format!("{first} {}", self.topic.join(" "));
        }
        let is_session = |word: &String| {
            let found = WorkTarget::of(word).find(context, store, &[]);
            found.map_or_else(
                |error| error.code == ErrorCode::AmbiguousSessionId,
                |_| true,
            )
        };
        if self.target.id.is_none() {
            let is_no_alias = |word: &String| input::alias("ALIAS", word).is_err();
            self.target.id = self
                .alias
                .take_if(|word| is_no_alias(word) && is_session(word));
        }
        if self.target.id.is_none() && self.arguments.first().is_some_and(is_session) {
            self.target.id = Some(self.arguments.remove(0));
        }
        let words = |text: String| Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
        let names_work = |word: &String| {
            store
                .read(|view| work::work_about(view, &context.cwd()?, &words(word.clone())))
                .is_ok()
        };
        let topic = match self.target.id {
            Some(_) => self.target.id.take_if(|word| !is_session(word)),
            None => self
                .alias
                .take_if(|word| input::alias("ALIAS", word).is_err() && names_work(word)),
        };
        self.topic = topic.map(words).unwrap_or_default();
        optional("ALIAS", self.alias.as_deref(), input::alias)
    }
}
