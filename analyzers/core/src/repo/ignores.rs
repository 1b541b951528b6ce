//! The repository's `.gitignore` files.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::path;

/// By folder. Most are never asked, so each is compiled on first use.
#[derive(Default)]
pub(super) struct Ignores(BTreeMap<String, (String, OnceLock<Gitignore>)>);

impl Ignores {
    pub fn add(&mut self, folder: &str, content: &str) {
        self.0.insert(folder.to_owned(), (content.to_owned(), OnceLock::new()));
    }

    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.0.retain(|folder, _| is_kept(folder));
    }

    /// Whether `wanted` is ignored, by the nearest file that has an opinion.
    pub fn verdict(&self, wanted: &str, is_folder: bool) -> Option<bool> {
        let ask = |folder: &str| {
            let (content, rules) = self.0.get(folder)?;
            let found = rules
                .get_or_init(|| compile(content))
                .matched_path_or_any_parents(path::below(wanted, folder)?, is_folder);
            (!found.is_none()).then(|| found.is_ignore())
        };
        path::ancestors(wanted).find_map(ask)
    }
}

fn compile(content: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new("");
    for line in content.lines() {
        // Git passes over a pattern that it cannot read, too.
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
