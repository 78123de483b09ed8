//! The document that tells the next agent where a session stood.

use app::api::Handoff;
use app::session::Git;
use app::{Lang, Result, Session, Shell};

use crate::store::View;

#[derive(Clone, Debug)]
pub struct Options {
    pub lang: Lang,
    pub shell: Shell,
    /// How many notes at most.
    pub notes: u32,
    /// Where the repository stands now. Without it, branch and commit are read from `.git`.
    pub git_now: Option<Git>,
}

impl Options {
    pub fn new(lang: Lang) -> Self {
        Self {
            lang,
            shell: Shell::NATIVE,
            notes: 3,
            git_now: None,
        }
    }
}

pub fn handoff(_view: &View<'_>, session: &Session, _options: &Options) -> Result<Handoff> {
    Ok(Handoff {
        session_id: session.id.clone(),
        markdown: String::new(),
    })
}
