//! What Relay installs in an agent.

pub trait Install {}
