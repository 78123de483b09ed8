//! The variables without which an agent would not find a session again.

use std::path::Path;

use app::AgentKind;
use app::agents::FolderOverride;
use app::session::Profile;

use crate::text::input::MAX_PATH;

/// Those that are set.
pub fn of(kind: AgentKind, variable: fn(&str) -> Option<String>) -> Profile {
    let settings = match kind.agent().folder_override {
        FolderOverride::Folder(name) | FolderOverride::Home(name) => Some(name),
        FolderOverride::Parent(_) | FolderOverride::None => None,
    };
    let names = settings.iter().chain(super::of(kind).store_variables());
    let setting = |name: &&str| {
        let value = variable(name).filter(|value| value.len() <= MAX_PATH)?;
        // Many a desktop sets this to what it is anyway.
        let is_usual = *name == "XDG_DATA_HOME" && Path::new(&value).ends_with(".local/share");
        (!is_usual).then(|| (name.to_string(), value))
    };
    names.filter_map(setting).collect()
}
