//! Copying text so that it outlives the process.

/// The name of the way a copy would be made here, or none if there is no clipboard.
pub fn route() -> Option<&'static str> {
    None
}

/// Takes over a process that was started only to hold copied text.
pub fn serve_if_asked() -> Option<std::process::ExitCode> {
    None
}
