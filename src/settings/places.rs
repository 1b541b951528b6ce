//! Where the user's own settings, the cache and the audit log are.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

pub const FILE_NAME: &str = "apex.toml";

/// The place that an environment variable names.
pub(super) fn named_by(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// `None` if the home folder is relative: that would lead into whichever repository apex is started in.
fn folders() -> Option<impl BaseStrategy> {
    etcetera::choose_base_strategy().ok().filter(|folders| folders.home_dir().is_absolute())
}

pub fn home() -> Option<PathBuf> {
    Some(folders()?.home_dir().to_owned())
}

pub fn cache() -> Option<PathBuf> {
    Some(folders()?.cache_dir().join("apex"))
}

pub fn state() -> Option<PathBuf> {
    Some(folders().map(|folders| folders.state_dir().unwrap_or_else(|| folders.data_dir()))?.join("apex"))
}

/// The place below `folder` for what is kept of one `kind` about the checkout at `root`.
pub fn of_checkout(folder: Option<PathBuf>, kind: &str, root: &Path) -> Option<PathBuf> {
    Some(folder?.join(kind).join(&apex_model::digest::sha256_hex(root.as_os_str().as_encoded_bytes())[..32]))
}

pub fn user_settings() -> Option<PathBuf> {
    let usual = folders().map(|folders| folders.config_dir().join("apex").join(FILE_NAME));
    named_by("APEX_CONFIG").or(usual.filter(|file| file.exists()))
}

/// What `path` means in a settings file in `folder`, where no shell has expanded `~`.
pub fn from(folder: &Path, path: &Path) -> PathBuf {
    path.strip_prefix("~").ok().zip(home()).map_or_else(|| folder.join(path), |(rest, home)| home.join(rest))
}
