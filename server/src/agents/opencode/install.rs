use super::OpenCode;
use crate::agents::install::{Connection, Field, Install, McpList, Plugin, Setup};

/// Only in this folder, though OpenCode reads others too: it would run each copy.
const PLUGIN: Plugin = Plugin {
    file: "plugins/relay.js",
    template: concat!(include_str!("../forward.js"), include_str!("plugin.js")),
};

const MCP: McpList = McpList {
    command_is_list: true,
    more_fields: &[("type", Field::Text("local"))],
    ..McpList::new(&["opencode.json", "opencode.jsonc"], "mcp")
};

static SETUP: Setup = Setup::new(Connection::Plugin(PLUGIN), MCP);

impl Install for OpenCode {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
