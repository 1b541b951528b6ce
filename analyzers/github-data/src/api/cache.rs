//! What the last scan of a repository read: one private file, which is safe to delete.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use apex_model::digest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::endpoint::Endpoint;

/// Raise it when a record gains a field, or more is redacted. A file of another version is ignored.
const VERSION: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    schema_version: u32,
    entries: BTreeMap<String, Box<RawValue>>,
}

pub struct Cache {
    file: Option<PathBuf>,
    stored: Stored,
    used: BTreeSet<String>,
}

impl Cache {
    /// Without a folder nothing is remembered.
    pub fn open(folder: Option<&Path>, endpoint: &Endpoint) -> Self {
        let name = format!("{}.json", &digest::sha256_hex(endpoint.url("").as_str())[..32]);
        let file = folder.map(|folder| folder.join("github").join(name));
        let stored = file.as_ref().and_then(|file| serde_json::from_slice::<Stored>(&std::fs::read(file).ok()?).ok());
        let entries = stored.filter(|stored| stored.schema_version == VERSION).unwrap_or_default().entries;
        Self { file, stored: Stored { schema_version: VERSION, entries }, used: BTreeSet::new() }
    }

    pub fn get<T: DeserializeOwned>(&mut self, key: &str) -> Option<T> {
        self.used.insert(key.to_owned());
        serde_json::from_str(self.stored.entries.get(key)?.get()).ok()
    }

    pub fn put(&mut self, key: &str, value: &impl Serialize) {
        self.used.insert(key.to_owned());
        self.stored.entries.extend(serde_json::value::to_raw_value(value).map(|raw| (key.to_owned(), raw)));
    }

    /// A scan that read all it wanted drops what it had no use for, so the file does not grow.
    pub fn save(mut self, is_complete: bool) -> std::io::Result<()> {
        let Some((file, folder)) = self.file.as_ref().and_then(|file| Some((file, file.parent()?))) else {
            return Ok(());
        };
        self.stored.entries.retain(|key, _| !is_complete || self.used.contains(key));
        std::fs::create_dir_all(folder)?;
        // Readable by its owner alone, and whole or absent whenever the scan is killed.
        let mut staged = tempfile::NamedTempFile::new_in(folder)?;
        staged.write_all(&serde_json::to_vec(&self.stored)?)?;
        staged.persist(file).map(drop).map_err(|error| error.error)
    }
}
