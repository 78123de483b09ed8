//! Tests that drive the real binary. They link as one executable, which is quicker to build.

mod agents;
mod backup;
mod contract;
mod delivery;
mod demo;
mod errors;
mod faults;
mod handoff;
mod hooks;
mod leaks;
mod listing;
mod mcp;
mod picker;
mod recall;
mod scan;
mod sessions;
mod setup;
mod status;
mod store;
mod story;
mod support;
mod sync;
mod transfer;
mod web;
