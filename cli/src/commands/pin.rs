use std::process::ExitCode;

use app::{Result, t};

use super::flags::Target;
use super::record::Body;
use crate::context::Context;
use crate::language::lang;
use crate::render;

pub fn run(context: &Context, target: &Target, pinned: bool) -> Result<ExitCode> {
    let target = target.checked()?;
    let session = context
        .store_to_write()?
        .write(|writer| writer.set_pinned(&target, pinned))?;
    let name = render::mention(&session);
    context.emit(&Body { session: &session }, || match pinned {
        true => t!(lang(), "Pinned {name}", "고정했습니다: {name}"),
        false => t!(lang(), "Unpinned {name}", "고정을 해제했습니다: {name}"),
    })
}
