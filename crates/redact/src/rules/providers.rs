//! Keys and tokens that are recognised anywhere by their issuer's prefix.

use crate::entropy;
use crate::line::{run_len, starts_word};
use crate::marker::Kind;
use crate::span::Span;

/// The characters that may follow a prefix.
#[derive(Clone, Copy)]
pub(crate) enum Alphabet {
    Hex,
    UpperDigits,
    Alphanumeric,
    /// Letters, digits, `_` and `-`.
    UrlSafe,
    /// As `UrlSafe`, in parts joined by dots.
    Dotted,
    /// Letters, digits, `+`, `/`, `=`, `_` and `-`.
    Base64,
    /// As `UrlSafe`, in parts joined by slashes.
    Path,
}

impl Alphabet {
    pub(crate) fn holds(self, byte: u8) -> bool {
        let url_safe = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        match self {
            Hex => byte.is_ascii_hexdigit(),
            UpperDigits => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Alphanumeric => byte.is_ascii_alphanumeric(),
            UrlSafe => url_safe,
            Dotted => url_safe || byte == b'.',
            Base64 => url_safe || matches!(byte, b'+' | b'/' | b'='),
            Path => url_safe || byte == b'/',
        }
    }
}
use Alphabet::{Alphanumeric, Base64, Dotted, Hex, Path, UpperDigits, UrlSafe};

/// How the prefix relates to the secret.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The prefix is the secret's first characters.
    Start,
    /// The prefix is an address before the secret, and stays visible.
    Address,
}

pub(crate) struct Provider {
    pub(crate) prefix: &'static str,
    alphabet: Alphabet,
    /// Bounds on the length of what follows the prefix.
    min_len: usize,
    max_len: usize,
    kind: Kind,
    role: Role,
}

impl Provider {
    /// The key whose prefix stands at `start`, if the rest fits.
    pub(crate) fn find(&self, text: &[u8], start: usize) -> Option<Span> {
        // A three-character prefix occurs by chance inside names and encoded data.
        let inside_name = self.prefix.len() == 3 && matches!(text[..start], [.., b'_' | b'-']);
        if !starts_word(text, start) || inside_name {
            return None;
        }
        let body_start = start + self.prefix.len();
        let rest = &text[body_start..];
        if !self.fits(&rest[..run_len(rest.get(..SAMPLE).unwrap_or(rest), |byte| self.alphabet.holds(byte))])
        {
            return None;
        }
        let run = &rest[..run_len(rest, |byte| self.alphabet.holds(byte))];
        let end = body_start + run.iter().rposition(|&byte| byte != b'.')? + 1;
        Some(Span::new(if self.role == Role::Start { start } else { body_start }..end, self.kind))
    }

    /// Whether `body` has the right length, and is neither a row of `x` nor words joined by dashes.
    fn fits(&self, body: &[u8]) -> bool {
        if !(self.min_len..=self.max_len).contains(&body.len()) {
            return false;
        }
        let parts = body.split(|byte| !byte.is_ascii_alphanumeric());
        let longest = parts.max_by_key(|part| part.len()).unwrap_or_default();
        let digits = body.iter().filter(|byte| byte.is_ascii_digit()).count();
        let is_blanked = longest.iter().all(|byte| matches!(byte, b'x' | b'X'));
        !is_blanked && (longest.len() >= 16 || digits >= 10 || entropy::is_random(body))
    }
}

/// Only this many bytes of a key are checked.
const SAMPLE: usize = 128;

const fn key(prefix: &'static str, alphabet: Alphabet, min_len: usize) -> Provider {
    Provider { prefix, alphabet, min_len, max_len: usize::MAX, kind: Kind::ApiKey, role: Role::Start }
}

/// A key whose prefix is so common that the exact length is required too.
const fn exact(prefix: &'static str, alphabet: Alphabet, len: usize) -> Provider {
    Provider { max_len: len, ..key(prefix, alphabet, len) }
}

const fn webhook(prefix: &'static str, min_len: usize) -> Provider {
    Provider { kind: Kind::Secret, role: Role::Address, ..key(prefix, Path, min_len) }
}

const fn private_key(prefix: &'static str, alphabet: Alphabet, min_len: usize) -> Provider {
    Provider { kind: Kind::PrivateKey, ..key(prefix, alphabet, min_len) }
}

