//! What the user has laid down for a whole project: rules, drops and forgettings. They never expire.
//! Of two versions of one item every store keeps the same, so stores end equal in any order.

mod forgetting;
mod rules;

use std::cmp::Reverse;
use std::path::Path;

use app::api::to_json;
use app::{Result, Timestamp};
use rusqlite::params;
use serde::{Deserialize, Serialize};

pub use self::rules::{MAX_RULE_BYTES, MAX_RULES, ProjectRule, ProjectRules};
use super::{Topic, View, Writer};
use crate::system::git::{Fingerprint, Place};
use crate::text::forgotten::Forgotten;

/// Part of the formats of the store, the spool, exports and sync.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectItem {
    /// The same in every store.
    pub(crate) key: String,
    /// Where it was made.
    pub(crate) site: Site,
    pub(crate) at: Timestamp,
    pub(crate) content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Content {
    Rule(ProjectRule),
    /// The ID of a rule of either kind.
    Dropped(String),
    Forgetting {
        words: Forgotten,
        /// The hash of a session's identity, if it is about that one alone.
        session: Option<String>,
    },
}

/// A project, and what it is known by after a rename or on another machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub project: String,
    pub repository: Option<Fingerprint>,
}

impl Site {
    fn of(place: &Place) -> Self {
        Self {
            project: place.project.clone(),
            repository: place.fingerprint(),
        }
    }

    /// It asks git for the first commit.
    pub fn in_full(place: &Place) -> Self {
        let mut site = Self::of(place);
        if let Some((repository, identity)) = site.repository.as_mut().zip(place.full_identity()) {
            repository.identity = identity;
        }
        site
    }
}

/// An item as this store has it.
#[derive(Clone, Debug)]
pub(crate) struct Filed {
    pub item: ProjectItem,
    /// The project's path on this machine.
    pub project: String,
}

impl Filed {
    pub fn is_for(&self, site: &Site) -> bool {
        let is_at_its_path = self.project == site.project;
        match (&self.item.site.repository, &site.repository) {
            (Some(its), Some(here)) => {
                here.is_same(its) || (is_at_its_path && !here.contradicts(its))
            }
            _ => is_at_its_path,
        }
    }

    pub fn site(&self) -> Site {
        Site {
            project: self.project.clone(),
            repository: self.item.site.repository.clone(),
        }
    }
}

impl From<ProjectItem> for Filed {
    /// For one that is made here.
    fn from(item: ProjectItem) -> Self {
        let project = item.site.project.clone();
        Self { item, project }
    }
}

impl ProjectItem {
    pub(crate) fn new(site: Site, at: Timestamp, content: Content) -> Self {
        Self {
            key: uuid::Uuid::new_v4().simple().to_string(),
            site,
            at,
            content,
        }
    }

    pub(crate) fn is_forgetting(&self) -> bool {
        matches!(self.content, Content::Forgetting { .. })
    }

    /// The greater stays. At one time, that is the one from which more has been forgotten.
    fn rank(&self) -> impl Ord + use<> {
        let json = to_json(self);
        (self.at.clone(), Reverse(json.len()), json)
    }
}

impl View<'_> {
    fn items_where(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Filed>> {
        let sql = format!("SELECT project, item_json FROM relay_items WHERE {condition}");
        self.rows(&sql, values, |row| {
            // Passing over an unreadable one would let forgotten words in again.
            let item = serde_json::from_str(row.get_ref(1)?.as_str()?).map_err(|cause| {
                rusqlite::Error::FromSqlConversionFailure(
                    1,
                    rusqlite::types::Type::Text,
                    cause.into(),
                )
            })?;
            let project = row.get(0)?;
            Ok(Filed { item, project })
        })
    }

    pub(crate) fn forgettings(&self) -> Result<Vec<Filed>> {
        self.items_where("is_forgetting", [])
    }

    pub(crate) fn rules_and_drops(&self) -> Result<Vec<Filed>> {
        self.items_where("NOT is_forgetting", [])
    }

    /// All that other stores may have, or only those that have changed here since they were sent.
    pub(crate) fn items_to_send(&self, everything: bool) -> Result<Vec<Filed>> {
        let mut items = self.items_where("true", [])?;
        let unsent = self.exchange_values(Topic::UnsentItem)?;
        items.retain(|Filed { item, project }| {
            (everything || unsent.iter().any(|(key, _)| *key == item.key))
                && (item.is_forgetting() || !self.store.config().ignores(project))
        });
        Ok(items)
    }

    /// Of the sessions that are filed under `project`, which need not be a folder of this machine.
    pub(crate) fn site(&self, project: &str) -> Result<Site> {
        let repository = self.known_repository(project)?;
        // Looking at a network path would reach out to its host.
        let is_local = Path::new(project).is_absolute() && !project.starts_with("//");
        Ok(match repository {
            None if is_local => Site::of(&Place::of(project)),
            repository => Site {
                project: project.to_owned(),
                repository,
            },
        })
    }
}

impl Writer<'_> {
    fn write_item(&self, Filed { item, project }: &Filed) -> Result<()> {
        let values = params![item.key, item.is_forgetting(), project, to_json(item)];
        self.execute("REPLACE INTO relay_items VALUES (?, ?, ?, ?)", values)
            .map(drop)
    }

    /// Stores it unless a later version is here, and says whether it was news. A forgetting holds for
    /// every write from now on, but what is stored already waits for [`super::Store::sweep`].
    pub(crate) fn merge_item(&self, mut new: Filed, is_ours_to_send: bool) -> Result<bool> {
        new.forget_in_rule(&self.forgettings()?);
        let key = new.item.key.clone();
        let known = self.items_where("key = ?", [&key])?.pop();
        let is_news = known
            .as_ref()
            .is_none_or(|known| !known.item.is_forgetting() && known.item.rank() < new.item.rank());
        if let Some(known) = known {
            // A `--map` that was forgotten can be made good.
            let is_moved = new.project != new.item.site.project && new.project != known.project;
            if !is_moved && !is_news {
                return Ok(false);
            }
            new.item = if is_news { new.item } else { known.item };
            new.project = if is_moved { new.project } else { known.project };
        }
        self.write_item(&new)?;
        if new.item.is_forgetting() {
            self.set_exchange_value(Topic::Unswept, &key, "")?;
        }
        if is_news && is_ours_to_send && self.store.dir().sync_settings().exists() {
            self.set_exchange_value(Topic::UnsentItem, &key, new.item.at.as_str())?;
        }
        Ok(is_news)
    }
}
