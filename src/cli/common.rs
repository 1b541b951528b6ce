//! What several commands need: the repository, the clock and the output folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use apex_files::Location;

use crate::settings::{Layer, Settings};

pub fn locate(path: &Path) -> Result<Location> {
    Location::find(path).with_context(|| format!("cannot scan {}", path.display()))
}

/// The repository around `path`, and not only that folder of it.
pub fn whole_repository(path: &Path) -> Result<Location> {
    let mut location = locate(path)?;
    location.folder.clear();
    Ok(location)
}

pub fn settings_here() -> Result<(Location, Settings)> {
    let location = locate(Path::new("."))?;
    let settings = Settings::resolve(Layer::default(), &location)?;
    Ok((location, settings))
}

pub fn clock() -> jiff::Timestamp {
    apex_model::time::instant(jiff::Timestamp::now().as_second())
}

/// The folder that was named, else the one that a scan from here would write to.
pub fn results_folder(named: Option<&PathBuf>) -> Result<PathBuf> {
    if let Some(named) = named {
        return Ok(named.clone());
    }
    let (location, settings) = settings_here()?;
    let folder = settings.out_folder(&location);
    anyhow::ensure!(
        settings.out.is_some() || !folder.is_symlink(),
        "{} is a symlink, which apex does not follow",
        folder.display()
    );
    Ok(folder)
}

/// Bad usage, or nothing could be scanned.
pub const EXIT_ERROR: u8 = 2;
