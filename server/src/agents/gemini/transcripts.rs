use super::Gemini;
use crate::agents::transcripts::Transcripts;

impl Transcripts for Gemini {}
