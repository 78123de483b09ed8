//! `relay web`: its HTTP answers, and starting and stopping it.

mod api;
pub mod client;
mod lifecycle;
mod live;
mod page;
