//! Finds a program as a shell would. Windows itself finds only `.exe` files, and runs no `#!` script.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::spelling;

const MSYS_LIBRARY: &str = "msys-2.0.dll";
/// Where Git for Windows installs itself, for all users and for one.
const GIT_FOLDERS: [(&str, &str); 2] = [("ProgramFiles", "Git"), ("LOCALAPPDATA", r"Programs\Git")];

/// Builds the command for `argv` without starting it. A `#!` script is run through Git Bash.
pub fn command(argv: &[OsString]) -> io::Result<Command> {
    let (program, args) = argv.split_first().ok_or(io::ErrorKind::NotFound)?;
    let file = locations(program.as_ref()).into_iter().find(|file| file.is_file());
    let file = file.ok_or(io::ErrorKind::NotFound)?;
    if !is_script(&file) {
        return Ok(with_arguments(&file, args));
    }
    let no_shell = || io::Error::other(format!("a script needs a shell: {}", super::NO_SHELL_ADVICE));
    let shell = system_shells().into_iter().find(|shell| shell.is_file()).ok_or_else(no_shell)?;
    let launcher =
        ["-c".into(), r#"exec "$0" "$@""#.into(), file.to_string_lossy().replace('\\', "/").into()];
    Ok(with_arguments(&shell, &[&launcher, args].concat()))
}

/// The paths at which to look for a program, in search order. As in a POSIX shell, the working folder is skipped.
pub fn locations(program: &Path) -> Vec<PathBuf> {
    let Some(name) = program.to_str() else { return vec![program.into()] };
    let mut names = spelling::file_names(name, env::var("PATHEXT").ok().as_deref());
    // The name without an extension comes last, because npm puts a script for Git Bash beside its `npm.cmd`.
    names.push(name.into());
    if program.components().count() > 1 {
        return names.into_iter().map(PathBuf::from).collect();
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    let on_path = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    // Git's shell is often not on PATH, and the `bash` that Windows puts there starts WSL.
    let of_git = if is_shell(program) { in_git(&program.with_extension("exe")) } else { Vec::new() };
    of_git.into_iter().chain(on_path).collect()
}

/// Windows records no shell for a user.
pub fn login_shell() -> Option<PathBuf> {
    None
}

/// Where Git Bash may be.
pub fn system_shells() -> Vec<PathBuf> {
    in_git("bash.exe".as_ref())
}

fn in_git(shell: &Path) -> Vec<PathBuf> {
    // git.exe is in Git\cmd or Git\mingw64\bin.
    let git = locations("git.exe".as_ref()).into_iter().find(|git| git.is_file());
    let above_git = git.iter().flat_map(|git| git.ancestors().skip(2).take(2)).map(Path::to_owned);
    let usual =
        GIT_FOLDERS.iter().filter_map(|(name, below)| Some(Path::new(&env::var_os(name)?).join(below)));
    above_git.chain(usual).map(|git| git.join("bin").join(shell)).collect()
}

fn with_arguments(program: &Path, args: &[OsString]) -> Command {
    let mut command = Command::new(program);
    let is_msys = is_msys(program);
    for argument in args {
        match argument.to_str().filter(|_| is_msys) {
            Some(text) => command.raw_arg(spelling::msys_argument(text)),
            None => command.arg(argument),
        };
    }
    command
}

/// Whether the program needs MSYS quoting. The shells in Git\bin do, as they pass their command line to those in
/// Git\usr\bin. Batch files are left to the standard library, which quotes for cmd.exe or refuses.
fn is_msys(program: &Path) -> bool {
    let has_library = |folder: &str| program.with_file_name(folder).join(MSYS_LIBRARY).is_file();
    program.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"))
        && (has_library(".") || (is_shell(program) && has_library(r"..\usr\bin")))
}

fn is_shell(program: &Path) -> bool {
    program.file_stem().is_some_and(|name| name == "sh" || name == "bash")
}

fn is_script(file: &Path) -> bool {
    let mut start = [0; 2];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}
