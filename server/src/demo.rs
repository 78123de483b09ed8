//! A believable week of work, for `relay demo`.
