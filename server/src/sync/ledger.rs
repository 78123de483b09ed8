//! How far this store has got with the remote.

use std::collections::{BTreeMap, BTreeSet};

use app::api::to_json;
use app::{Result, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::Setup;
use crate::store::{Topic, View, Writer};
use crate::text::short_hash;

const KEY: &str = "sync";
/// Past either of these, the ref is written afresh.
const MAX_APPENDED_FILES: usize = 500;
const MIN_APPENDED_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Ledger {
    /// Stands for one `init` or `join` and its key.
    enrolment: String,
    /// The ID of the machine whose ref this store writes.
    machine: String,
    /// Sessions fetched in this round lie in another machine's ref, so ours can do without them.
    pub round: String,
    /// Stands for `ignore` and `--map`, which decide what is taken in and where.
    choices: String,
    /// Sessions older than this were passed over.
    pub cutoff: Option<Timestamp>,
    /// By machine: the commit up to which its ref has been taken in, or sent.
    pub tips: BTreeMap<String, String>,
    pub needs_squash: bool,
    /// Of this machine's ref when it was last squashed, and since.
    pub squashed: Size,
    pub appended: Size,
    pub sent_at: Timestamp,
    /// By Relay ID: what was last sent of the sessions that can change with no write.
    pub watched: BTreeMap<String, String>,
    /// By the name of its ref: the Relay ID of a session that waits here, and what was sent of its code.
    pub code: BTreeMap<String, (String, crate::session::SentCode)>,
    /// By name: the snapshots on the remote, whoever sent them.
    pub code_refs: BTreeMap<String, String>,
    /// By Relay ID: how the session stood when its ancestors last went with it.
    pub escorted: BTreeMap<String, String>,
    /// The Relay IDs of the sessions that no other machine would accept.
    pub unsendable: BTreeSet<String>,
    /// Whether the key has yet to open anything.
    #[serde(skip)]
    pub is_new: bool,
    /// Whether files that were read must be read again.
    #[serde(skip)]
    pub starts_over: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Size {
    pub files: usize,
    pub bytes: u64,
}

impl Ledger {
    pub fn stored(view: &View<'_>) -> Result<Option<Self>> {
        let stored = view.exchange_value(Topic::State, KEY)?;
        Ok(stored.and_then(|json| serde_json::from_str(&json).ok()))
    }

    pub fn load(view: &View<'_>, setup: &Setup) -> Result<Self> {
        let enrolment = format!("{} {}", setup.settings.enrolment, setup.key.to_public());
        let enrolment = short_hash(enrolment.as_bytes());
        let mut ledger = Self::stored(view)?
            .filter(|stored| stored.enrolment == enrolment)
            .unwrap_or_else(|| Self {
                enrolment,
                is_new: true,
                ..Self::default()
            });
        if ledger.is_new {
            ledger.start_round();
        }
        let choices = to_json(&(&view.store().config().ignore, &setup.settings.map));
        let choices = short_hash(choices.as_bytes());
        let has_new_choices = std::mem::replace(&mut ledger.choices, choices) != ledger.choices;
        ledger.needs_squash |= has_new_choices;
        // Retention was lengthened, or the clock had run ahead.
        let cutoff = view.believed_cutoff()?;
        let time = |cutoff: &Option<Timestamp>| cutoff.as_ref().and_then(Timestamp::datetime);
        let keeps_more = time(&cutoff).map(|at| at + TimeDelta::hours(12)) < time(&ledger.cutoff);
        ledger.cutoff = cutoff;
        ledger.starts_over = has_new_choices || keeps_more;
        Ok(ledger)
    }

    /// Everything here will be sent, wherever it came from.
    pub fn start_round(&mut self) {
        self.round = short_hash(uuid::Uuid::new_v4().as_bytes());
        self.needs_squash = true;
    }

    /// A machine with a new identity has a ref to fill.
    pub fn belong_to(&mut self, machine: &str) {
        let before = std::mem::replace(&mut self.machine, machine.to_owned());
        if !before.is_empty() && before != machine {
            self.start_round();
        }
    }

    pub fn has_outgrown(&self) -> bool {
        self.appended.files >= MAX_APPENDED_FILES
            || self.appended.bytes >= self.squashed.bytes.max(MIN_APPENDED_BYTES)
    }

    pub fn save(&self, writer: &Writer<'_>) -> Result<()> {
        writer.set_exchange_value(Topic::State, KEY, &to_json(self))
    }
}
