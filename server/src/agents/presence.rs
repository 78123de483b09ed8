//! Whether an agent still runs, and how much of its quota is left.

pub trait Presence {}
