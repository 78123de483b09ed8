//! The terminal picker.

use std::process::ExitCode;

use app::api::Paging;
use app::{Result, Session};
use server::Store;
use server::store::Filter;

use crate::context::Context;

pub fn is_wanted(_context: &Context) -> bool {
    false
}

pub fn open_table(
    _context: &Context,
    _store: Store,
    _filter: Filter,
    _paging: Paging,
) -> Result<ExitCode> {
    Ok(ExitCode::FAILURE)
}

pub fn open_detail(_context: &Context, _store: Store, _session: &Session) -> Result<ExitCode> {
    Ok(ExitCode::FAILURE)
}
