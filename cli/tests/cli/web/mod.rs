//! `relay web`: its HTTP answers, and starting and stopping it.

#[cfg(target_os = "linux")]
mod accounts;
mod api;
pub mod client;
mod key;
mod lifecycle;
mod live;
mod page;
