//! Tells whether a package manager installed the binaries. Replacing them would falsify its records.

use std::fmt;
use std::fs;
use std::path::Path;

const SYSTEM_FOLDERS: [&str; 9] = [
    "/bin",
    "/sbin",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/libexec",
    "/usr/share",
    "/opt/local",
    "/snap",
];

#[derive(Debug, PartialEq, Eq)]
pub struct Owner {
    name: &'static str,
    /// The command or advice for updating through this package manager.
    way: String,
}

impl Owner {
    /// The package manager that owns `folder`, which is the canonical path of the binaries' folder.
    pub(crate) fn of(folder: &Path) -> Option<Self> {
        let owner = |name, way: &str| Some(Self { name, way: way.into() });
        let path = folder.to_string_lossy().replace('\\', "/");
        let after = |marker: &str| path.split_once(marker).and_then(|(_, rest)| rest.split('/').next());
        if let Some(formula) = after("/Cellar/") {
            owner("Homebrew", &format!("brew upgrade {formula}"))
        } else if let Some(app) = after("/scoop/apps/") {
            owner("Scoop", &format!("scoop update {app}"))
        } else if folder.starts_with("/nix/store") {
            owner("Nix", "nix profile upgrade rtk, or your Nix configuration")
        } else if SYSTEM_FOLDERS.iter().any(|system| folder.starts_with(system)) {
            owner("the system's package manager", "that, such as apt upgrade or dnf upgrade")
        } else if folder.join(".cargo-lock").exists() {
            owner("a Cargo build folder", "git pull, then cargo build")
        } else {
            let records = fs::read_to_string(folder.parent()?.join(".crates.toml")).ok()?;
            owner("Cargo", &cargo_command(&records).filter(|_| folder.ends_with("bin"))?)
        }
    }
}

/// Cargo records each package as `"rtk 1.2.3 (SOURCE)" = [BINARIES]`.
fn cargo_command(records: &str) -> Option<String> {
    let record = records.lines().find(|line| line.starts_with("\"rtk "))?;
    let source = record.split_once(" (")?.1.rsplit_once(")\"")?.0;
    Some(match source.split_once('+') {
        Some(("git", url)) => format!("cargo install --locked --git {} rtk", url.split(['?', '#']).next()?),
        Some(("path", _)) => "git pull in its checkout, then cargo install --locked --path .".into(),
        _ => "cargo install --locked rtk".into(),
    })
}

impl fmt::Display for Owner {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "this copy belongs to {}; update it with {}", self.name, self.way)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_shows_its_owner() {
        for (folder, way) in [
            ("/opt/homebrew/Cellar/rtk/1.0.0/bin", Some("brew upgrade rtk")),
            ("/home/linuxbrew/.linuxbrew/Cellar/rtk@1/1.0.0/bin", Some("brew upgrade rtk@1")),
            (r"\\?\C:\Users\u\scoop\apps\rtk\1.0.0", Some("scoop update rtk")),
            ("/nix/store/abc-rtk-1.0.0/bin", Some("nix profile upgrade")),
            ("/usr/bin", Some("apt upgrade")),
            ("/usr/binaries", None),
            ("/home/u/.local/bin", None),
        ] {
            let found = Owner::of(Path::new(folder)).map(|owner| owner.way);
            assert_eq!(found.is_some(), way.is_some(), "{folder}");
            assert!(found.unwrap_or_default().contains(way.unwrap_or_default()), "{folder}");
        }
    }

    #[test]
    fn cargo_is_asked_to_install_from_where_it_did() {
        let command = |package: &str| cargo_command(&format!("[v1]\n\"{package}\" = [\"rtk\"]\n"));
        assert_eq!(
            command("rtk 1.0.0 (git+https://a.test/o/r?tag=v1.0.0#abc)").unwrap(),
            "cargo install --locked --git https://a.test/o/r rtk"
        );
        assert!(command("rtk 1.0.0 (path+file:///src/rtk)").unwrap().ends_with("--path ."));
        assert_eq!(command("rtk-other 1.0.0 (path+file:///src)"), None);
    }
}
