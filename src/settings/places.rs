//! Where the user's own settings and the cache are.

use std::path::{Path, PathBuf};

pub(super) fn folder(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// A relative one would lead into whichever repository apex is started in.
fn absolute(variable: &str) -> Option<PathBuf> {
    folder(variable).filter(|folder| folder.is_absolute())
}

fn base(standard: &str, in_home: &str, on_windows: &str) -> Option<PathBuf> {
    let base = absolute(standard).or_else(|| Some(absolute("HOME")?.join(in_home))).or_else(|| absolute(on_windows));
    base.map(|base| base.join("apex"))
}

pub fn cache() -> Option<PathBuf> {
    base("XDG_CACHE_HOME", ".cache", "LOCALAPPDATA")
}

pub fn user_settings() -> Option<PathBuf> {
    let usual = base("XDG_CONFIG_HOME", ".config", "APPDATA").map(|base| base.join(FILE_NAME));
    folder("APEX_CONFIG").or(usual.filter(|file| file.exists()))
}

/// What `path` means in a settings file in `folder`, where no shell has expanded `~`.
pub fn from(folder: &Path, path: &Path) -> PathBuf {
    let home = absolute("HOME").or_else(|| absolute("USERPROFILE"));
    path.strip_prefix("~").ok().zip(home).map_or_else(|| folder.join(path), |(rest, home)| home.join(rest))
}

pub const FILE_NAME: &str = "apex.toml";
