//! Where an agent keeps its sessions, and how they are read.

pub trait Transcripts {}
