//! The rules in force: at the head of a session, and on a project's page with their commands.

use leptos::prelude::*;

use super::{prose, unread};
use crate::rules::{Rule, Scope, added_by};
use crate::t;
use crate::ui::address::Pane;
use crate::ui::icons::{Icon, icon};
use crate::ui::parts::{self, all, block, item, list, paragraph, span, titled, with_code};
use crate::ui::remote::Failure;
use crate::ui::state::Ui;
use crate::ui::text::plain;
use crate::ui::{copy, navigation};

/// To a project's page.
pub fn link(ui: Ui, project: &str) -> AnyView {
    let name = ui.project_label(project);
    let label = t!(ui.lang(), "Rules of {name}", "{name}의 규칙");
    let content = all([span("grow", &label), icon(Icon::Chevron)]);
    navigation::link(ui, Pane::Rules(project.to_owned()), "to-rules", content)
}

pub fn in_force(ui: Ui, project: &str) -> Option<AnyView> {
    let found = ui.selection.rules.get().filter(|it| !it.rules.is_empty())?;
    let shown = |rule: &Rule| {
        let is_projects = rule.scope == Scope::Project;
        let scope = is_projects.then(|| span("tag", ui.t("Project", "프로젝트")));
        item("", scope.into_iter().chain(words(ui, rule)))
    };
    let body = all([
        list("rules", found.rules.iter().map(shown)),
        link(ui, project),
    ]);
    Some(titled(
        ui.t("Rules in force", "지켜야 할 규칙").into_any(),
        body,
    ))
}

fn words(ui: Ui, rule: &Rule) -> Vec<AnyView> {
    let source = (rule.added_by.iter()).map(|alias| span("low", &added_by(alias, ui.lang())));
    let later = (rule.later.iter()).map(|later| {
        paragraph(
            "later",
            plain(&t!(ui.lang(), "Later: {later}", "이후: {later}")),
        )
    });
    [prose(ui, &rule.text)]
        .into_iter()
        .chain(source)
        .chain(later)
        .collect()
}

pub fn page(ui: Ui, project: &str) -> AnyView {
    let Some(found) = ui.selection.rules.get() else {
        return match ui.selection.rules.failure() {
            Some(Failure::NotFound) => parts::blank(
                ui.t("There is no such project", "그런 프로젝트가 없습니다"),
                ui.t(
                    "Choose one among the filters.",
                    "필터에서 프로젝트를 선택하세요.",
                ),
                None,
            ),
            failure => unread(ui, failure),
        };
    };
    let group = |scope: Scope, title: &'static str, verbs: &[&str]| {
        let shown = |rule: &Rule| {
            let line = |verb: &&str| {
                let command = rule.command(verb, &ui.data_dir_flag(), ui.shell.get());
                copy::command(ui, command)
            };
            item(
                "",
                words(ui, rule).into_iter().chain(verbs.iter().map(line)),
            )
        };
        let rules = Vec::from_iter(found.rules.iter().filter(|it| it.scope == scope).map(shown));
        let body = match rules.is_empty() {
            true => paragraph("quiet", ui.t("None.", "없습니다.")),
            false => list("rules", rules),
        };
        titled(title.into_any(), body)
    };
    let advice = ui.t(
        "Every session of this project gets its rules. To add one, start a prompt with `rule:`, or run `relay rules add` in its folder. `keep` makes a found rule the project's, and `drop` ends either kind.",
        "이 프로젝트의 모든 세션이 프로젝트 규칙을 받습니다. 추가하려면 프롬프트를 `규칙:`으로 시작하거나 그 폴더에서 `relay rules add` 명령을 실행하세요. `keep`은 찾은 규칙을 프로젝트 규칙으로 만들고, `drop`은 규칙을 없앱니다.",
    );
    block(
        "project-rules",
        [
            view! { <h3 class="today-title">{ui.t("Rules", "규칙")}</h3> }.into_any(),
            parts::place(Icon::Folder, &ui.project_label(project)),
            paragraph("quiet", with_code(advice)),
            group(
                Scope::Project,
                ui.t("The project's rules", "프로젝트 규칙"),
                &["drop"],
            ),
            group(
                Scope::Task,
                ui.t("Found in the current work", "현재 작업에서 찾은 규칙"),
                &["keep", "drop"],
            ),
        ],
    )
}
