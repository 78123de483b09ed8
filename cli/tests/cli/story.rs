//! A session's story, and the handoff that is written from it.
