//! The text of every source file of apex, without the tests' folders.

use std::fs;
use std::path::Path;

pub fn texts(root: &Path) -> Vec<String> {
    let (mut pending, mut texts) = (Vec::from(["analyzers", "crates", "src"].map(|top| root.join(top))), Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() && !path.ends_with("tests") {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            texts.push(fs::read_to_string(path).unwrap());
        }
    }
    texts
}
