use crate::store::Writer;
use app::Result;
pub(crate) struct Replayed;
impl Replayed {
    pub(crate) fn remove_files(self) {}
}
pub(crate) fn replay(_writer: &Writer<'_>) -> Result<Replayed> {
    Ok(Replayed)
}
