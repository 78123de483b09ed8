//! The browser desktop.
