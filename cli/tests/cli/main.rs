//! Tests that drive the real binary. They link as one executable, which is quicker to build.

mod agents;
mod backup;
mod choosing;
mod code;
mod contract;
mod defaults;
mod delivery;
mod demo;
mod errors;
mod faults;
mod forget;
mod handoff;
mod hooks;
mod leaks;
mod listing;
mod mcp;
mod picker;
mod quota;
mod recall;
mod rules;
mod scan;
mod sessions;
mod setup;
mod status;
mod store;
mod story;
mod support;
mod sync;
mod transfer;
#[cfg(unix)]
mod waiting;
mod web;
