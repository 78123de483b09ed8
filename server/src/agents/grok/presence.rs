use super::Grok;
use crate::agents::presence::Presence;

impl Presence for Grok {}
