//! Claude Code's sandbox, which the shell prefix runs inside. It makes the home read-only, and so rtk's stores.

use std::path::Path;

use serde_json::json;

use crate::target::as_text;
use crate::{EACH, Entry, Error, Owner, Target};

/// Set for the commands inside.
pub const VARIABLE: &str = "SANDBOX_RUNTIME";

/// One entry for each store that commands write to. The rest of the data folder, such as the record of trusted projects,
/// stays out of their reach. The entries do not turn the sandbox on.
pub(super) fn entries(target: &Target) -> Result<Vec<Entry>, Error> {
    let entry = |store: &Path| {
        let text = match store.strip_prefix(target.environment.home) {
            Ok(rest) => format!("~/{}", as_text(rest)?),
            Err(_) => as_text(store)?.into(),
        };
        Ok(Entry {
            label: "store opened to the sandbox",
            path: vec!["sandbox", "filesystem", "allowWrite", EACH],
            value: json!(text),
            text,
            owner: Owner::Store,
        })
    };
    target.command_stores.iter().map(|store| entry(store)).collect()
}
