use super::OpenCode;
use crate::agents::install::{Connection, Field, Install, McpList, Plugin, Setup};

/// The plugin's text for the agent of this alias.
macro_rules! plugin {
    ($alias:literal) => {
        concat!(
            include_str!("../forward.js"),
            concat!("const ALIAS = \"", $alias, "\";\n\n"),
            include_str!("../opencode/plugin.js"),
        )
    };
}
pub(in crate::agents) use plugin;

pub const fn setup(template: &'static str, settings: &'static [&'static str]) -> Setup {
    // Only in this folder, though OpenCode reads others too: it would run each copy.
    let file = "plugins/relay.js";
    let mcp = McpList {
        command_is_list: true,
        more_fields: &[("type", Field::Text("local"))],
        ..McpList::new(settings, "mcp")
    };
    Setup::new(Connection::Plugin(Plugin { file, template }), mcp)
}

impl Install for OpenCode {
    fn setup(&self) -> &'static Setup {
        self.setup
    }
}
