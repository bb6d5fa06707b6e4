//! `rtk CMD ARGS…`

use std::ffi::OsString;

use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::{execute, shorthand};

pub fn run(flags: Flags, argv: &[OsString]) -> Exit {
    let expanded = shorthand::expand(argv);
    execute::run_command(&App::with_flags(flags), expanded.as_deref().unwrap_or(argv), |_| {})
}
