use super::Gemini;
use crate::agents::install::Install;

impl Install for Gemini {}
