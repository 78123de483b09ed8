//! Which work waits, which runs, and which is taken up next.
