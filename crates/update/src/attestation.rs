//! Decides, offline, whether a Sigstore bundle proves that a file came from a given run of GitHub Actions.

use sigstore_verify::crypto::FulcioCiClaims;
use sigstore_verify::trust_root::{SIGSTORE_PRODUCTION_TRUSTED_ROOT, TrustedRoot};
use sigstore_verify::types::{Artifact, Bundle, SignatureContent, Statement};
use sigstore_verify::{VerificationPolicy, Verifier};

use crate::{Error, Result, crypto};

const ISSUER: &str = "https://token.actions.githubusercontent.com";
const RELEASE_WORKFLOW: &str = ".github/workflows/release.yml";
pub(crate) const PROVENANCE: &str = "https://slsa.dev/provenance/v1";

/// Who must have signed: the release workflow of one repository, run on that repository at one ref.
pub(crate) struct Signer<'a> {
    /// `OWNER/REPO`
    pub repository: &'a str,
    pub git_ref: &'a str,
}

/// The certificate authorities and logs to believe.
pub struct TrustRoot(Verifier);

impl TrustRoot {
    /// Sigstore's public instance, as it stood when this binary was built.
    pub fn embedded() -> Result<Self> {
        Self::from_json(SIGSTORE_PRODUCTION_TRUSTED_ROOT)
    }

    pub fn from_json(json: &str) -> Result<Self> {
        crypto::install();
        let root = TrustedRoot::from_json(json).map_err(|error| Error::TrustRoot(error.to_string()))?;
        Verifier::new(&root).map(Self).map_err(|error| Error::TrustRoot(error.to_string()))
    }

    /// Checks that `bundle` attests `file` and was signed by `signer`. The error is the reason for refusing it.
    pub(crate) fn verify(
        &self,
        file: Artifact,
        bundle: &str,
        signer: &Signer,
    ) -> std::result::Result<(), String> {
        let bundle =
            Bundle::from_json(bundle).map_err(|error| format!("it is no Sigstore bundle: {error}"))?;
        let SignatureContent::DsseEnvelope(envelope) = &bundle.content else {
            return Err("it is a bare signature".into());
        };
        // The identity is checked below, where the repository's case can be ignored as GitHub ignores it.
        let policy = VerificationPolicy::any_identity().require_issuer(ISSUER);
        let verified = self.0.verify(file, &bundle, &policy).map_err(|error| error.to_string())?;
        let certificate = verified.certificate().ok_or("it has no certificate")?;
        signer.check(verified.identity().map_or("nobody", |name| name.as_str()), &certificate.ci_claims)?;
        match serde_json::from_slice::<Statement>(envelope.payload.as_bytes()) {
            Ok(statement) if statement.predicate_type == PROVENANCE => Ok(()),
            _ => Err("it does not state how the file was built".into()),
        }
    }
}

impl Signer<'_> {
    fn check(&self, identity: &str, claims: &FulcioCiClaims) -> std::result::Result<(), String> {
        let repository = format!("https://github.com/{}", self.repository);
        let workflow = format!("/{RELEASE_WORKFLOW}@{}", self.git_ref);
        let is_ours = |name: &str| name.eq_ignore_ascii_case(&repository);
        if !identity.strip_suffix(&workflow).is_some_and(is_ours) {
            return Err(format!("it was signed by {identity}, not by {repository}{workflow}"));
        }
        // Any repository can call another's reusable workflow, and then signs under that workflow's name.
        let [source, source_ref] = [&claims.source_repository_uri, &claims.source_repository_ref]
            .map(|claim| claim.as_deref().unwrap_or("unknown"));
        if !is_ours(source) || source_ref != self.git_ref {
            return Err(format!("it was built from {source} at {source_ref}"));
        }
        Ok(())
    }
}

/// On real, public attestations: see `tests/fixtures/README.md`.
#[cfg(test)]
mod tests {
    use serde_json::Value;
    use sigstore_verify::trust_root::SIGSTORE_STAGING_TRUSTED_ROOT;
    use sigstore_verify::types::{ArtifactDigest, DigestBytes, HashAlgorithm};

    use super::*;

