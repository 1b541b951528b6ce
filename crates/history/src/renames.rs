//! Pairs the files that a commit removed with those that it added.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use apex_files::git::BlobReader;
use apex_model::path;
use apex_model::text::Lines;

use crate::commit::FileChange;

/// Git's own threshold.
const SIMILAR_ENOUGH: f64 = 0.5;
/// Beyond this many pairs, only files that kept their name are compared.
const MOST_COMPARISONS: usize = 400;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rename {
    pub from: String,
    pub to: String,
    pub is_exact: bool,
}

/// The renames in `changes` whose old path is `wanted`.
pub fn find(reader: &BlobReader, changes: &[FileChange], wanted: impl Fn(&str) -> bool) -> Vec<Rename> {
    let removed: Vec<&FileChange> =
        changes.iter().filter(|change| change.new.is_none() && wanted(&change.path)).collect();
    let added: Vec<&FileChange> = changes.iter().filter(|change| change.old.is_none()).collect();
    if removed.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let (mut by_content, mut by_name) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for &file in &added {
        by_content.entry(file.new).or_default().push(file);
        by_name.entry(path::name(&file.path)).or_default().push(file);
    }
    let mut texts = HashMap::new();
    let mut taken: HashSet<&str> = HashSet::new();
    let mut renames = Vec::new();
    let (exact, inexact): (Vec<_>, Vec<_>) = removed.iter().partition(|file| by_content.contains_key(&file.old));
    let compare_all = inexact.len() * added.len() <= MOST_COMPARISONS;
    for &gone in exact.iter().chain(&inexact) {
        let gone: &FileChange = gone;
        let is_free = |file: &&&FileChange| !taken.contains(&*file.path);
        let namesakes = by_name.get(path::name(&gone.path)).map_or(&[][..], Vec::as_slice);
        let found = if let Some(copies) = by_content.get(&gone.old) {
            let is_empty = gone.old.is_some_and(|id| id.is_empty_blob());
            let best = copies
                .iter()
                .filter(is_free)
                .take(MOST_COMPARISONS)
                .max_by_key(|file| shared_tail(&file.path, &gone.path));
            best.filter(|file| !is_empty || shared_tail(&file.path, &gone.path) > 1).copied()
        } else {
            let before =
                LazyCell::new(|| Lines::to_compare(&gone.old.and_then(|id| reader.text(id)).unwrap_or_default()));
            let candidates = if compare_all { &added[..] } else { &namesakes[..namesakes.len().min(8)] };
            let scored = candidates.iter().filter(is_free).filter_map(|file| {
                let after = texts
                    .entry(file.new)
                    .or_insert_with(|| Some(Lines::to_compare(&reader.text(file.new?)?)))
                    .as_ref()?;
                Some((before.similarity(after), *file))
            });
            scored
                .filter(|(score, _)| *score >= SIMILAR_ENOUGH)
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, file)| file)
        };
        if let Some(file) = found {
            taken.insert(&file.path);
            renames.push(Rename {
                from: gone.path.to_string(),
                to: file.path.to_string(),
                is_exact: file.new == gone.old,
            });
        }
    }
    renames
}

fn shared_tail(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}
