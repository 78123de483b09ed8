//! The language of this run. It is chosen before the arguments are parsed, since help needs it.

use std::sync::OnceLock;

use app::Lang;
use server::Config;

use crate::env;

static LANG: OnceLock<Lang> = OnceLock::new();

/// `RELAY_LANG`, else config `language`, else the system's locale.
pub fn resolve(configured: Option<Lang>) -> Lang {
    let from_variable = env::var("RELAY_LANG").and_then(|tag| Lang::from_tag(&tag));
    let from_locale = || Lang::from_tag(&system_locale()?);
    from_variable
        .or(configured)
        .or_else(from_locale)
        .unwrap_or_default()
}

/// On macOS and Windows the system's own setting counts only where the terminal names none.
fn system_locale() -> Option<String> {
    ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .find_map(env::var)
        .or_else(sys_locale::get_locale)
}

pub fn choose(data_dir: Option<&str>) {
    // A bad folder or config is reported later, by the command that needs it.
    let config =
        env::data_dir(data_dir).map(|dir| Config::valid_part(&dir, env::home().as_deref()));
    LANG.get_or_init(|| resolve(config.ok().and_then(|config| config.language)));
}

pub fn lang() -> Lang {
    LANG.get().copied().unwrap_or_default()
}

pub fn tr(en: &'static str, ko: &'static str) -> &'static str {
    lang().pick(en, ko)
}
