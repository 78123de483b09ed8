//! Tests that drive the real binary. They link as one executable, which is quicker to build.

mod contract;
mod delivery;
mod demo;
mod errors;
mod faults;
mod hooks;
mod mcp;
mod picker;
mod scan;
mod sessions;
mod setup;
mod store;
mod support;
mod transfer;
mod web;
