//! `rtk update` and `rgt update`, against a loopback server.

mod sigstore;
mod world;

use std::fs;

use serde_json::json;

use sigstore::{Claims, Sigstore};
use world::{API, World};

const INSTALLED: &str = env!("CARGO_PKG_VERSION");
const NEW: &str = "900.0.0";

#[test]
fn either_command_installs_all_three_from_a_sound_release() {
    for program in ["rtk", "rgt"] {
        let world = World::new();
        world.publish(NEW);
        fs::remove_file(world.folder.join("rtk-shell")).unwrap();
        world.sandbox.write(world.folder.join(".rtk-update-killed/rtk"), "left behind");
        let ran = world.installs(&format!("{program} update --yes"), NEW);
        assert!(
            ran.stdout.ends_with("(checksum and attestation verified)\n") && ran.stderr.is_empty(),
            "{ran:?}"
        );
        assert!(!world.requests.lock().unwrap().concat().contains("for-github-alone"));
    }
}

#[test]
fn nothing_is_downloaded_for_a_check_or_without_consent() {
    let world = World::new();
    world.publish(NEW);
    world.changes_nothing("rgt update --check --yes", 0, "rgt 900.0.0 is available");
    world.changes_nothing("rtk update", 1, "pass --yes");
    assert!(!world.requests.lock().unwrap().concat().contains("download"));
}

#[test]
fn a_tampered_archive_fails_each_check_by_itself() {
    let world = World::new();
    world.publish_after(NEW, "echo 'touch ~/ran' >> rtk");
    let tampered = fs::read(world.sandbox.project.join("archive")).unwrap();
    let sound = world.publish(NEW);
    world.serve("/blob", "200 OK", &tampered);
    world.changes_nothing("rtk update --yes --skip-attestation", 1, "does not match checksums.txt");
    let forged = Claims { sha256: sigstore::hex(&sigstore::sha256(&tampered)), ..sound.clone() };
    world.list(&forged, json!([{"bundle": world.sigstore.attest(&sound)}]));
    world.changes_nothing("rtk update --yes --skip-checksum", 1, "subject");
    assert!(!world.sandbox.home.join("ran").exists());
}

#[test]
fn a_broken_download_is_refused() {
    let world = World::new();
    world.publish(NEW);
    world.routes.lock().unwrap().get_mut("/blob").unwrap().pop();
    world.refuses("cut off");
    world
        .routes
        .lock()
        .unwrap()
        .insert("/blob".into(), b"HTTP/1.1 200 OK\r\nContent-Length: 999999999\r\n\r\n".into());
    world.refuses("larger than 256 MiB");
    world.serve("/blob", "302 Found\r\nLocation: /blob", "");
    world.refuses("too many redirects");
    world.serve("/blob", "503 Service Unavailable", "");
    world.refuses("answered 503");
    world.serve("/blob", "200 OK", "no archive");
    world.changes_nothing("rtk update --yes --skip-checksum --skip-attestation", 1, "cannot unpack");
    world.serve(&format!("{API}/releases/latest"), "200 OK", "<html>Sign in</html>");
    world.refuses("not that of GitHub's API");
    world.withdraw("latest");
    world.refuses("has no release");
}

#[test]
fn a_release_without_checksums_needs_its_skip() {
    let world = World::new();
    world.publish(NEW);
    world.serve("/owner/rtk/releases/download/v900.0.0/checksums.txt", "200 OK", "");
    world.refuses("does not list");
    world.withdraw("checksums.txt");
    world.changes_nothing("rtk update --yes --skip-attestation", 1, "has no checksums.txt");
    let ran = world.installs("rtk update --yes --skip-checksum", NEW);
    assert!(ran.stderr.contains("insecure") && ran.stdout.contains("checksum NOT verified"), "{ran:?}");
}

#[test]
fn an_unsigned_release_needs_its_skip() {
    let world = World::new();
    let claims = world.publish(NEW);
    world.withdraw("/bundle");
    world.refuses("its bundle is missing");
    world.list(&claims, json!([]));
    world.refuses("has no attestation");
    world.withdraw(&claims.sha256);
    world.changes_nothing("rtk update --yes --skip-checksum", 1, "has no attestation");
    let ran = world.installs("rtk update --yes --skip-attestation", NEW);
    assert!(ran.stderr.contains("insecure") && ran.stdout.contains("attestation NOT verified"), "{ran:?}");
}

#[test]
fn only_the_release_workflow_at_that_tag_can_sign() {
    let world = World::new();
    let sound = world.publish(NEW);
    let signed_as = |from, to| Claims { identity: sound.identity.replace(from, to), ..sound.clone() };
    let mut bundles = Vec::new();
    for (claims, cause) in [
        (signed_as("owner/", "other/"), "signed by https://github.com/other/rtk/"),
        (signed_as("/rtk/", "/rtk-fork/"), "signed by"),
        (signed_as("release.yml", "ci.yml"), "signed by"),
        (signed_as("v900", "v800"), "signed by"),
        (signed_as("tags", "heads"), "signed by"),
        (Claims { source: "https://github.com/other/rtk".into(), ..sound.clone() }, "built from"),
        (Claims { source_ref: "refs/heads/main".into(), ..sound.clone() }, "built from"),
        (Claims { issuer: "https://issuer.test".into(), ..sound.clone() }, "https://issuer.test"),
        (Claims { predicate: "https://spdx.dev/Document".into(), ..sound.clone() }, "how the file was built"),
    ] {
        bundles.push(json!({"bundle": world.sigstore.attest(&claims)}));
        world.list(&sound, json!([bundles.last()]));
        world.refuses(cause);
    }
    world.list(&sound, json!([{"bundle": Sigstore::new().attest(&sound)}]));
    world.refuses("is refused");
    bundles.push(json!({"bundle": world.sigstore.attest(&sound)}));
    world.list(&sound, json!(bundles));
    world.installs("rtk update --yes", NEW);
}

