use super::Cursor;
use crate::agents::hooks::Hooks;

impl Hooks for Cursor {}
