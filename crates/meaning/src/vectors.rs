//! The cache of vectors: one folder for each model, and in it one file for each text, both named by hashes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use apex_model::digest::{sha256, sha256_hex};

pub struct Vectors(PathBuf);

impl Vectors {
    pub fn open(cache: &Path, model: &str) -> Self {
        Self(cache.join("vectors").join(&sha256_hex(model)[..32]))
    }

    pub fn get(&self, text: &str) -> Option<Vec<f32>> {
        let bytes = fs::read(self.0.join(sha256_hex(text))).ok()?;
        let (_, numbers) = bytes.split_first_chunk().filter(|(sum, numbers)| **sum == sha256(numbers))?;
        Some(numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    pub fn put(&self, text: &str, vector: &[f32]) -> io::Result<()> {
        let numbers: Vec<u8> = vector.iter().flat_map(|number| number.to_le_bytes()).collect();
        fs::create_dir_all(&self.0)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(&[&sha256(&numbers)[..], &numbers].concat())?;
        file.persist(self.0.join(sha256_hex(text)))?;
        Ok(())
    }
}
