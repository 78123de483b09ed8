//! Static files.

#[derive(Clone, Copy)]
pub struct Assets;

impl Assets {
    /// False in a build made without the WASM target.
    pub fn has_wasm(&self) -> bool {
        false
    }
}
