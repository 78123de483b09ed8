//! Tables, filters and search.
