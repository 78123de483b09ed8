//! `recall`.
