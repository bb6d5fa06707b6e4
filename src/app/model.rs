//! Which embedding model to use, and where it is kept.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rtk_embed::Model;

use super::App;

/// In the data folder: what earlier versions pulled.
const EARLIER_MODEL: &str = "models/Xenova/all-MiniLM-L6-v2/onnx/model.onnx";

impl App {
    /// Where `rtk model pull` puts it.
    pub fn pulled_model_folder(&self) -> anyhow::Result<PathBuf> {
        Ok(self.data_folder()?.join("models").join(rtk_embed::MINI_LM.repository))
    }

    fn pulled_model(&self) -> anyhow::Result<Option<Model>> {
        let (Ok(data), Ok(folder)) = (self.data_folder(), self.pulled_model_folder()) else {
            return Ok(None);
        };
        let model = rtk_embed::pulled(rtk_embed::RELEASES, &folder)
            .map_err(|error| anyhow::anyhow!("{error}; rtk model pull repairs the model"))?;
        anyhow::ensure!(
            model.is_some() || !data.join(EARLIER_MODEL).exists(),
            "the model is in an earlier format; run rtk model pull"
        );
        Ok(model)
    }

    pub fn model_endpoint(&self) -> String {
        let named = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        named.unwrap_or_else(|| rtk_embed::DEFAULT_ENDPOINT.into())
    }

    /// `None` if embeddings are not wanted: turned off, or never set up.
    pub fn model(&self) -> anyhow::Result<Option<Model>> {
        let named = Path::new(&self.settings.model_folder);
        if !self.settings.embeddings {
            return Ok(None);
        }
        if named == "" {
            return self.pulled_model();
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
