//! `rtk update` and `rgt update`, which are one command: a release holds all three binaries.

use std::cmp::Ordering;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context as _, anyhow, bail, ensure};
use rtk_cli::args::{UPDATE_FOR_RGT, USAGE, UpdateArgs, exit_of};
use rtk_cli::output::{self, say};
use rtk_run::Exit;
use rtk_update::{Address, Checks, Error, Installation, PROGRAMS, Release, Releases, TrustRoot, Version};

use crate::app::App;
use crate::cli::{Command, command};
use crate::codebase::ProgressBar;

pub const RTK: Command = command!("update", UpdateArgs, as_rtk);
pub const RGT: Command = command!(UPDATE_FOR_RGT, UpdateArgs, as_rgt);

fn as_rtk(app: &App, args: UpdateArgs) -> anyhow::Result<Exit> {
    run("rtk", app, &args)
}

fn as_rgt(app: &App, args: UpdateArgs) -> anyhow::Result<Exit> {
    Ok(exit_of(run("rgt", app, &args), |message| output::warn_as("rgt", message)))
}

fn run(program: &str, app: &App, args: &UpdateArgs) -> anyhow::Result<Exit> {
    let warn = &|message: &str| output::warn_as(program, message);
    let version = match args.version.as_deref().map(Release::version_in).transpose() {
        Ok(version) => version,
        Err(error) => {
            warn(&format!("--version: {error}"));
            return Ok(USAGE);
        }
    };
    let installation = Installation::of(&env::current_exe().context("cannot find this binary's own path")?)?;
    let owner = installation.owner();
    if let Some(owner) = owner.as_ref().filter(|_| !args.check) {
        bail!("{owner}");
    }
    if !args.check && installation.finish_interrupted()? {
        say(format_args!(
            "finished an update that was interrupted; run `{program} update` again for any other"
        ))?;
        return Ok(Exit::SUCCESS);
    }
    // Otherwise a mistake in the settings would silently select another address or trust root.
    app.problems().for_each(|problem| warn(problem));
    let releases = releases(app)?;
    let release = releases.find(version.as_ref())?;
    let (installed, offered) = (Version::parse(env!("CARGO_PKG_VERSION"))?, &release.version);
    let order = offered.cmp_precedence(&installed);

    if version.is_none() && (order.is_le() || release.is_prerelease) {
        say(match order {
            Ordering::Equal => format!("{program} {installed} is up to date"),
            Ordering::Less => format!("{program} {installed} is newer than the latest release, {offered}"),
            Ordering::Greater => {
                format!("{offered} is a pre-release; to install it: {program} update --version v{offered}")
            }
        })?;
        return Ok(Exit::SUCCESS);
    }
    match order {
        Ordering::Less => warn(&format!("warning: {offered} is older than the installed {installed}")),
        Ordering::Equal => warn(&format!("warning: {offered} is installed already")),
        Ordering::Greater => {}
    }
    if args.check {
        let named = version.as_ref().map(|version| format!(" --version v{version}")).unwrap_or_default();
        let way = owner.map_or(format!("to install it: {program} update{named}"), |owner| owner.to_string());
        say(format_args!("{program} {offered} is available (installed: {installed}); {way}"))?;
        return Ok(Exit::SUCCESS);
    }

    let (file, checks) = (rtk_update::archive_name()?, checks(app, args, warn)?);
    let binaries = format!("{} in {}", PROGRAMS.join(", "), app.short_path(&installation.folder));
    let plan = format!("Replace {binaries} ({installed}) with {offered}.\n");
    ensure!(
        args.yes || output::user_agrees(&plan)?,
        "{offered} was not installed: agree at a terminal, or pass --yes"
    );
    install(&installation, &releases, &release, &file, &checks).map_err(|error| match error {
        Error::RollBack { .. } => anyhow!(error),
        _ => anyhow!("{error}; nothing was changed"),
    })?;
    let verified = match (checks.checksum, checks.attestation.is_some()) {
        (true, true) => "checksum and attestation verified",
        (true, false) => "checksum verified, attestation NOT verified",
        (false, true) => "attestation verified, checksum NOT verified",
        (false, false) => "NOT verified",
    };
    say(format_args!("installed {offered} over {installed}: {binaries} ({verified})"))?;
    Ok(Exit::SUCCESS)
}

fn install(
    installation: &Installation,
    releases: &Releases,
    release: &Release,
    file: &str,
    checks: &Checks,
) -> rtk_update::Result<()> {
    let stage = installation.stage()?;
    let bar = ProgressBar::new("downloading");
    let archive =
        releases.download(release, file, checks, &|done, total| bar.show(done / 1000, total / 1000))?;
    stage.install(file, &archive, &release.version)
}

fn releases(app: &App) -> anyhow::Result<Releases> {
    let address = [Some(app.user_settings.releases.as_str()), option_env!("RTK_RELEASES")]
        .into_iter()
        .flatten()
        .find(|address| !address.is_empty())
        .context("this build has no release address; set update.releases in the global settings")?;
    let token = variable("GH_TOKEN").or_else(|| variable("GITHUB_TOKEN"));
    Ok(Releases::new(Address::parse(address)?, token, certificates()?.as_deref()))
}

/// The roots to trust in place of the built-in ones, as a company's proxy needs.
pub fn certificates() -> anyhow::Result<Option<Vec<u8>>> {
    let read = |path| fs::read(&path).with_context(|| format!("cannot read SSL_CERT_FILE, {path}"));
    variable("SSL_CERT_FILE").map(read).transpose()
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn checks(app: &App, args: &UpdateArgs, warn: &dyn Fn(&str)) -> anyhow::Result<Checks> {
    if args.skip_checksum {
        warn("warning: --skip-checksum is insecure: the download is not compared with checksums.txt");
    }
    if args.skip_attestation {
        warn("warning: --skip-attestation is insecure: whoever can change the release can run code as you");
    }
    let attestation = (!args.skip_attestation).then(|| trust_root(&app.user_settings.trust_root));
    Ok(Checks { checksum: !args.skip_checksum, attestation: attestation.transpose()? })
}

fn trust_root(path: &str) -> anyhow::Result<TrustRoot> {
    if path.is_empty() {
        return Ok(TrustRoot::embedded()?);
    }
    // A relative one would let any project bring its own.
    ensure!(Path::new(path).is_absolute(), "update.trust_root must be an absolute path");
    let json = fs::read_to_string(path).with_context(|| format!("cannot read update.trust_root, {path}"))?;
    Ok(TrustRoot::from_json(&json)?)
}
