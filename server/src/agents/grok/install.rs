use super::Grok;
use crate::agents::install::Install;

impl Install for Grok {}
