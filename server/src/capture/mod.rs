//! Brings what agents did into the store.

pub mod scan;
pub mod transcript;
