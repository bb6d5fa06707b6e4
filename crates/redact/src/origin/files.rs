//! What a file's name says about its text.

use rtk_text::paths;

use super::Hints;
use crate::line::{TextKind, is_listed};
use crate::marker::Kind;
use crate::names::{self, Certainty};
use crate::value::Need;

const CODE_EXTENSIONS: &str = "py pyi pyx js jsx mjs cjs ts tsx mts cts vue svelte astro rs go java kt kts scala \
    groovy gradle rb rake erb php c h cc cpp cxx hpp hh m mm cs fs vb swift dart lua pl pm r jl ex exs erl hs ml \
    clj zig nim nix sol sql tf bicep proto graphql prisma html htm css scss ipynb ps1 psm1";
const SETTINGS_EXTENSIONS: &str = "yml yaml json jsonc json5 toml ini cfg conf config properties xml plist \
    xcconfig csproj pubxml hcl service ovpn nmconnection http har csv tsv sh bash zsh fish bat cmd mk \
    dockerfile";
const SETTINGS_NAMES: &str = "dockerfile containerfile procfile caddyfile crontab config \
    kubeconfig envrc bashrc zshrc zshenv profile bash_profile zprofile bash_history zsh_history gitconfig yarnrc";
const CREDENTIALS_EXTENSIONS: &str = "env cnf tfvars tfstate secrets creds credentials";
const CREDENTIALS_NAMES: &str = "env flaskenv dev.vars environ netrc _netrc authinfo npmrc pypirc git-credentials \
    credentials secrets s3cfg boto dockercfg msmtprc pg_service.conf rclone.conf databrickscfg";
const CODE_NAMES: &str = "Jenkinsfile Vagrantfile Gemfile Rakefile Fastfile Podfile";
/// These name packages, scripts and targets, and any of those may be called `password`.
const MANIFEST_NAMES: &str = "package.json package-lock.json pnpm-lock.yaml composer.json pyproject.toml setup.cfg \
    Cargo.toml Makefile GNUmakefile justfile";
const DOCUMENT_EXTENSIONS: &str = "md mdx rst adoc po pot pod snap feature lock map";
/// Extensions that mark a copy or a template of another file.
const COPY_EXTENSIONS: &str = "bak backup orig old save tmp j2 tpl tmpl in";
const EXAMPLE_WORDS: &str = "example examples sample samples template dist schema";
const TEST_WORDS: &str = "test tests spec specs conftest fixture fixtures mock mocks stories e2e";
const EXAMPLE_FOLDERS: &str = "example examples doc docs";
const TRANSLATION_FOLDERS: &str = "locale locales i18n l10n lang langs translations messages";
const CERTIFICATE_WORDS: &str = "cert certs certificate certificates cacert crt cer ca chain fullchain bundle csr \
    pub public pubkey dhparam dhparams";
/// Only the nearest folders are considered, since those further up may lie outside the project.
const MAX_FOLDERS: usize = 3;

/// The hints for a file with this path, or `None` if its name gives none.
pub(crate) fn hints_for(path: &str) -> Option<Hints> {
    let mut parts = path.rsplit(['/', '\\']);
    let mut name = parts.next()?.trim_end_matches(['~', '*']);
    while let Some((original, extension)) = name.rsplit_once('.')
        && !original.is_empty()
        && (is_listed(extension, COPY_EXTENSIONS) || extension.bytes().all(|byte| byte.is_ascii_digit()))
    {
        name = original;
    }
    let is_hidden = name.starts_with('.');
    let name = name.trim_start_matches('.');
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let file = File { name, stem, extension, is_hidden, folders: parts.take(MAX_FOLDERS).collect() };
    file.as_source().or_else(|| file.as_key()).or_else(|| file.as_settings()).or_else(|| file.as_one_secret())
}

struct File<'a> {
    /// Without a leading dot.
    name: &'a str,
    stem: &'a str,
    extension: &'a str,
    is_hidden: bool,
    /// The enclosing folders, innermost first.
    folders: Vec<&'a str>,
}

