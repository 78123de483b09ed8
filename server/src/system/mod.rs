//! The machine that Relay runs on: its folders, repositories and processes.

pub mod data_dir;
pub mod draft;
pub mod git;
pub mod life_sign;
pub(crate) mod parallel;
pub mod paths;
