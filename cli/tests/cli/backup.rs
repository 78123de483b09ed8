//! `backup` and `restore`.