impl File<'_> {
    fn has_word(&self, words: &str) -> bool {
        self.name.split(['.', '_', '-']).any(|word| is_listed(word, words))
    }

    fn is_in(&self, folders: &str) -> bool {
        self.folders.iter().any(|folder| is_listed(folder, folders))
    }

    fn is_in_samples(&self) -> bool {
        self.is_in(paths::TEST_FOLDERS) || self.is_in(EXAMPLE_FOLDERS)
    }

    fn as_source(&self) -> Option<Hints> {
        let text_kind = if is_listed(self.extension, CODE_EXTENSIONS) || is_listed(self.name, CODE_NAMES) {
            let is_test = self.has_word(TEST_WORDS) || paths::has_test_name(self.name);
            let is_sample = is_test || self.has_word(EXAMPLE_WORDS) || self.is_in_samples();
            if is_sample || self.is_in(TRANSLATION_FOLDERS) { TextKind::Sample } else { TextKind::Code }
        } else if is_listed(self.extension, DOCUMENT_EXTENSIONS)
            || is_listed(self.extension, EXAMPLE_WORDS)
            || self.has_word("readme license changelog")
        {
            TextKind::Sample
        } else if is_listed(self.name, MANIFEST_NAMES) {
            TextKind::Source
        } else if is_listed(self.extension, "log out err jsonl ndjson") {
            TextKind::Output
        } else {
            return None;
        };
        Some(text_kind.into())
    }

    fn as_key(&self) -> Option<Hints> {
        let may_be_key = is_listed(self.extension, "pem key p8 pk8 ppk priv crt cer csr pub")
            || self.extension.is_empty()
                && (self.name.starts_with("id_") || self.has_word("rsa dsa ecdsa ed25519 privkey"))
            || self.extension.is_empty() && self.name.ends_with("key") && self.has_word("ssh deploy private");
        let is_private = self.has_word("key private priv privkey") && self.extension != "pub";
        let is_certificate = self.has_word(CERTIFICATE_WORDS) && (!is_private || self.has_word("public pub"));
        let lone_value =
            (self.extension == "key" && !is_certificate).then_some((Need::Unusual, Kind::Secret));
        may_be_key.then(|| Hints {
            is_private_key: !is_certificate,
            is_certificate,
            lone_value,
            ..TextKind::Source.into()
        })
    }

    fn as_settings(&self) -> Option<Hints> {
        let is_named = |names| {
            is_listed(self.name, names)
                || self.name.split('.').next().is_some_and(|first| is_listed(first, names))
        };
        let is_settings = is_listed(self.extension, SETTINGS_EXTENSIONS) || is_named(SETTINGS_NAMES);
        let is_script = is_listed(self.extension, "sh bash zsh fish");
        let is_credentials = is_listed(self.extension, CREDENTIALS_EXTENSIONS)
            || is_named(CREDENTIALS_NAMES) && !is_script
            || is_settings && !is_script && self.has_word("secret secrets credentials creds passwords");
        let is_pgpass = is_named("pgpass");
        let has_password_hashes = self.has_word("htpasswd shadow") && self.extension.is_empty();
        let text_kind = if !(is_settings || is_credentials || is_pgpass || has_password_hashes) {
            return None;
        } else if self.has_word(EXAMPLE_WORDS) || self.is_translation() {
            TextKind::Sample
        } else if is_credentials {
            TextKind::Credentials
        } else if self.is_in_samples() {
            TextKind::Source
        } else {
            TextKind::Settings
        };
        let is_kubernetes_secret =
            text_kind == TextKind::Credentials && is_listed(self.extension, "yml yaml");
        Some(Hints { is_kubernetes_secret, is_pgpass, has_password_hashes, ..text_kind.into() })
    }

    fn is_translation(&self) -> bool {
        self.is_in(TRANSLATION_FOLDERS) && !self.is_hidden || self.has_word("messages strings translations")
    }

    /// A file that holds one secret and nothing else, such as `/run/secrets/db` or `.vault-token`.
    fn as_one_secret(&self) -> Option<Hints> {
        let name = match self.extension {
            "txt" => self.stem,
            "" | "token" | "secret" | "password" | "pass" | "pw" | "apikey" => self.name,
            _ => return None,
        };
        let is_mounted = self.folders.first().is_some_and(|folder| is_listed(folder, "secrets .secrets"))
            && !self.is_hidden
            && !name.contains('.');
        let named = names::classify(name.as_bytes()).filter(|secret| {
            matches!(secret.certainty, Certainty::Certain | Certainty::Likely) && name != "passwd"
                || secret.kind == Kind::Password && self.is_hidden
        });
        let kind = named.map(|secret| secret.kind).or(is_mounted.then_some(Kind::Secret))?;
        // A bare name may also be a program or a folder, so its content needs more evidence.
        let is_sure = is_mounted || self.is_hidden || !self.extension.is_empty();
        let (need, text_kind) =
            if is_sure { (Need::Any, TextKind::Credentials) } else { (Need::Unusual, TextKind::Source) };
        Some(Hints { lone_value: Some((need, kind)), ..text_kind.into() })
    }
}
