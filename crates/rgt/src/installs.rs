//! rgt's installations: what `init` changes and `doctor` checks.

use rtk_agents::{Agent, Scope, capture};
use rtk_cli::Host;
use rtk_cli::installs::Installs;
use rtk_install::{Error, Installation, Part, State, guidance, recipe, rgt};

/// As seen from the store's folder, so that it makes no difference which subfolder the user is in.
pub fn at_store(host: &Host) -> anyhow::Result<Host> {
    Ok(Host::in_folder(Some(super::project::root(host)?)))
}

pub fn open(host: &Host) -> anyhow::Result<Installs<'_>> {
    Installs::of_program(host, capture::PROGRAM, "rgt.bak", Vec::new())
}

pub fn installation(installs: &Installs, agent: &Agent, scope: Scope) -> Result<Installation, Error> {
    let pieces = installs.with_target(scope, |target| rgt::pieces(agent, target))?;
    Ok(Installation { owner: installs.owner(agent, scope), pieces, choices: Default::default() })
}

pub fn is_installed(installs: &Installs, agent: &Agent, scope: Scope) -> Result<bool, Error> {
    Ok(installs.choices(agent, scope)?.is_some())
}

pub fn has_hooks(installs: &Installs, agent: &Agent, scope: Scope) -> Result<bool, Error> {
    Ok(!installs.with_target(scope, recipe(agent).rgt_pieces)?.is_empty())
}

/// Instructions that the user has edited, or another version wrote.
pub fn is_reworded(part: &Part) -> bool {
    part.label == guidance::LABEL && part.state == State::Outdated
}
