use super::Claude;
use crate::agents::presence::Presence;

impl Presence for Claude {}
