//! Each agent, from its own payloads and files.
