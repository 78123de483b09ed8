//! Gives the store what lies outside it, so that it need not know of hooks or transcripts.

use crate::store::{Record, Sources};
use crate::{Config, DataDir, Store, hook};

impl Store {
    /// Touches nothing yet. The first write creates the folder and the database.
    pub fn new(dir: DataDir, config: Config) -> Self {
        let sources = Sources {
            replay: hook::spool::replay,
            catch_up: Record::read_transcript,
        };
        Self::with_sources(dir, config, sources)
    }
}
