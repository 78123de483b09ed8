//! A believable week of work, for `relay demo`.

use app::{Lang, Result};

use crate::Store;

pub fn fill(store: &Store, _lang: Lang) -> Result<()> {
    store.write(|_| Ok(()))
}
