//! Which embedding model to use, and where it is kept.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rtk_embed::Model;

use super::App;

impl App {
    /// Where `rtk model pull` puts it.
    pub fn pulled_model_folder(&self) -> anyhow::Result<PathBuf> {
        Ok(self.data_folder()?.join("models").join(rtk_embed::MINI_LM.repository))
    }

    pub fn model_endpoint(&self) -> String {
        let named = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        named.unwrap_or_else(|| rtk_embed::DEFAULT_ENDPOINT.into())
    }

    /// `None` if embeddings are not wanted: turned off, or neither built in nor set up.
    pub fn model(&self) -> anyhow::Result<Option<Model>> {
        let named = Path::new(&self.settings.model_folder);
        if !self.settings.embeddings || named == "" && !rtk_embed::IS_BUILT_IN {
            return Ok(None);
        }
        anyhow::ensure!(rtk_embed::IS_BUILT_IN, rtk_embed::Error::NotBuilt);
        if named == "" {
            let pulled = Model::in_folder(&self.pulled_model_folder()?).ok();
            return pulled.context("there is no model; rtk model pull fetches it").map(Some);
        }
        let folder = match (named.strip_prefix("~"), &self.places.home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => named.to_owned(),
        };
        // A relative one would let any project bring its own model.
        anyhow::ensure!(folder.is_absolute(), "embeddings.model_folder must be an absolute path");
        Ok(Some(Model::in_folder(&folder).context("embeddings.model_folder")?))
    }
}
