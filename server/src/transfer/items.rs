//! A project's rules and forgettings, on their way between stores.

use app::api::to_ascii_json;
use app::{Error, Result, text};

use super::{ItemLine, Placer, VERSION, checks, forget};
use crate::Store;
use crate::store::items::{Content, Filed};
use crate::store::{Filter, ProjectItem, Route, View};
use crate::system::paths;
use crate::text::{input, rule_prompt};

/// For an export of these sessions. With a filter, only those of its project and of theirs.
pub(super) fn lines(view: &View<'_>, filter: &Filter, relay_ids: &[String]) -> Result<Vec<String>> {
    let mut items = view.items_to_send(true)?;
    if !items.is_empty() && *filter != Filter::default() {
        let mut projects = std::collections::BTreeSet::from_iter(filter.project.clone());
        for id in relay_ids {
            projects.insert(view.get(id)?.project);
        }
        let sites = projects.iter().map(|project| view.site(project));
        let sites = sites.collect::<Result<Vec<_>>>()?;
        items.retain(|filed| sites.iter().any(|site| filed.is_for(site)));
    }
    let line = |filed: Filed| ItemLine {
        schema_version: VERSION,
        project_item: filed.item,
    };
    Ok(items
        .into_iter()
        .map(line)
        .map(|it| to_ascii_json(&it))
        .collect())
}

/// Refuses what no write would store, and masks the rest.
pub(crate) fn check(item: &mut ProjectItem) -> Result<()> {
    input::slug("key", &item.key)?;
    checks::time("at", &mut item.at)?;
    let project = &mut item.site.project;
    input::line("project", project, input::MAX_PATH)?;
    *project =
        paths::normalize_any(project).ok_or_else(|| paths::not_absolute("project", project))?;
    let too_long = || Error::invalid(text!("it is too long", "너무 깁니다"));
    match &mut item.content {
        Content::Rule(rule) => {
            input::slug("id", &rule.id)?;
            input::optional("addedBy", rule.added_by.as_deref(), input::slug)?;
            rule.text = rule_prompt::storable(&rule.text).ok_or_else(too_long)?;
            input::query("text", &rule.text).map(drop)
        }
        Content::Dropped(id) => input::slug("id", id).map(drop),
        Content::Forgetting { words, .. } if words.count() > forget::MAX_HASHES => Err(too_long()),
        Content::Forgetting { .. } => Ok(()),
    }
}

/// Call it ahead of the sessions that came with them. Returns how many were news.
pub(crate) fn merge(
    store: &Store,
    placer: &mut Placer<'_>,
    mut items: Vec<ProjectItem>,
    route: Route<'_>,
) -> Result<usize> {
    items.sort_by_key(|item| !item.is_forgetting());
    let mut placed = Vec::new();
    for item in items {
        let project = placer.place_site(&item.site)?;
        // Sessions may be here from before their folder was ignored.
        let project = project.or_else(|| item.is_forgetting().then(|| item.site.project.clone()));
        placed.extend(project.map(|project| Filed { item, project }));
    }
    let mut news = 0;
    store.write_in_slices(placed, |writer, filed| {
        news += usize::from(writer.merge_item(filed, matches!(route, Route::Import))?);
        Ok(())
    })?;
    // What a reader keeps from being wiped, a later write finishes.
    forget::finish(store).map(|_| news)
}
