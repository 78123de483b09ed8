//! What `relay hook` does with an agent's event.

pub mod log;
pub mod spool;
