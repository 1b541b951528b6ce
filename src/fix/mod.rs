//! Works out, shows and makes the edits that a scan was certain of.

mod rewrite;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use apex_files::encoding;
use apex_model::{Change, Edit, digest, regex};

/// What is to become of one file.
pub struct Plan {
    pub path: String,
    file: PathBuf,
    /// `None` for a file that does not exist yet.
    before: Option<String>,
    after: String,
    /// The file as it is stored, whose encoding is kept.
    stored: Vec<u8>,
}

/// A plan for each file that still needs one, or the reason why it is refused.
pub fn plan<'a>(root: &Path, edits: impl Iterator<Item = &'a Edit>) -> Vec<Result<Plan>> {
    let mut by_file: BTreeMap<&str, BTreeSet<&Edit>> = BTreeMap::new();
    edits.for_each(|edit| _ = by_file.entry(&edit.path).or_default().insert(edit));
    by_file.into_iter().filter_map(|(path, edits)| plan_file(root, path, &Vec::from_iter(edits)).transpose()).collect()
}

fn plan_file(root: &Path, path: &str, edits: &[&Edit]) -> Result<Option<Plan>> {
    let file = confined(root, path)?;
    let changes: Vec<&Change> = edits.iter().map(|edit| &edit.change).collect();
    let bytes = file.exists().then(|| fs::read(&file)).transpose().with_context(|| format!("cannot read {path}"))?;
    let before = bytes.as_deref().map(encoding::decode_verbatim);
    if before.as_deref().is_some_and(|before| changes.iter().all(|change| rewrite::is_done(before, change))) {
        return Ok(None);
    }
    let hash = bytes.as_ref().map(digest::sha256_hex);
    if edits.iter().any(|edit| edit.sha256 != hash) {
        bail!("{path} has changed since the scan, and was left alone; run `apex scan` again");
    }
    let stored = bytes.unwrap_or_default();
    if encoding::encode_like(&stored, before.as_deref().unwrap_or("")) != stored {
        bail!("{path} is neither UTF-8 nor UTF-16, and was left alone");
    }
    let after = rewrite::apply(before.as_deref().unwrap_or(""), &changes);
    Ok(Some(Plan { path: path.to_owned(), file, before, after, stored }))
}

/// The findings may have come with the repository, so their paths are checked like any other input.
fn confined(root: &Path, path: &str) -> Result<PathBuf> {
    let is_plain = !regex!(r"(?i)(^|/)(\.|\.\.|\.git[. ]*|git~1|)(/|$)|[\\:]").is_match(path);
    let file = root.join(path);
    if !is_plain || file.ancestors().take_while(|part| *part != root).any(Path::is_symlink) {
        bail!("{path} is not a plain file inside the repository, and was left alone");
    }
    Ok(file)
}

impl Plan {
    pub fn diff(&self) -> String {
        let old_name = if self.before.is_some() { format!("a/{}", self.path) } else { "/dev/null".to_owned() };
        let mark = if self.stored.starts_with("\u{FEFF}".as_bytes()) { "\u{FEFF}" } else { "" };
        let (before, after) =
            (format!("{mark}{}", self.before.as_deref().unwrap_or("")), format!("{mark}{}", self.after));
        let diff = similar::TextDiff::from_lines(&before, &after);
        // Context that holds a secret is left out. The diff then still applies, with `git apply --unidiff-zero`.
        let with_context = |lines| {
            diff.unified_diff().context_radius(lines).header(&old_name, &format!("b/{}", self.path)).to_string()
        };
        let clean = (0..=3).rev().map(with_context).find(|diff| apex_model::redact::secrets(diff) == *diff);
        clean.unwrap_or_else(|| apex_model::redact::secrets(&with_context(0)).into_owned())
    }

    /// Replaces the file in one step, with its permissions.
    pub fn write(&self) -> Result<()> {
        let write = || -> std::io::Result<()> {
            let bytes = encoding::encode_like(&self.stored, &self.after);
            if self.before.is_none() {
                return fs::File::create_new(&self.file)?.write_all(&bytes);
            }
            let mut staged = tempfile::NamedTempFile::new_in(self.file.parent().unwrap_or(Path::new(".")))?;
            staged.write_all(&bytes)?;
            staged.as_file().set_permissions(fs::metadata(&self.file)?.permissions())?;
            staged.persist(&self.file).map(drop).map_err(|error| error.error)
        };
        write().with_context(|| format!("cannot write {}", self.path))
    }
}
