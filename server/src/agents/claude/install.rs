use super::Claude;
use crate::agents::install::Install;

impl Install for Claude {}
