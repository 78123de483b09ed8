use std::process::ExitCode;

use app::rules::{Rule, Rules, Scope, added_by};
use app::{AGENTS, Error, Result, t, text};
use serde_json::json;
use server::capture::spool;
use server::store::ProjectItem;
use server::store::items::ProjectRule;
use server::sync::Occasion;
use server::text::input;
use server::text::rule_prompt::{self, MAX_RULE_CHARS};
use server::{Store, agents, work};

use super::flags;
use crate::context::Context;
use crate::language::{lang, tr};
use crate::render::look::{PLAIN, QUIET};
use crate::render::sheet::Sheet;
use crate::render::text::{one_line, to_ansi};
use crate::{actions, env, render};

#[derive(clap::Args)]
#[command(about = tr("List, add or drop the rules that every agent gets in this project", "이 프로젝트에서 모든 에이전트가 받는 규칙을 보고, 추가하고, 없앱니다"))]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[arg(long, global = true, value_name = "ID", help = tr("The work to find rules in (default: the current work)", "규칙을 찾을 작업 (기본값: 현재 작업)"))]
    session: Option<String>,
    #[arg(long, global = true, help = flags::provider_help())]
    provider: Option<String>,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = tr("Add a rule for every later session of the project", "이 프로젝트의 이후 모든 세션에 적용할 규칙을 추가합니다"))]
    Add {
        #[arg(value_name = "TEXT", required = true, help = tr("The rule, in your own words", "규칙의 내용"))]
        text: Vec<String>,
    },
    #[command(about = tr("Make a rule that was found in the work the project's", "작업에서 찾은 규칙을 프로젝트 규칙으로 만듭니다"))]
    Keep(Target),
    #[command(about = tr("End a rule of either kind", "어느 종류든 규칙을 없앱니다"))]
    Drop(Target),
}

#[derive(clap::Args)]
struct Target {
    #[arg(value_name = "ID", help = tr("As relay rules lists it", "relay rules에 표시된 ID"))]
    id: String,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let store = match args.action {
        Some(_) => context.store_to_write()?,
        None => context.store()?,
    };
    let find = |id: &str| {
        let target = actions::session_ref("--session", id, "--provider", args.provider.as_deref())?;
        actions::find_work(&store, &target, context.cwd().ok().as_deref())
    };
    let session = args.session.as_deref().map(find).transpose()?;
    let folder =
        (session.as_ref()).map_or_else(|| context.cwd(), |it| Ok(it.working_directory.clone()))?;
    let read = || store.read(|view| work::rules(view, &folder, session.clone()));
    let (verb, id) = match args.action {
        None => {
            let rules = read()?;
            return context.emit(&rules, || list(&rules.rules));
        }
        Some(Action::Add { text }) => {
            let text = input::summary("TEXT", &text.join(" "))?;
            add(&store, &folder, &text).map(|id| (tr("Added", "추가했습니다"), id))?
        }
        Some(Action::Keep(Target { id })) => {
            let text = named(read()?, &id)?.text;
            add(&store, &folder, &text)
                .map(|id| (tr("Kept", "프로젝트 규칙으로 만들었습니다"), id))?
        }
        Some(Action::Drop(Target { id })) => {
            let dropped = named(read()?, &id)?;
            let of_project = store.read(|view| view.project_rules(&folder))?;
            save(
                &store,
                of_project.dropping(&dropped.id, dropped.said_at.as_ref()),
            )?;
            let line = one_line(&dropped.text);
            return context.emit(&json!({ "rule": dropped, "dropped": true }), || {
                t!(lang(), "Dropped: {line}", "없앴습니다: {line}")
            });
        }
    };
    let added = named(read()?, &id)?;
    context.emit(&json!({ "rule": added }), || {
        format!("{verb}: [{id}] {}", one_line(&with_source(&added)))
    })
}

fn named(Rules { rules }: Rules, id: &str) -> Result<Rule> {
    let id = input::slug("ID", id.trim_matches(['[', ']']))?;
    let found = rules.into_iter().find(|listed| listed.id == id);
    found.ok_or_else(|| {
        let message = text!(
            "No rule here has the ID {id}",
            "ID가 {id}인 규칙이 여기에 없습니다"
        );
        Error::invalid(message).try_command("relay rules")
    })
}

/// Returns its ID.
fn add(store: &Store, folder: &str, text: &str) -> Result<String> {
    let text = rule_prompt::storable(text).ok_or_else(|| {
        Error::invalid(text!(
            "A rule has {MAX_RULE_CHARS} characters at most",
            "규칙은 {MAX_RULE_CHARS}자까지입니다"
        ))
    })?;
    let rule = ProjectRule::new(text, calling_agent());
    let id = rule.id.clone();
    let item = store.read(|view| {
        view.refuse_ignored(folder)?;
        view.project_rules(folder)?.adding(rule)
    })?;
    item.map_or(Ok(()), |item| save(store, item)).map(|()| id)
}

fn save(store: &Store, item: ProjectItem) -> Result<()> {
    spool::write(store, |writer| writer.save_rule(item))?;
    crate::actions::sync_in_background(store, Occasion::Deletion);
    Ok(())
}

/// The alias of an agent in whose shell this runs.
fn calling_agent() -> Option<String> {
    let has_marker = |agent: &&app::Agent| {
        let marker = agents::of(agent.kind).shell_marker();
        marker.and_then(env::var).is_some()
    };
    let by_id = env::agent_sessions().first().map(|(agent, _)| *agent);
    let agent = by_id.or_else(|| AGENTS.iter().find(has_marker))?;
    Some(agent.alias.to_owned())
}

fn with_source(rule: &Rule) -> String {
    match &rule.added_by {
        Some(alias) => format!("{} ({})", rule.text, added_by(alias, lang())),
        None => rule.text.clone(),
    }
}

fn list(rules: &[Rule]) -> String {
    let mut sheet = Sheet::new(render::line_room());
    let groups = [
        (Scope::Project, tr("The project's rules", "프로젝트 규칙")),
        (
            Scope::Task,
            tr("Found in the current work", "현재 작업에서 찾은 규칙"),
        ),
    ];
    for (scope, heading) in groups {
        for (index, listed) in rules.iter().filter(|it| it.scope == scope).enumerate() {
            if index == 0 {
                sheet.heading(heading);
            }
            let lead = format!("  {}  ", listed.id);
            sheet.text(&lead, &with_source(listed), PLAIN);
            let lead = " ".repeat(lead.len()) + tr("later: ", "이후: ");
            (listed.later.iter()).for_each(|later| sheet.text(&lead, later, PLAIN));
        }
    }
    let advice = match rules.last().map(|last| last.scope) {
        None => tr(
            "No rules here. Add one with `relay rules add TEXT`, or start a prompt with \"rule:\".",
            "규칙이 없습니다. `relay rules add 내용`을 실행하거나 프롬프트를 \"규칙:\"으로 시작해 추가하세요.",
        ),
        Some(Scope::Project) => tr(
            "`relay rules drop ID` ends one.",
            "`relay rules drop ID`로 없앱니다.",
        ),
        Some(Scope::Task) => tr(
            "`relay rules keep ID` makes a found one the project's. `relay rules drop ID` ends either kind.",
            "`relay rules keep ID`는 찾은 규칙을 프로젝트 규칙으로 만들고, `relay rules drop ID`는 규칙을 없앱니다.",
        ),
    };
    sheet.lines.push(Default::default());
    sheet.text("", advice, QUIET);
    to_ansi(&sheet.lines[1..])
}
