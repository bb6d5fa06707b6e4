//! The URL that releases come from. Its last two segments name the repository whose workflow must have built them.

use std::fmt;

use url::{Host, Url};

use crate::{Error, Result};

#[derive(Debug, Clone)]
pub struct Address {
    url: Url,
    /// `OWNER/REPO`
    repository: String,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        const SHAPE: Error = Error::Address("must be like https://github.com/OWNER/REPO");
        let url = Url::parse(text.trim_end_matches('/').trim_end_matches(".git")).map_err(|_| SHAPE)?;
        let parts: Vec<_> = url.path_segments().ok_or(SHAPE)?.collect();
        let [.., owner, name] = parts[..] else { return Err(SHAPE) };
        let has_extras = !url.username().is_empty()
            || url.password().is_some()
            || url.query().is_some()
            || url.fragment().is_some();
        if has_extras || owner.is_empty() {
            return Err(SHAPE);
        }
        let address = Self { repository: format!("{owner}/{name}"), url };
        if !address.allows(&address.url) {
            return Err(Error::Address("must use https; plain http is for loopback only"));
        }
        Ok(address)
    }

    /// Whether `url` may be requested. Plain http is allowed only if both it and the release address are loopback.
    pub(crate) fn allows(&self, url: &Url) -> bool {
        url.scheme() == "https" || url.scheme() == "http" && is_loopback(url) && is_loopback(&self.url)
    }

    pub(crate) fn repository(&self) -> &str {
        &self.repository
    }

    pub(crate) fn file(&self, tag: &str, name: &str) -> String {
        format!("{}/releases/download/{tag}/{name}", self.url)
    }

    /// The URL of an API path. A host other than github.com is assumed to be laid out like GitHub Enterprise Server.
    pub(crate) fn api(&self, path: &str) -> String {
        let base = match self.url.origin().ascii_serialization().as_str() {
            "https://github.com" => GITHUB_API.to_owned(),
            origin => format!("{origin}/api/v3"),
        };
        format!("{base}/repos/{}/{path}", self.repository)
    }
}

const GITHUB_API: &str = "https://api.github.com";

/// Whether `url` is GitHub's API, the only host that may receive the user's token.
pub(crate) fn is_github_api(url: &Url) -> bool {
    url.origin().ascii_serialization() == GITHUB_API
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.url.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for good in
            ["http://127.0.0.1:80/o/r", "http://[::1]/o/r", "http://localhost/o/r", "https://a.test/o/r"]
        {
            assert!(Address::parse(good).is_ok(), "{good}");
        }
        for bad in [
            "http://a.test/o/r",
            "http://127.0.0.1.a.test/o/r",
            "http://localhost.test/o/r",
            "ftp://[::1]/o/r",
        ] {
            assert!(Address::parse(bad).unwrap_err().to_string().contains("must use https"), "{bad}");
        }
        let [far, near] =
            ["https://a.test/o/r", "http://[::1]/o/r"].map(|text| Address::parse(text).unwrap());
        assert!(near.allows(&far.url) && !far.allows(&near.url));
        assert!(!near.allows(&Url::parse("http://a.test/file").unwrap()));
    }

    #[test]
    fn an_address_names_a_repository_and_nothing_else() {
        for bad in
            ["o/r", "https://a.test/o", "https://a.test//r", "https://u:p@a.test/o/r", "https://a.test/o/r?x"]
        {
            assert!(Address::parse(bad).unwrap_err().to_string().contains("OWNER/REPO"), "{bad}");
        }
        let github = Address::parse("https://github.com/o/r.git/").unwrap();
        assert_eq!(github.file("v1.0.0", "f"), "https://github.com/o/r/releases/download/v1.0.0/f");
        assert_eq!(github.api("releases/latest"), "https://api.github.com/repos/o/r/releases/latest");
        let gets_token = |url: &str| is_github_api(&Url::parse(url).unwrap());
        assert!(gets_token(&github.api("x")) && !gets_token(&github.file("v1.0.0", "f")));
        assert!(!gets_token("https://api.github.com.a.test/"));
    }
}
