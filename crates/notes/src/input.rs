//! Validates and redacts all text before it is stored.

use rtk_redact::Mode;

use crate::{Error, Result, Store};

pub const MAX_KEY_BYTES: usize = 200;
pub const MAX_TEXT_BYTES: usize = 65_536;

/// Text that has been validated and redacted.
#[derive(Debug)]
pub struct Accepted {
    pub text: String,
    /// How many secrets were replaced by markers.
    pub redacted: usize,
}

impl Store {
    /// `what` names the text in errors: "value", "thought".
    pub fn accept(&self, what: &str, text: &str) -> Result<Accepted> {
        let fault = if text.trim().is_empty() {
            "is empty".into()
        } else if text.len() > MAX_TEXT_BYTES {
            format!("is longer than {MAX_TEXT_BYTES} bytes: keep it in a file, and note where")
        } else if text.contains('\0') {
            "holds a NUL byte, so it is not text".into()
        } else {
            return Ok(self.redact(text));
        };
        Err(Error::Invalid(format!("the {what} {fault}; nothing was stored")))
    }

    /// A one-word value is also redacted together with its key, as in `db_password=hunter2`. A sentence is not, since
    /// it more likely describes the secret.
    pub(crate) fn accept_value(&self, key: &str, value: &str) -> Result<Accepted> {
        let accepted = self.accept("value", value)?;
        if accepted.redacted > 0 || value.contains(char::is_whitespace) {
            return Ok(accepted);
        }
        let name = format!("{key}=");
        let Accepted { text, redacted } = self.redact(&format!("{name}{value}"));
        Ok(text.strip_prefix(&name).map_or(accepted, |text| Accepted { text: text.into(), redacted }))
    }

    pub(crate) fn accept_key<'k>(&self, key: &'k str) -> Result<&'k str> {
        let key = key.trim();
        let fault = if key.is_empty() {
            "is empty".into()
        } else if key.len() > MAX_KEY_BYTES {
            format!("is longer than {MAX_KEY_BYTES} bytes")
        } else if key.contains(char::is_control) {
            "holds a line break or another control character".into()
        } else if *self.redactor.redact(key.as_bytes(), Mode::Source) != *key.as_bytes() {
            // The key is refused, not redacted, because two redacted keys could collide.
            "holds a secret".into()
        } else {
            return Ok(key);
        };
        Err(Error::Invalid(format!("the key {fault}; nothing was stored")))
    }

    fn redact(&self, text: &str) -> Accepted {
        let clean = self.redactor.redact(text.as_bytes(), Mode::Output);
        let markers = |text: &[u8]| rtk_redact::markers(text).count();
        let added = markers(&clean).saturating_sub(markers(text.as_bytes()));
        let redacted = added.max(usize::from(*clean != *text.as_bytes()));
        Accepted { text: String::from_utf8_lossy(&clean).into_owned(), redacted }
    }
}