pub(crate) const PROVIDERS: &[Provider] = &[
    // GitHub
    key("ghp_", Alphanumeric, 20),
    key("gho_", Alphanumeric, 20),
    key("ghu_", Alphanumeric, 20),
    key("ghs_", Dotted, 20),
    key("ghr_", Alphanumeric, 20),
    key("github_pat_", UrlSafe, 22),
    // GitLab
    key("glpat-", Dotted, 20),
    key("gldt-", Dotted, 20),
    key("glrt-", Dotted, 20),
    key("glcbt-", Dotted, 20),
    key("glptt-", Dotted, 20),
    key("gloas-", Dotted, 20),
    key("glagent-", Dotted, 20),
    key("GR1348941", UrlSafe, 20),
    // AWS: access key ids, session tokens, Bedrock
    exact("AKIA", UpperDigits, 16),
    exact("ASIA", UpperDigits, 16),
    key("IQoJb3JpZ2lu", Base64, 100),
    key("FwoGZXIvYXdz", Base64, 100),
    key("ABSKQmVkcm9ja0FQSUtleS", Base64, 40),
    // Google: API keys, OAuth access and refresh tokens, client secrets
    key("AIza", UrlSafe, 30),
    key("ya29.", Dotted, 30),
    key("1//0", UrlSafe, 40),
    key("GOCSPX-", UrlSafe, 24),
    // OpenAI, Anthropic, OpenRouter, DeepSeek and others share `sk-`
    key("sk-", UrlSafe, 20),
    // Hugging Face, Groq, xAI, Perplexity, Replicate, NVIDIA, Pinecone, LangSmith, Tavily
    key("hf_", Alphanumeric, 30),
    key("gsk_", Alphanumeric, 40),
    key("xai-", Alphanumeric, 40),
    key("pplx-", Alphanumeric, 40),
    exact("r8_", Alphanumeric, 37),
    key("nvapi-", UrlSafe, 40),
    key("pcsk_", UrlSafe, 40),
    key("lsv2_", UrlSafe, 36),
    key("tvly-", UrlSafe, 28),
    // Slack
    key("xoxb-", UrlSafe, 20),
    key("xoxp-", UrlSafe, 20),
    key("xoxa-", UrlSafe, 20),
    key("xoxr-", UrlSafe, 20),
    key("xoxs-", UrlSafe, 20),
    key("xoxc-", UrlSafe, 20),
    key("xoxe-", UrlSafe, 20),
    key("xapp-", UrlSafe, 30),
    // Stripe, Square, Shopify
    key("sk_live_", Alphanumeric, 16),
    key("sk_test_", Alphanumeric, 16),
    key("rk_live_", Alphanumeric, 16),
    key("rk_test_", Alphanumeric, 16),
    key("whsec_", Base64, 24),
    key("sq0atp-", UrlSafe, 22),
    key("sq0csp-", UrlSafe, 40),
    key("shpat_", Hex, 32),
    key("shpss_", Hex, 32),
    key("shpca_", Hex, 32),
    key("shppa_", Hex, 32),
    // npm, PyPI, RubyGems, Docker, JFrog
    key("npm_", Alphanumeric, 30),
    key("pypi-", UrlSafe, 50),
    key("rubygems_", Hex, 48),
    key("dckr_pat_", UrlSafe, 24),
    key("dckr_oat_", UrlSafe, 24),
    key("AKCp", Alphanumeric, 60),
    key("cmVmdGtuOjAx", Alphanumeric, 40),
    // SendGrid, Brevo
    key("SG.", Dotted, 50),
    key("xkeysib-", UrlSafe, 64),
    // Vault, Doppler, 1Password, age
    key("hvs.", UrlSafe, 24),
    key("hvb.", UrlSafe, 24),
    key("hvr.", UrlSafe, 24),
    key("dp.pt.", Dotted, 40),
    key("dp.st.", Dotted, 40),
    key("ops_eyJ", Base64, 100),
    private_key("AGE-SECRET-KEY-1", UpperDigits, 58),
    // DigitalOcean, Fly.io, Heroku, Netlify, Pulumi, Tailscale, Alibaba
    key("dop_v1_", Hex, 64),
    key("doo_v1_", Hex, 64),
    key("dor_v1_", Hex, 64),
    key("fm2_", Base64, 100),
    key("HRKU-", UrlSafe, 36),
    key("nfp_", Alphanumeric, 36),
    exact("pul-", Hex, 40),
    key("tskey-", UrlSafe, 24),
    exact("LTAI", Alphanumeric, 20),
    // Databricks, Supabase, PlanetScale
    exact("dapi", Hex, 32),
    key("sbp_", Hex, 40),
    key("sb_secret_", UrlSafe, 24),
    key("pscale_tkn_", UrlSafe, 32),
    key("pscale_pw_", UrlSafe, 32),
    // Grafana, Sentry, New Relic, SonarQube, CircleCI, Buildkite
    key("glsa_", UrlSafe, 32),
    key("glc_", Base64, 32),
    key("sntrys_", Base64, 40),
    key("sntryu_", Hex, 64),
    exact("NRAK-", UpperDigits, 27),
    exact("sqp_", Hex, 40),
    exact("squ_", Hex, 40),
    exact("sqa_", Hex, 40),
    key("CCIPAT_", UrlSafe, 40),
    key("bkua_", Hex, 40),
    // Atlassian, Linear, Notion, Postman, Figma
    key("ATATT3", Base64, 100),
    key("lin_api_", Alphanumeric, 40),
    key("ntn_", Alphanumeric, 40),
    key("PMAK-", UrlSafe, 50),
    key("figd_", UrlSafe, 40),
    // Whoever knows a webhook's address can post to it
    webhook("hooks.slack.com/services/", 24),
    webhook("hooks.slack.com/workflows/", 24),
    webhook("hooks.slack.com/triggers/", 24),
    webhook("discord.com/api/webhooks/", 40),
    webhook("discordapp.com/api/webhooks/", 40),
    // PEM private keys encoded once more, as in a kubeconfig: RSA, PKCS #8, EC, OpenSSH
    private_key("LS0tLS1CRUdJTiBSU0EgUFJJVkFURS", Base64, 60),
    private_key("LS0tLS1CRUdJTiBQUklWQVRFIEtFW", Base64, 60),
    private_key("LS0tLS1CRUdJTiBFQyBQUklWQVRF", Base64, 60),
    private_key("LS0tLS1CRUdJTiBPUEVOU1NIIFBS", Base64, 60),
];
