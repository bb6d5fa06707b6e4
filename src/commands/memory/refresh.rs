//! `rtk memory refresh`

use rtk_run::Exit;

use super::explore::{self, Args};
use crate::app::App;

pub fn run(app: &App, args: &Args) -> anyhow::Result<Exit> {
    let mut codebase = args.target.open(app)?;
    codebase.rebuild = true;
    explore::print(&codebase, args)
}
