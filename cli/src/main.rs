//! The `relay` binary.

mod actions;
mod args;
mod assets;
mod clipboard;
mod commands;
mod context;
mod env;
mod language;
mod picker;
mod render;
mod setup;

use std::process::ExitCode;

use crate::args::Preview;
use crate::context::Context;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let preview = Preview::of(&arguments);
    // clap exits with 2 on a bad argument, which an agent takes as an order to block the prompt.
    if preview.command.as_deref() == Some("hook") {
        commands::hook::run_guarded(&preview, &arguments);
    }
    if let Some(status) = clipboard::serve_if_asked().or_else(setup::copies::locate_if_asked) {
        return status;
    }
    language::choose(preview.data_dir.as_deref());
    let cli = match args::parse(&arguments) {
        Ok(Some(cli)) => cli,
        Ok(None) => return ExitCode::SUCCESS,
        Err(error) => return context::report(&error, preview.json),
    };
    // These three report on the copy, and may have been asked to change nothing.
    if !matches!(
        preview.command.as_deref(),
        Some("install" | "uninstall" | "doctor")
    ) {
        setup::copies::refresh();
    }
    let context = Context::new(cli.data_dir.clone(), cli.json);
    let outcome = commands::run(&context, cli);
    if preview.command.as_deref() != Some("sync")
        && context
            .data_dir()
            .is_ok_and(|dir| server::sync::is_set_up(&dir))
        && let Ok(store) = context.store()
    {
        actions::sync_in_background(&store, server::sync::Occasion::Command);
    }
    outcome.unwrap_or_else(|error| context::report(&error, context.json))
}
