//! What a prompt asks for.
