//! Whole copies of the store.
