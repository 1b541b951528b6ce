//! The repository's `.gitignore` files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use apex_model::limits::{LARGEST_FILE, MOST_PATTERNS};
use apex_model::{Reason, Skipped, path};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::encoding;
use crate::git::Git;

/// By folder. Most are never asked, so each is compiled on first use.
#[derive(Clone, Default)]
pub struct Ignores(BTreeMap<String, (String, OnceLock<Gitignore>)>);

impl Ignores {
    /// It gives the file's name if that is past the limit.
    pub fn add(&mut self, folder: &str, content: &str) -> Option<Skipped> {
        if is_past_limit(content) {
            return Some(Skipped { path: path::child(folder, ".gitignore"), reason: Reason::TooLarge });
        }
        self.0.insert(folder.to_owned(), (content.to_owned(), OnceLock::new()));
        None
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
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

/// Whether the repository at `root` ignores the whole of `folder`, and tracks nothing in it.
pub fn is_disowned(root: &Path, folder: &str, git: &Git) -> bool {
    let (mut shared, mut own) = (Ignores::default(), Ignores::default());
    for above in path::ancestors(folder) {
        shared.add(above, &plain_text(&root.join(above).join(".gitignore")));
    }
    own.add("", &plain_text(&git.exclude_file()));
    let is_ignored = |part: &str| shared.verdict(part, true).or_else(|| own.verdict(part, true)) == Some(true);
    let is_tracked =
        || git.index().or_else(|| git.tree().ok()).iter().flatten().any(|(file, _)| path::is_within(file, folder));
    path::upwards(folder).filter(|part| !part.is_empty()).any(is_ignored) && !is_tracked()
}

/// Empty for a link, or a file that is missing or too large.
pub fn plain_text(file: &Path) -> String {
    let is_plain = file.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() <= LARGEST_FILE);
    if is_plain { encoding::decode(&std::fs::read(file).unwrap_or_default()) } else { String::new() }
}

pub fn is_past_limit(patterns: &str) -> bool {
    patterns.len() > 50 * MOST_PATTERNS || patterns.lines().count() > MOST_PATTERNS
}

fn compile(content: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new("");
    for line in content.lines() {
        // Git passes over a pattern that it cannot read, too.
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
