use super::Copilot;
use crate::agents::install::{Connection, Field, Install, McpList, Plugin, Setup};

/// `exec` needs no shell, so one form serves every system, and Copilot carries on if the binary is
/// gone. Each entry names its event, since the payloads do not.
const HOOKS: Plugin = Plugin {
    file: "hooks/relay.json",
    template: include_str!("hooks.json"),
};

const MCP: McpList = McpList {
    more_fields: &[
        ("type", Field::Text("local")),
        ("tools", Field::List(&["*"])),
    ],
    ..McpList::new(&["mcp-config.json"], "mcpServers")
};

static SETUP: Setup = Setup::new(Connection::Plugin(HOOKS), MCP);

impl Install for Copilot {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
