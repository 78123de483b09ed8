use super::Grok;
use crate::agents::transcripts::Transcripts;

impl Transcripts for Grok {}
