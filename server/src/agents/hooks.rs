//! How an agent's hook payloads are read, and how it is answered.

pub trait Hooks {}
