//! Completion scripts and man pages, from a program's flag definitions.

use std::fs;
use std::path::PathBuf;

use anyhow::Context as _;
use clap::Parser;
use clap_complete::Shell;
use rtk_run::Exit;

use crate::output;

/// Print a shell's completion script, or write the man pages
#[derive(Parser)]
#[command(name = "completions")]
pub struct Args {
    /// The shell to print a script for
    #[arg(required_unless_present = "man")]
    shell: Option<Shell>,
    /// Write a man page for each command into this folder instead
    #[arg(long, value_name = "DIR", conflicts_with = "shell")]
    pub man: Option<PathBuf>,
}

impl Args {
    /// `finish` may add to the script that clap makes.
    pub fn generate(
        &self,
        mut definition: clap::Command,
        finish: fn(Shell, String) -> String,
    ) -> anyhow::Result<Exit> {
        if let Some(folder) = &self.man {
            fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(definition, folder))
                .with_context(|| format!("cannot write the man pages to {}", folder.display()))?;
        } else if let Some(shell) = self.shell {
            // clap_complete panics if a write fails, so it gets no pipe.
            let (name, mut script) = (definition.get_name().to_owned(), Vec::new());
            clap_complete::generate(shell, &mut definition, name, &mut script);
            output::to_stdout(finish(shell, String::from_utf8(script)?).as_bytes())?;
        }
        Ok(Exit::SUCCESS)
    }
}
