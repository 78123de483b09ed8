use super::Cline;
use crate::agents::install::{Connection, Install, McpList, Plugin, Setup};

/// Cline's hooks are files named after their events, which the user may have already.
const PLUGIN: Plugin = Plugin {
    file: "plugins/relay.js",
    template: concat!(include_str!("../forward.js"), include_str!("plugin.js")),
};

static SETUP: Setup = Setup::new(
    Connection::Plugin(PLUGIN),
    McpList::new(&["data/settings/cline_mcp_settings.json"], "mcpServers"),
);

impl Install for Cline {
    fn setup(&self) -> &'static Setup {
        &SETUP
    }
}
