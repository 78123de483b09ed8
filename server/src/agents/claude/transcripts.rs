use super::Claude;
use crate::agents::transcripts::Transcripts;

impl Transcripts for Claude {}
