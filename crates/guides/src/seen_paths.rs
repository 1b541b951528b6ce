//! The paths at which an agent could see each file, through symlinks too.

use std::borrow::Cow;
use std::collections::BTreeSet;

use apex_files::{File, Files, Kind, Target};
use apex_model::limits::Budget;
use apex_model::{Reason, Skipped, path, regex};

/// Links to folders of links multiply.
const MOST_THROUGH_LINKS: usize = 20_000;

/// A path, and the real file behind it.
pub type SeenPath<'a> = (Cow<'a, str>, &'a String);

pub fn is_in_agent_folder(file: &str) -> bool {
    regex!(r"(^|/)\.(claude|agents|codex|cursor|gemini|opencode|windsurf|roo|kiro|junie|cline|github/skills)(/|$)")
        .is_match(file)
}

/// Every file under its own path, and again under each link that leads to it.
pub fn seen_paths<'a>(files: &'a Files, skipped: &mut BTreeSet<Skipped>) -> Vec<SeenPath<'a>> {
    let (regular, special): (Vec<&File>, Vec<&File>) = files.all().iter().partition(|file| file.kind == Kind::Regular);
    let mut seen_paths: Vec<SeenPath> = regular.into_iter().map(|file| (Cow::from(&file.path), &file.path)).collect();
    let mut pending: Vec<(String, &str, usize)> =
        special.into_iter().rev().map(|file| (file.path.clone(), file.path.as_str(), 0)).collect();
    let budget = Budget::new(MOST_THROUGH_LINKS);
    while let Some((seen, at, links)) = pending.pop() {
        match files.resolve(at) {
            Target::File(real) => seen_paths.extend(files.get(&real).map(|real| (seen.into(), &real.path))),
            // Two folder links cover `.claude/skills` linked to a folder of linked skills, and end any loop.
            Target::Folder(folder) if links < 2 && is_in_agent_folder(&seen) && !path::is_within(at, &folder) => {
                let inside = files.under(&folder);
                if !budget.spend(inside.len()) {
                    skipped.insert(Skipped { path: at.to_owned(), reason: Reason::TooLarge });
                    continue;
                }
                let renamed = |file: &str| path::child(&seen, path::below(file, &folder).unwrap_or(file));
                pending.extend(inside.iter().map(|file| (renamed(&file.path), file.path.as_str(), links + 1)));
            }
            _ => {}
        }
    }
    seen_paths.sort();
    seen_paths
}