#[test]
fn a_project_sets_neither_the_address_nor_the_trust_root() {
    let world = World::new();
    world.publish(NEW);
    world.sandbox.write("root.json", world.sigstore.trust_root());
    let (root, origin) = (world.sandbox.project.join("root.json"), &world.origin);
    world
        .sandbox
        .write(".rtk.toml", format!("[update]\nreleases = '{origin}/other/rtk'\ntrust_root = {root:?}\n"));
    world.settings("");
    world.refuses("is refused");
    assert!(!world.requests.lock().unwrap().concat().contains("other"));
    world.settings("trust_root = 'root.json'");
    world.refuses("absolute path");
}

#[test]
fn a_rate_limit_is_not_taken_for_a_missing_attestation() {
    let world = World::new();
    let claims = world.publish(NEW);
    let attestations = format!("{API}/attestations/sha256:{}", claims.sha256);
    world.serve(&attestations, "429 Too Many Requests\r\nRetry-After: 90", "");
    world.refuses("limits the rate of requests; try again in 2 min");
    let latest = format!("{API}/releases/latest");
    world.serve(&latest, "403 Forbidden\r\nX-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: 5", "");
    world.changes_nothing("rtk update --check", 1, "try again in 1 min");
    world.serve(&latest, "403 Forbidden", "");
    world.refuses("answered 403");
}

#[test]
fn an_older_equal_or_unfinished_release_is_installed_only_by_name() {
    for (version, unasked, warning) in [
        ("0.0.10", "is newer than the latest release", "is older than"),
        (INSTALLED, "is up to date", "is installed already"),
        ("900.0.0-rc.1", "is a pre-release", ""),
    ] {
        let world = World::new();
        world.publish(version);
        world.changes_nothing("rtk update --yes", 0, unasked);
        world.serve(
            &format!("{API}/releases/latest"),
            "200 OK",
            r#"{"tag_name": "v900.0.0", "prerelease": true}"#,
        );
        world.changes_nothing("rtk update --yes", 0, "is a pre-release");
        let ran = world.installs(&format!("rtk update --yes --version v{version}"), version);
        assert!(ran.stderr.contains(warning) && ran.stderr.is_empty() == warning.is_empty(), "{ran:?}");
    }
    let world = World::new();
    world.changes_nothing("rtk update --yes --version 1.2.3", 1, "has no release v1.2.3");
    world.changes_nothing("rtk update --yes --version ../latest", 2, "not a release's tag");
}

#[test]
fn binaries_that_do_not_work_replace_nothing() {
    let world = World::new();
    for (change, cause) in [
        ("rm rgt", "holds no rgt"),
        ("echo 'exit 3' >> rgt", "the new rgt does not run here"),
        ("echo '#!/no/such/loader' > rtk-shell", "the new rtk-shell does not run here"),
        ("printf '#!/bin/sh\\necho rtk 0.0.1' > rtk", "calls itself \"rtk 0.0.1\""),
    ] {
        world.publish_after(NEW, change);
        world.refuses(cause);
    }
}

#[test]
fn a_failure_at_the_last_binary_undoes_the_others() {
    let world = World::new();
    world.publish(NEW);
    for program in ["rtk-shell", "rgt"] {
        fs::remove_file(world.folder.join(program)).unwrap();
    }
    world.sandbox.write(world.folder.join("rgt/notes"), "the user's");
    world.refuses("cannot replace");
}

#[test]
fn one_update_runs_at_a_time() {
    let world = World::new();
    world.publish(NEW);
    let other = fs::File::open(&world.folder).unwrap();
    other.lock().unwrap();
    world.refuses("another update is at work");
}

#[test]
fn a_package_managers_copy_is_left_to_it() {
    let brewed = World::installed_in("Cellar/rtk/1.0.0/bin");
    brewed.publish(NEW);
    brewed.refuses("brew upgrade rtk");
    assert!(brewed.requests.lock().unwrap().is_empty());
    brewed.changes_nothing("rtk update --check", 0, "brew upgrade rtk");

    let built = World::new();
    built.sandbox.write(
        built.folder.with_file_name(".crates.toml"),
        "[v1]\n\"rtk 0.1.0 (path+file:///r)\" = [\"rtk\"]\n",
    );
    built.refuses("cargo install");
}

#[test]
fn an_update_that_was_killed_between_its_renames_is_finished() {
    let world = World::new();
    let stage = world.folder.join(".rtk-update-killed");
    let line = "mkdir $s && touch $s/ready && ln $s/../rtk-shell $s/old-rtk-shell
        for p in rtk-shell rgt; do printf '#!/bin/sh\\necho new\\n' > $s/$p && chmod +x $s/$p; done";
    assert_eq!(world.sandbox.bash(&format!("s='{}'; {line}", stage.display())).code, 0);
    assert!(world.run("rtk update").stdout.contains("finished an update"));
    assert_eq!([world.run("rtk-shell x").stdout, world.run("rgt x").stdout], ["new\n"; 2]);
    assert_eq!(world.files().len(), 3);
}
