//! The files that differ between two trees.

use std::cmp::Ordering;

use gix::ObjectId;
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryRef;

use super::FileChange;
use crate::path;

/// A crafted tree can refer to one subtree many times over, so the work per commit has a ceiling.
const MOST_STEPS: usize = 500_000;

/// `None` when a tree is missing or damaged.
pub fn changes(repository: &gix::Repository, old: Option<ObjectId>, new: ObjectId) -> Option<Vec<FileChange>> {
    let load = |id: Option<ObjectId>| match id {
        Some(id) if !id.is_empty_tree() => repository.find_tree(id).ok().map(|mut tree| std::mem::take(&mut tree.data)),
        _ => Some(Vec::new()),
    };
    let mut changes = Vec::new();
    let mut pending = vec![(String::new(), old, Some(new))];
    let mut steps = 0;
    while let Some((folder, old, new)) = pending.pop() {
        let (old, new) = (load(old)?, load(new)?);
        let entries = |data| TreeRefIter::from_bytes(data, repository.object_hash()).map_while(Result::ok).peekable();
        let (mut old, mut new) = (entries(&old), entries(&new));
        loop {
            let (before, after) = match (old.peek(), new.peek()) {
                (None, None) => break,
                (Some(a), Some(b)) if a.oid == b.oid && a.filename == b.filename => {
                    _ = (old.next(), new.next());
                    continue;
                }
                (Some(a), Some(b)) => match a.cmp(b) {
                    Ordering::Equal => (old.next(), new.next()),
                    Ordering::Less => (old.next(), None),
                    Ordering::Greater => (None, new.next()),
                },
                _ => (old.next(), new.next()),
            };
            steps += 1;
            let entry = before.or(after).filter(|_| steps < MOST_STEPS)?;
            let here = path::child(&folder, &String::from_utf8_lossy(entry.filename));
            let id = |entry: Option<EntryRef>| entry.map(|entry| entry.oid.to_owned());
            if entry.mode.is_tree() {
                pending.push((here, id(before), id(after)));
            } else {
                changes.push(FileChange { path: here, old: id(before), new: id(after) });
            }
        }
    }
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    Some(changes)
}