    const NPM: &str = include_str!("../tests/fixtures/sigstore-js.sigstore.json");
    const NPM_SHA512: &str = "46d4e2f74c4877316640000a6fdf8a8b59f1e0847667973e9859f774dd31b8f1\
                              e0937813b777fb66a2ac67d50540fe34640966eee9fc2ccca387082b4c85cd3c";
    const NPM_SIGNER: Signer = Signer { repository: "sigstore/sigstore-js", git_ref: "refs/heads/main" };
    const CONDA: &str = include_str!("../tests/fixtures/conda.sigstore.json");
    const CONDA_FILE: &[u8] = include_bytes!("../tests/fixtures/signed-package.conda");

    fn npm_file() -> Artifact<'static> {
        let digest = DigestBytes::from_hex(NPM_SHA512).unwrap();
        ArtifactDigest::new(HashAlgorithm::Sha2512, digest).unwrap().into()
    }

    fn refusal(file: Artifact, bundle: &str, signer: &Signer) -> String {
        TrustRoot::embedded().unwrap().verify(file, bundle, signer).unwrap_err()
    }

    #[test]
    fn a_real_attestation_holds_under_the_embedded_root_and_no_other() {
        let root = TrustRoot::embedded().unwrap();
        assert_eq!(root.verify(npm_file(), NPM, &NPM_SIGNER), Ok(()));
        assert_eq!(
            root.verify(npm_file(), NPM, &Signer { repository: "Sigstore/Sigstore-JS", ..NPM_SIGNER }),
            Ok(())
        );
        let staging = TrustRoot::from_json(SIGSTORE_STAGING_TRUSTED_ROOT).unwrap();
        assert!(staging.verify(npm_file(), NPM, &NPM_SIGNER).is_err());
    }

    #[test]
    fn a_real_attestation_holds_for_no_other_file_repository_ref_or_workflow() {
        assert!(refusal(CONDA_FILE.into(), NPM, &NPM_SIGNER).contains("subject"));
        for signer in [
            Signer { repository: "sigstore/sigstore", ..NPM_SIGNER },
            Signer { git_ref: "refs/tags/main", ..NPM_SIGNER },
        ] {
            assert!(refusal(npm_file(), NPM, &signer).starts_with("it was signed by"));
        }
        // The signer is looked at only once the file, the chain and both logs have been verified.
        let cause = refusal(
            CONDA_FILE.into(),
            CONDA,
            &Signer { repository: "prefix-dev/sigstore-example", ..NPM_SIGNER },
        );
        assert!(cause.starts_with("it was signed by") && cause.contains("workflows/action.yaml@"), "{cause}");
    }

    #[test]
    fn a_real_attestation_does_not_survive_a_change() {
        let [bundle, other] = [NPM, CONDA].map(|json| serde_json::from_str::<Value>(json).unwrap());
        for part in [
            "/dsseEnvelope/signatures/0/sig",
            "/verificationMaterial/tlogEntries",
            "/verificationMaterial/tlogEntries/0/integratedTime",
            "/verificationMaterial/tlogEntries/0/inclusionPromise",
            "/verificationMaterial/tlogEntries/0/inclusionProof",
        ] {
            let mut changed = bundle.clone();
            *changed.pointer_mut(part).unwrap() = other.pointer(part).unwrap().clone();
            let verdict =
                TrustRoot::embedded().unwrap().verify(npm_file(), &changed.to_string(), &NPM_SIGNER);
            assert!(verdict.is_err(), "{part}");
        }
    }

    /// Its timestamps and Ed25519 checkpoints use other primitives.
    #[test]
    fn an_entry_in_the_second_version_of_the_log_is_verified_too() {
        let bundle = include_str!("../tests/fixtures/conda-rekor-v2.sigstore.json");
        let staging = TrustRoot::from_json(SIGSTORE_STAGING_TRUSTED_ROOT).unwrap();
        let parsed = Bundle::from_json(bundle).unwrap();
        let verified = staging.0.verify(CONDA_FILE, &parsed, &VerificationPolicy::any_identity()).unwrap();
        assert!(verified.tlog_verified() && verified.sct_verified());
    }
}
