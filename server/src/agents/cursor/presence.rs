use super::Cursor;
use crate::agents::presence::Presence;

impl Presence for Cursor {}
