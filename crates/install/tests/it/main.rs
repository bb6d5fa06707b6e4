//! Installs into scratch folders, and uninstalls again.

mod install;
mod installer;
