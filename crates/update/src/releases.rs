//! Asks a repository for a release, and hands over its archive only once it has passed the checks.

use semver::Version;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::attestation::{PROVENANCE, Signer};
use crate::http::Client;
use crate::{Address, Error, Result, TrustRoot, checksums, crypto};

const MAX_ARCHIVE_BYTES: u64 = 256 << 20;
/// The limit for an API response, a bundle or the checksums file.
const MAX_TEXT_BYTES: u64 = 16 << 20;
/// The API's largest page.
const MAX_ATTESTATIONS: usize = 100;

pub struct Releases {
    address: Address,
    client: Client,
}

pub struct Release {
    pub version: Version,
    /// True if the version has a pre-release suffix or the publisher marked the release as one.
    pub is_prerelease: bool,
}

/// The checks that a download must pass.
pub struct Checks {
    pub checksum: bool,
    pub attestation: Option<TrustRoot>,
}

#[derive(Deserialize)]
struct Published {
    tag_name: String,
    #[serde(default)]
    prerelease: bool,
}

#[derive(Deserialize)]
struct Attestations {
    attestations: Vec<Attestation>,
}

#[derive(Deserialize)]
struct Attestation {
    bundle: Option<serde_json::Value>,
    bundle_url: Option<String>,
}

impl Release {
    /// Parses a tag such as `v1.2.3`. The `v` is optional.
    pub fn version_in(tag: &str) -> Result<Version> {
        Version::parse(tag.strip_prefix('v').unwrap_or(tag)).map_err(|_| Error::Tag(tag.into()))
    }

    fn tag(&self) -> String {
        format!("v{}", self.version)
    }
}

impl Releases {
    /// `token` is sent only to GitHub's API. `certificates`, in PEM, replace Mozilla's roots for TLS.
    pub fn new(address: Address, token: Option<String>, certificates: Option<&[u8]>) -> Self {
        Self { client: Client::new(address.clone(), token, certificates), address }
    }

    /// The release of that version, or else the latest.
    pub fn find(&self, wanted: Option<&Version>) -> Result<Release> {
        let (path, what) = match wanted {
            Some(version) => (format!("releases/tags/v{version}"), format!("release v{version}")),
            None => ("releases/latest".into(), "release".into()),
        };
        let missing = || Error::Missing(format!("{} has no {what}", self.address));
        let published: Published = self.ask(&path)?.ok_or_else(missing)?;
        let version = Release::version_in(&published.tag_name)?;
        if wanted.is_some_and(|wanted| *wanted != version) {
            return Err(missing());
        }
        Ok(Release { is_prerelease: published.prerelease || !version.pre.is_empty(), version })
    }

    /// Downloads and verifies a file of the release. `progress` receives the bytes so far and the total.
    pub fn download(
        &self,
        release: &Release,
        file: &str,
        checks: &Checks,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Vec<u8>> {
        let tag = release.tag();
        let listed = checks.checksum.then(|| self.listed_digest(&tag, file)).transpose()?;
        let bytes = self.fetch(&tag, file, MAX_ARCHIVE_BYTES, progress)?;
        let found = crypto::sha256_hex(&bytes);
        if let Some(listed) = listed.filter(|listed| *listed != found) {
            return Err(Error::Checksum { file: file.into(), found, listed });
        }
        let Some(root) = &checks.attestation else { return Ok(bytes) };

        let signer = Signer { repository: self.address.repository(), git_ref: &format!("refs/tags/{tag}") };
        let path =
            format!("attestations/sha256:{found}?per_page={MAX_ATTESTATIONS}&predicate_type={PROVENANCE}");
        let attestations = self.ask(&path)?.map_or(Vec::new(), |list: Attestations| list.attestations);
        let mut refusal = None;
        // One file can be attested more than once, as by a workflow that was run again.
        for attestation in attestations.into_iter().take(MAX_ATTESTATIONS) {
            let verdict = self.bundle(attestation).and_then(|bundle| {
                let refused = |cause| Error::Attestation { file: file.into(), cause };
                root.verify((&bytes).into(), &bundle, &signer).map_err(refused)
            });
            match verdict {
                Ok(()) => return Ok(bytes),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        Err(refusal.unwrap_or_else(|| Error::Missing(format!("{file} of {tag} has no attestation"))))
    }

    fn listed_digest(&self, tag: &str, file: &str) -> Result<String> {
        let text = self.fetch(tag, checksums::FILE, MAX_TEXT_BYTES, &|_, _| ())?;
        checksums::listed(&String::from_utf8_lossy(&text), file)
            .ok_or_else(|| Error::Missing(format!("{} of {tag} does not list {file}", checksums::FILE)))
    }

    fn fetch(
        &self,
        tag: &str,
        file: &str,
        max_bytes: u64,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Vec<u8>> {
        let bytes = self.client.get(&self.address.file(tag, file), max_bytes, progress)?;
        bytes.ok_or_else(|| Error::Missing(format!("release {tag} has no {file}")))
    }

    fn ask<Answer: DeserializeOwned>(&self, path: &str) -> Result<Option<Answer>> {
        let url = self.address.api(path);
        let Some(bytes) = self.client.get(&url, MAX_TEXT_BYTES, &|_, _| ())? else { return Ok(None) };
        serde_json::from_slice(&bytes).map(Some).map_err(|error| Error::Fetch {
            url,
            cause: format!("the answer is not that of GitHub's API: {error}"),
        })
    }

    /// GitHub once sent bundles inline, and now sends a link to one that is compressed with Snappy.
    fn bundle(&self, attestation: Attestation) -> Result<String> {
        let missing = || Error::Missing("an attestation is listed, but its bundle is missing".into());
        if let Some(inline) = attestation.bundle {
            return Ok(inline.to_string());
        }
        let url = attestation.bundle_url.ok_or_else(missing)?;
        let bytes = self.client.get(&url, MAX_TEXT_BYTES, &|_, _| ())?.ok_or_else(missing)?;
        let is_small = snap::raw::decompress_len(&bytes).is_ok_and(|length| length as u64 <= MAX_TEXT_BYTES);
        let expanded = is_small.then(|| snap::raw::Decoder::new().decompress_vec(&bytes).ok()).flatten();
        Ok(String::from_utf8_lossy(&expanded.unwrap_or(bytes)).into_owned())
    }
}
