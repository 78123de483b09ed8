use super::Codex;
use crate::agents::transcripts::Transcripts;

impl Transcripts for Codex {}
