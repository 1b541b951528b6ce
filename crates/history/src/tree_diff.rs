//! The files that differ between two trees.

use std::cmp::Ordering;
use std::rc::Rc;

use apex_files::git::BlobReader;
use apex_model::limits::{LONGEST_PATH, MOST_FILES};
use apex_model::path;
use foldhash::HashMap;
use gix::ObjectId;

use crate::commit::FileChange;

const TREE_CACHE_BYTES: usize = 16 << 20;

/// Going back in history, a commit's new trees are the old ones of the commit before, so those are kept.
pub struct Differ {
    reader: BlobReader,
    kept: HashMap<ObjectId, Rc<Vec<u8>>>,
    kept_bytes: usize,
}

/// One entry of a tree, which git stores as `mode name\0id`. Most are only compared as bytes, which gix's parser does
/// not offer, and that is most of the time of a long history.
#[derive(Clone, Copy)]
struct Entry<'a> {
    head: &'a [u8],
    id: &'a [u8],
}

impl Differ {
    pub fn new(reader: BlobReader) -> Self {
        Self { reader, kept: HashMap::default(), kept_bytes: 0 }
    }

    fn load(&mut self, id: Option<ObjectId>, keep: bool) -> Option<Rc<Vec<u8>>> {
        let Some(id) = id.filter(|id| !id.is_empty_tree()) else { return Some(Rc::default()) };
        let read = || self.reader.find_tree(id).ok().map(|tree| Rc::new(tree.data.clone()));
        let tree = self.kept.remove(&id).inspect(|tree| self.kept_bytes -= tree.len()).or_else(read)?;
        if self.kept_bytes > TREE_CACHE_BYTES {
            (self.kept, self.kept_bytes) = (HashMap::default(), 0);
        }
        if keep {
            self.kept_bytes += tree.len();
            self.kept.insert(id, tree.clone());
        }
        Some(tree)
    }

    /// `None` when a tree is missing, or past a limit.
    pub fn changes(&mut self, old: Option<ObjectId>, new: ObjectId) -> Option<Vec<FileChange>> {
        let (mut changes, mut pending, mut steps) = (Vec::new(), vec![(String::new(), old, Some(new))], 0);
        let id_length = new.as_bytes().len();
        while let Some((folder, old, new)) = pending.pop() {
            let (new, old) = (self.load(new, false)?, self.load(old, true)?);
            let (mut old, mut new) = (entries(&old, id_length).peekable(), entries(&new, id_length).peekable());
            loop {
                let (before, after) = match (old.peek(), new.peek()) {
                    (None, None) => break,
                    (Some(a), Some(b)) if a.id == b.id && (a.head == b.head || a.name() == b.name()) => {
                        _ = (old.next(), new.next());
                        continue;
                    }
                    (Some(a), Some(b)) => match a.sort_key().cmp(b.sort_key()) {
                        Ordering::Equal => (old.next(), new.next()),
                        Ordering::Less => (old.next(), None),
                        Ordering::Greater => (None, new.next()),
                    },
                    _ => (old.next(), new.next()),
                };
                // A crafted tree can refer to one subtree many times over.
                steps += 1;
                let entry = before
                    .or(after)
                    .filter(|entry| steps < MOST_FILES && folder.len() + entry.head.len() < LONGEST_PATH)?;
                let here = path::child(&folder, &String::from_utf8_lossy(entry.name()));
                let id = |entry: Option<Entry>| ObjectId::try_from(entry?.id).ok();
                if entry.is_tree() {
                    pending.push((here, id(before), id(after)));
                } else {
                    changes.push(FileChange { path: here.into(), old: id(before), new: id(after) });
                }
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Some(changes)
    }
}

fn entries(mut tree: &[u8], id_length: usize) -> impl Iterator<Item = Entry<'_>> {
    std::iter::from_fn(move || {
        let (head, rest) = tree.split_at(memchr::memchr(0, tree)?);
        let id = rest.get(1..=id_length)?;
        tree = &rest[id_length + 1..];
        Some(Entry { head, id })
    })
}

impl<'a> Entry<'a> {
    fn name(&self) -> &'a [u8] {
        self.head.splitn(2, |byte| *byte == b' ').nth(1).unwrap_or_default()
    }

    fn is_tree(&self) -> bool {
        self.head.starts_with(b"40") || self.head.starts_with(b"040")
    }

    /// Git sorts a folder as if its name ended with a slash.
    fn sort_key(&self) -> impl Iterator<Item = &'a u8> + use<'a> {
        self.name().iter().chain(self.is_tree().then_some(&b'/'))
    }
}
