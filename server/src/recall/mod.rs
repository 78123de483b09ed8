//! Finds what was said in a session but did not fit its handoff.
