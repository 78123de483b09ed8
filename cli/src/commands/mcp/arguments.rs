//! What each tool takes. The comments are what a model reads. Any other key is ignored, since hosts
//! add their own.

use app::Status;
use app::api::Paging;
use rmcp::schemars::{self, JsonSchema, Schema};
use serde::Deserialize;
use serde_json::Value;

const OWN_ID: &str =
    "Your own session ID, from the <relay-context> block. Leave it out if you were given none.";
const PROVIDER: &str = "Only needed if that ID exists under several providers.";
const SUMMARY: &str =
    "Goal, state, files, checks and next step, in a few lines and without secrets.";

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = single_types)]
pub struct Search {
    /// Words that must all occur.
    pub query: Option<String>,
    #[schemars(range(min = 1, max = Paging::MAX_LIMIT))]
    pub limit: Option<u64>,
    #[schemars(description = OWN_ID)]
    pub session_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = single_types)]
pub struct Handoff {
    /// The session to read. By default, the work that waits in this project, or else its latest.
    pub id: Option<String>,
    #[schemars(description = PROVIDER)]
    pub provider: Option<String>,
    #[schemars(description = OWN_ID)]
    pub session_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = single_types)]
pub struct Note {
    #[schemars(description = SUMMARY)]
    pub summary: String,
    #[schemars(extend("enum" = Status::ALL))]
    pub status: Option<String>,
    #[schemars(description = OWN_ID)]
    pub session_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = single_types)]
pub struct Continue {
    /// The session to take over.
    pub id: String,
    #[schemars(description = PROVIDER)]
    pub provider: Option<String>,
    #[schemars(description = SUMMARY)]
    pub summary: String,
    #[schemars(description = OWN_ID)]
    pub session_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = single_types)]
pub struct Recall {
    /// Words to look for. Other forms and parts of words match too.
    pub query: String,
    /// The session to search, with its ancestors. By default, the one that you continue.
    pub id: Option<String>,
    #[schemars(description = PROVIDER)]
    pub provider: Option<String>,
    #[schemars(description = OWN_ID)]
    pub session_id: Option<String>,
}

/// Some models' APIs refuse a list of types, such as `["string", "null"]`, or a format of Rust's.
fn single_types(schema: &mut Schema) {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    let properties = properties.into_iter().flat_map(|all| all.values_mut());
    for property in properties.filter_map(Value::as_object_mut) {
        property.remove("format");
        if let Some(types) = property.get_mut("type").filter(|it| it.is_array()) {
            *types = types[0].take();
        }
    }
}
