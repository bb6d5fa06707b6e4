//! GET, with a bound on size and every redirect checked.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ureq::http::{Response, StatusCode};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};
use url::Url;

use crate::address::{is_github_api, is_loopback};
use crate::{Address, Error, Result};

/// Applies to connecting and to each read, so that a slow download finishes and a dead one does not hang.
const TIMEOUT: Duration = Duration::from_secs(60);
const MAX_REDIRECTS: usize = 10;
const CHUNK_BYTES: u64 = 1 << 18;

pub(crate) struct Client {
    agent: Agent,
    address: Address,
    token: Option<String>,
}

/// An HTTP client for downloading from `url`. `certificates`, in PEM, replace the default roots.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, which a public, verified file does not need"
)]
pub fn http_agent(url: &str, certificates: Option<&[u8]>) -> Agent {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(certificates.map_or_else(default_roots, roots_in));
    let config = Agent::config_builder()
        .user_agent(concat!("rtk/", env!("CARGO_PKG_VERSION")))
        .proxy(Proxy::try_from_env().filter(|_| !Url::parse(url).is_ok_and(|url| is_loopback(&url))))
        .timeout_per_read(Some(TIMEOUT))
        .timeout_connect(Some(TIMEOUT))
        .tls_config(tls.build());
    config.build().into()
}

impl Client {
    pub fn new(address: Address, token: Option<String>, certificates: Option<&[u8]>) -> Self {
        Self { agent: http_agent(&address.to_string(), certificates), address, token }
    }

    /// Downloads `url`; `None` on a 404. `progress` receives the bytes so far and the total.
    pub fn get(&self, url: &str, max_bytes: u64, progress: &dyn Fn(usize, usize)) -> Result<Option<Vec<u8>>> {
        // Errors omit the query string, which may hold a signature that grants access.
        let failed = |cause: String| Error::Fetch { url: url.split('?').next().unwrap_or(url).into(), cause };
        let mut place = Url::parse(url).map_err(|error| failed(error.to_string()))?;
        for _ in 0..=MAX_REDIRECTS {
            if !self.address.allows(&place) {
                return Err(failed("it leads to an address without https".into()));
            }
            let mut request =
                self.agent.get(place.as_str()).config().http_status_as_error(false).max_redirects(0).build();
            if let Some(token) = self.token.as_ref().filter(|_| is_github_api(&place)) {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            let response = request.call().map_err(|error| failed(error.to_string()))?;
            match (response.status(), header(&response, "location")) {
                (StatusCode::OK, _) => return read(response, max_bytes, progress).map(Some).map_err(failed),
                (StatusCode::NOT_FOUND, _) => return Ok(None),
                (status, Some(next)) if status.is_redirection() => {
                    place = place.join(next).map_err(|error| failed(format!("a bad redirect: {error}")))?;
                }
                (status, _) => {
                    let limit = self.rate_limit(&place, &response);
                    return Err(limit.unwrap_or_else(|| failed(format!("the server answered {status}"))));
                }
            }
        }
        Err(failed("too many redirects".into()))
    }

    /// GitHub answers 403 or 429, with either a delay or the time at which the allowance is renewed.
    fn rate_limit(&self, place: &Url, response: &Response<Body>) -> Option<Error> {
        let number = |name| header(response, name)?.parse::<u64>().ok();
        let is_spent = number("x-ratelimit-remaining") == Some(0);
        let is_limited = response.status() == StatusCode::TOO_MANY_REQUESTS
            || response.status() == StatusCode::FORBIDDEN && (is_spent || number("retry-after").is_some());
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let seconds =
            number("retry-after").or_else(|| Some(number("x-ratelimit-reset")?.saturating_sub(now)));
        let mut advice = seconds.map_or("try again later".into(), |seconds| {
            format!("try again in {} min", seconds.div_ceil(60).max(1))
        });
        if self.token.is_none() && is_github_api(place) {
            advice += ", or set GITHUB_TOKEN";
        }
        is_limited.then(|| Error::RateLimited { host: place.host_str().unwrap_or_default().into(), advice })
    }
}

fn header<'r>(response: &'r Response<Body>, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

fn read(
    response: Response<Body>,
    max_bytes: u64,
    progress: &dyn Fn(usize, usize),
) -> std::result::Result<Vec<u8>, String> {
    let announced = response.body().content_length().unwrap_or(0);
    let (mut body, mut bytes) = (response.into_body().into_reader(), Vec::new());
    let result = loop {
        if announced.max(bytes.len() as u64) > max_bytes {
            break Err(format!("it is larger than {} MiB", max_bytes >> 20));
        }
        match body.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes) {
            Ok(0) => break Ok(bytes),
            Ok(_) => progress(bytes.len(), announced as usize),
            Err(error) => break Err(format!("it was cut off after {} bytes: {error}", bytes.len())),
        }
    };
    progress(announced as usize, announced as usize);
    result
}

/// A company's proxy is trusted through the system's store. A small container may have no store at all.
fn default_roots() -> RootCerts {
    #[cfg(target_os = "linux")]
    if let roots @ [_, ..] = &rustls_native_certs::load_native_certs().certs[..] {
        return roots.iter().map(|root| ureq::tls::Certificate::from_der(root).to_owned()).into();
    }
    RootCerts::WebPki
}

fn roots_in(pem: &[u8]) -> RootCerts {
    let certificates = ureq::tls::parse_pem(pem).map_while(|item| item.ok()).filter_map(|item| match item {
        PemItem::Certificate(certificate) => Some(certificate),
        _ => None,
    });
    RootCerts::Specific(Arc::new(certificates.collect()))
}
