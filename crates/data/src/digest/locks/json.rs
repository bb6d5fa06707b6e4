//! The lock files of npm and Composer.

use std::fmt;
use std::io::BufRead;

use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Packages, npm_source, require};
use crate::{ReadError, json};

fn read<T: DeserializeOwned>(source: &mut dyn BufRead) -> Result<T, ReadError> {
    let (mut file, mut documents) = (None, 0);
    json::stream(source, |text| {
        documents += 1;
        T::deserialize(text).map(|read| file = Some(read))
    })?;
    require(documents == 1)?;
    Ok(file.expect("one document was read"))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NpmFile {
    lockfile_version: Option<u32>,
    packages: Option<NpmPackages<false>>,
    dependencies: Option<NpmPackages<true>>,
}

/// The first version of the format nests packages by name. Later ones list them by path.
#[derive(Default)]
struct NpmPackages<const IS_NESTED: bool>(Packages);

#[derive(Default, Deserialize)]
#[serde(default)]
struct NpmPackage<Dependencies: Default> {
    name: Option<String>,
    version: String,
    /// A bundled package has `false` here.
    resolved: serde_json::Value,
    dependencies: Dependencies,
}

impl<Dependencies: Default> NpmPackage<Dependencies> {
    fn add_to(&self, packages: &mut Packages, name: &str) {
        let alias = self.name.as_ref().filter(|real| *real != name).map(|real| format!("npm:{real}"));
        let resolved = npm_source(self.resolved.as_str().unwrap_or_default());
        packages.add(name, &self.version, alias.as_deref().unwrap_or(resolved));
    }
}

impl<'de, const IS_NESTED: bool> Deserialize<'de> for NpmPackages<IS_NESTED> {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        text.deserialize_map(Self::default())
    }
}

impl<'de, const IS_NESTED: bool> Visitor<'de> for NpmPackages<IS_NESTED> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("packages")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            if IS_NESTED {
                let package: NpmPackage<Self> = entries.next_value()?;
                package.add_to(&mut self.0, &key);
                self.0.0.extend(package.dependencies.0.0);
            } else {
                let package: NpmPackage<IgnoredAny> = entries.next_value()?;
                key.rsplit_once("node_modules/").inspect(|(_, name)| package.add_to(&mut self.0, name));
            }
        }
        Ok(self)
    }
}

pub fn npm(source: &mut dyn BufRead) -> Result<String, ReadError> {
    let NpmFile { lockfile_version, packages, dependencies } = read(source)?;
    require(lockfile_version.is_some() || dependencies.is_some())?;
    Ok(packages.map(|listed| listed.0).or(dependencies.map(|nested| nested.0)).unwrap_or_default().digest())
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct ComposerFile {
    packages: Option<Vec<ComposerPackage>>,
    packages_dev: Option<Vec<ComposerPackage>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct ComposerPackage {
    name: String,
    version: String,
    source: Option<Box<ComposerPlace>>,
    dist: Option<Box<ComposerPlace>>,
    /// Only a package from a registry has one.
    notification_url: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct ComposerPlace {
    url: Option<String>,
}

pub fn composer(source: &mut dyn BufRead) -> Result<String, ReadError> {
    let file: ComposerFile = read(source)?;
    require(file.packages.is_some())?;
    let mut packages = Packages::default();
    for (list, note) in [(file.packages, None), (file.packages_dev, Some("dev".to_owned()))] {
        for ComposerPackage { name, version, source, dist, notification_url } in list.into_iter().flatten() {
            let url = source.or(dist).filter(|_| notification_url.is_none()).and_then(|place| place.url);
            packages.add(&name, &version, &Vec::from_iter(note.clone().into_iter().chain(url)).join(", "));
        }
    }
    Ok(packages.digest())
}
