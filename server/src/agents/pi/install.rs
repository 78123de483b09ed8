use super::Pi;
use crate::agents::install::{Connection, Field, Install, McpList, Plugin, Setup};

const EXTENSION: Plugin = Plugin {
    file: "extensions/relay.js",
    template: concat!(include_str!("../forward.js"), include_str!("extension.js")),
};

const MCP: McpList = McpList {
    // Otherwise pi does not list the tools to its model.
    more_fields: &[("exposure", Field::Text("direct"))],
    ..McpList::new(&["mcp.json"], "mcpServers")
};

static SETUP: Setup = Setup::new(Connection::Plugin(EXTENSION), MCP);

impl Install for Pi {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
