use super::Cursor;
use crate::agents::install::Install;

impl Install for Cursor {}
