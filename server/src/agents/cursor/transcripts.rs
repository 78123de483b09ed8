use super::Cursor;
use crate::agents::transcripts::Transcripts;

impl Transcripts for Cursor {}
