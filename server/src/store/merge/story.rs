//! Joining two stories of one session.

use app::Result;

use crate::facts::Fact;
use crate::session::story::Story;
use crate::store::{Record, Writer};

/// A clue is cut shorter than its entry in the story.
const COMPARED_LETTERS: usize = 60;

impl Writer<'_> {
    /// `incoming` is masked. Says whether the story changed.
    pub(super) fn merge_story(
        &self,
        before: Option<&Record>,
        merged: &Record,
        mut incoming: Story,
    ) -> Result<bool> {
        let relay_id = &merged.session.id;
        let Some(before) = before else {
            self.save_story_over(relay_id, &mut incoming, &Story::default())?;
            return Ok(true);
        };
        let known = self.story_so_far(before)?;
        let mut story = known.clone();
        if !incoming.is_empty() {
            story.join(incoming);
        } else if merged.notebook.clues != before.notebook.clues {
            add_clues(&mut story, merged);
        }
        let has_changed = story != known;
        if has_changed {
            self.save_story(relay_id, &mut story)?;
        }
        Ok(has_changed)
    }
}

/// For clues that came from release 1 without a story. The next hook retells the clues from the
/// story, so what it lacked would be lost.
fn add_clues(
    story: &mut Story,
    Record {
        session, notebook, ..
    }: &Record,
) {
    let told = Story::of_clues(&notebook.clues, notebook.awaits_answer, &session.created_at);
    for entry in told.into_entries() {
        let start: String = entry.text.chars().take(COMPARED_LETTERS).collect();
        if !story.entries().any(|known| known.text.starts_with(&start)) {
            story.hear(
                &Fact::saying(entry.kind, entry.text).into(),
                &session.updated_at,
            );
        }
    }
}
