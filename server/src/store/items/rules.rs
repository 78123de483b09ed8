//! A project's rules, and the rules of either kind that the user has dropped.

use std::collections::BTreeMap;
use std::path::Path;

use app::{Error, Result, Timestamp, text};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Content, Filed, ProjectItem, Site};
use crate::session::rules::id_of;
use crate::store::{View, Writer};
use crate::system::git::Place;

pub const MAX_RULES: usize = 30;
/// Of all their text. It fits into one reply beside a handoff.
pub const MAX_RULE_BYTES: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectRule {
    pub id: String,
    pub text: String,
    /// The alias of the agent in whose shell it was added.
    pub added_by: Option<String>,
}

impl ProjectRule {
    /// `text` is as [`crate::text::rule_prompt::storable`] leaves it.
    pub fn new(text: String, added_by: Option<String>) -> Self {
        let id = id_of(&text);
        Self { id, text, added_by }
    }
}

#[derive(Debug)]
pub struct ProjectRules {
    place: Place,
    now: Timestamp,
    /// The latest word on each ID.
    latest: BTreeMap<String, Filed>,
}

impl ProjectRules {
    /// Oldest first.
    pub fn in_force(&self) -> Vec<&ProjectRule> {
        let mut items = Vec::from_iter(self.latest.values().map(|filed| &filed.item));
        items.sort_by_key(|item| &item.at);
        let rules = items.into_iter().filter_map(|item| match &item.content {
            Content::Rule(rule) => Some(rule),
            _ => None,
        });
        rules.collect()
    }

    pub fn get(&self, id: &str) -> Option<&ProjectRule> {
        self.in_force().into_iter().find(|rule| rule.id == id)
    }

    pub fn dropped_at(&self, id: &str) -> Option<&Timestamp> {
        let item = &self.latest.get(id)?.item;
        matches!(item.content, Content::Dropped(_)).then_some(&item.at)
    }

    /// What there is to store; none if it is a rule already. It may ask git.
    pub fn adding(&self, rule: ProjectRule) -> Result<Option<ProjectItem>> {
        // The user may correct a sign, or make their own what an agent had added.
        let is_known = |it: &ProjectRule| {
            it.text == rule.text && (it.added_by.is_none() || rule.added_by.is_some())
        };
        if self.get(&rule.id).is_some_and(is_known) {
            return Ok(None);
        }
        let mut others = self.in_force();
        others.retain(|other| other.id != rule.id);
        let bytes: usize = others.iter().map(|other| other.text.len()).sum();
        if others.len() >= MAX_RULES || bytes + rule.text.len() > MAX_RULE_BYTES {
            return Err(Error::invalid(text!(
                "A project has room for {MAX_RULES} rules of {MAX_RULE_BYTES} bytes in all, and this one does not fit",
                "프로젝트 규칙은 {MAX_RULES}개, 합계 {MAX_RULE_BYTES}바이트까지여서 이 규칙은 넣을 수 없습니다"
            ))
            .try_command("relay rules drop <ID>"));
        }
        let id = rule.id.clone();
        Ok(Some(self.change(&id, Content::Rule(rule), &self.now)))
    }

    /// What there is to store. `said_at` is when a found rule was typed. It may ask git.
    pub fn dropping(&self, id: &str, said_at: Option<&Timestamp>) -> ProjectItem {
        let at = said_at.map_or(&self.now, |at| at.max(&self.now));
        self.change(id, Content::Dropped(id.to_owned()), at)
    }

    /// It outdates what is known of the ID, also if that came from a clock that ran ahead.
    fn change(&self, id: &str, content: Content, at: &Timestamp) -> ProjectItem {
        let Some(Filed { item, .. }) = self.latest.get(id) else {
            return ProjectItem::new(Site::in_full(&self.place), at.clone(), content);
        };
        ProjectItem {
            at: just_after(&item.at).max(at.clone()),
            content,
            ..item.clone()
        }
    }
}

impl View<'_> {
    /// It asks git only where a clone's first commit would decide a match.
    pub fn project_rules(&self, folder: &str) -> Result<ProjectRules> {
        self.project_rules_after(folder, None)
    }

    /// With the IDs that an earlier look found, it never asks git.
    pub(crate) fn project_rules_after(
        &self,
        folder: &str,
        found: Option<&[String]>,
    ) -> Result<ProjectRules> {
        let (items, place) = (self.rules_and_drops()?, Place::of(folder));
        let mut latest = BTreeMap::<String, Filed>::new();
        if !items.is_empty() {
            let mut site = Site::of(&place);
            if found.is_none() && !self.holds_lock && items.iter().any(|it| may_be_for(it, &site)) {
                site = Site::in_full(&place);
            }
            for filed in items {
                let (Content::Rule(ProjectRule { id, .. }) | Content::Dropped(id)) =
                    &filed.item.content
                else {
                    continue;
                };
                let was_found = found.is_some_and(|found| found.contains(id));
                let is_later = |known: &Filed| known.item.rank() < filed.item.rank();
                if (filed.is_for(&site) || (was_found && may_be_for(&filed, &site)))
                    && latest.get(id).is_none_or(is_later)
                {
                    latest.insert(id.clone(), filed);
                }
            }
        }
        let now = self.now().into();
        Ok(ProjectRules { place, now, latest })
    }
}

fn just_after(at: &Timestamp) -> Timestamp {
    let next = at.datetime().map(|at| at + TimeDelta::milliseconds(1));
    next.map(Timestamp::from).unwrap_or_default()
}

/// Whether it has no folder on this machine, and only the first commit could show that it is this one.
fn may_be_for(filed: &Filed, site: &Site) -> bool {
    let repositories = site.repository.iter().zip(&filed.item.site.repository);
    let mut identities = repositories.map(|(here, its)| (&here.identity, &its.identity));
    identities.any(|(here, its)| here.may_be_same(its))
        && (filed.project.starts_with("//") || !Path::new(&filed.project).exists())
}

impl Writer<'_> {
    /// For what [`ProjectRules`] has made.
    pub fn save_rule(&self, item: ProjectItem) -> Result<()> {
        self.merge_item(item.into(), true).map(drop)
    }

    /// A rule that a restore brings back outdates its drop, which other machines have too.
    pub(crate) fn outlive_drop(&self, Filed { item: drop, .. }: &Filed) -> Result<()> {
        for mut restored in self.items_where("key = ?", [&drop.key])? {
            if let (Content::Rule(_), Content::Dropped(_)) = (&restored.item.content, &drop.content)
            {
                restored.item.at = just_after(&drop.at);
                self.merge_item(restored, true)?;
            }
        }
        Ok(())
    }
}
