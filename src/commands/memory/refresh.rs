//! `rtk memory refresh`

use rtk_run::Exit;

use crate::app::App;
use crate::codebase::Codebase;
use crate::commands::map::{self, Args};

pub fn run(app: &App, args: &Args) -> anyhow::Result<Exit> {
    let mut codebase = Codebase::at(app, args.path.as_deref())?;
    codebase.rebuild = true;
    map::print(&codebase, args)
}
