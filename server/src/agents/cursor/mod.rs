//! Cursor.

mod hooks;
mod install;
mod presence;
mod transcripts;

pub struct Cursor;

impl super::Adapter for Cursor {}
