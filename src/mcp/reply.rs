//! What the tools share: the repository as it is now, and replies that stay short.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use apex_files::Location;
use apex_model::words::clip;
use serde::Serialize;
use serde_json::{Value, json};

use crate::render::one_line;
use crate::settings::{Layer, Settings};

const LONGEST_TEXT: usize = 300;

pub struct Repository {
    pub root: PathBuf,
}

impl Repository {
    pub fn open(&self) -> Result<(Location, Settings)> {
        let location = Location::find(&self.root).context("the repository cannot be opened")?;
        let settings = Settings::resolve(Layer::default(), &location)?;
        Ok((location, settings))
    }
}

/// `named` from the git root. It need not exist.
pub fn path_in(location: &Location, named: &str) -> Result<String> {
    let found = location.path_of(&location.root.join(Path::new(named)));
    found.with_context(|| format!("{} is outside the repository", apex_model::words::code(&short(named))))
}

/// One line of bounded length.
pub fn short(text: &str) -> String {
    clip(&one_line(text), LONGEST_TEXT)
}

/// Sets `name` to the first `most` items, and says under `left_out` how many more there are.
pub fn put<T: Serialize>(reply: &mut Value, name: &str, items: impl IntoIterator<Item = T>, most: usize) {
    let mut items = items.into_iter();
    reply[name] = json!(items.by_ref().take(most).collect::<Vec<_>>());
    match items.count() {
        0 => {}
        rest => reply["left_out"][name] = rest.into(),
    }
}
