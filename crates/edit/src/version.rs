//! A file's hash and modification time, which `--if-hash` and `--if-mtime` compare.

use std::fmt;
use std::str::FromStr;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Deserialize;
use sha2::{Digest, Sha256};

/// SHA-256, as `sha256sum` prints it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Hash(String);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl FromStr for Hash {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_hash = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash
            .then(|| Self(text.to_ascii_lowercase()))
            .ok_or("a hash is the 64 digits that sha256sum prints")
    }
}

impl TryFrom<String> for Hash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Seconds since 1970, with up to nine decimals.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Mtime {
    seconds: u64,
    decimals: String,
}

impl Mtime {
    pub(crate) fn of(time: SystemTime) -> Self {
        let age = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { seconds: age.as_secs(), decimals: format!("{:09}", age.subsec_nanos()) }
    }

    /// Whether `actual` equals this time, to as many decimals as this one has.
    pub(crate) fn matches(&self, actual: &Mtime) -> bool {
        self.seconds == actual.seconds && actual.decimals.starts_with(&self.decimals)
    }
}

impl FromStr for Mtime {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (seconds, decimals) = text.split_once('.').unwrap_or((text, ""));
        let seconds = seconds.parse().ok().filter(|_| decimals.bytes().all(|byte| byte.is_ascii_digit()));
        let seconds = seconds.ok_or("a time is seconds since 1970, such as 1700000000 or 1700000000.25")?;
        Ok(Self { seconds, decimals: decimals.chars().take(9).collect() })
    }
}

impl TryFrom<serde_json::Value> for Mtime {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl fmt::Display for Mtime {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.seconds, if self.decimals.is_empty() { "" } else { "." }, self.decimals)
    }
}
