//! What is to become of each file: how that is shown, and how it is written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use apex_files::encoding;
use apex_model::{Change, Edit, digest, regex};

use super::rewrite;

/// What is to become of one file.
pub struct Plan {
    pub path: String,
    file: PathBuf,
    /// `None` for a file that does not exist yet.
    before: Option<String>,
    pub(super) after: String,
    /// The file as it is stored, whose encoding is kept.
    stored: Vec<u8>,
}

/// The edits that are yet to be made, by file, or the reason why a file is refused.
pub fn pending<'a>(root: &Path, edits: impl Iterator<Item = &'a Edit>) -> Vec<Result<Vec<&'a Edit>>> {
    let check =
        |(path, edits): (&str, Vec<&'a Edit>)| Ok(if are_made(root, path, &edits)? { Vec::new() } else { edits });
    by_file(edits).map(check).collect()
}

pub(super) fn plans<'a>(root: &Path, edits: impl Iterator<Item = &'a Edit>) -> Result<Vec<Plan>> {
    by_file(edits).filter_map(|(path, edits)| plan_file(root, path, &edits).transpose()).collect()
}

fn by_file<'a>(edits: impl Iterator<Item = &'a Edit>) -> impl Iterator<Item = (&'a str, Vec<&'a Edit>)> {
    let mut by_file: BTreeMap<&str, BTreeSet<&Edit>> = BTreeMap::new();
    edits.for_each(|edit| _ = by_file.entry(&edit.path).or_default().insert(edit));
    by_file.into_iter().map(|(path, edits)| (path, Vec::from_iter(edits)))
}

/// `None` if the edits have been made.
fn plan_file(root: &Path, path: &str, edits: &[&Edit]) -> Result<Option<Plan>> {
    if are_made(root, path, edits)? {
        return Ok(None);
    }
    let changes: Vec<&Change> = edits.iter().map(|edit| &edit.change).collect();
    Plan::of(root, path, |before| Ok(rewrite::apply(before, &changes)))
}

/// A file that has changed in another way since the scan is an error.
fn are_made(root: &Path, path: &str, edits: &[&Edit]) -> Result<bool> {
    let bytes = read(&confined(root, path)?, path)?;
    let hash = bytes.as_ref().map(digest::sha256_hex);
    match bytes.as_deref().map(encoding::decode_verbatim) {
        _ if edits.iter().all(|edit| edit.sha256 == hash) => Ok(false),
        Some(text) if edits.iter().all(|edit| rewrite::is_done(&text, &edit.change)) => Ok(true),
        Some(_) => bail!("{path} has changed since the scan, and was left alone; run `apex scan` again"),
        None => bail!("{path} is not in the work tree, and was left alone"),
    }
}

/// `None` if there is no such file.
fn read(file: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    if file.metadata().is_ok_and(|found| !found.is_file() || found.len() > apex_model::limits::LARGEST_FILE) {
        bail!("{path} is no plain file of a size that apex reads, and was left alone");
    }
    file.exists().then(|| fs::read(file)).transpose().with_context(|| format!("cannot read {path}"))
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
    pub fn makes_file(&self) -> bool {
        self.before.is_none()
    }

    /// `change` is given the file's text, which is empty if there is no such file. `None` if it changes nothing.
    pub fn of(root: &Path, path: &str, change: impl FnOnce(&str) -> Result<String>) -> Result<Option<Self>> {
        let file = confined(root, path)?;
        let bytes = read(&file, path)?;
        let (before, stored) = (bytes.as_deref().map(encoding::decode_verbatim), bytes.unwrap_or_default());
        let text = before.as_deref().unwrap_or("");
        if encoding::encode_like(&stored, text) != stored {
            bail!("{path} is neither UTF-8 nor UTF-16, and was left alone");
        }
        let after = change(text)?;
        Ok((after != text).then(|| Self { path: path.to_owned(), file, before, after, stored }))
    }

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

    /// Puts the file in place in one step, so that it is whole or as it was.
    pub fn write(&self) -> Result<()> {
        let write = || -> io::Result<()> {
            let folder = self.file.parent().unwrap_or(Path::new("."));
            fs::create_dir_all(folder)?;
            // Unlike a usual temporary file, this gets the mode that any new file would.
            let mut staged = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            if self.before.is_some() {
                copy_owner_and_mode(&fs::metadata(&self.file)?, staged.as_file())?;
            }
            staged.write_all(&encoding::encode_like(&self.stored, &self.after))?;
            staged.as_file().sync_data()?;
            let placed = match self.before {
                None => staged.persist_noclobber(&self.file),
                Some(_) if fs::read(&self.file)? != self.stored => return Err(io::Error::other("it has just changed")),
                Some(_) => staged.persist(&self.file),
            };
            placed.map(drop).map_err(|error| error.error)
        };
        write().with_context(|| format!("cannot write {}", self.path))
    }
}

fn copy_owner_and_mode(original: &fs::Metadata, copy: &fs::File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let own = copy.metadata()?;
        if (own.uid(), own.gid()) != (original.uid(), original.gid()) {
            fchown(copy, Some(original.uid()), Some(original.gid()))
                .map_err(|_| io::Error::other("its owner could not be kept; `apex fix | git apply` makes the edit"))?;
        }
    }
    copy.set_permissions(original.permissions())
}
