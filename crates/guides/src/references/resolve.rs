//! Decides what a named path means today and, when it means nothing, what proves that it is wrong.

use apex_files::{Files, Role};
use apex_history::{History, Removal};
use apex_model::{path, regex};

use super::mentions::{Form, PathMention};
use crate::context_file::ContextFile;

/// Endings that people mix up.
const LOOK_ALIKE_ENDINGS: [&[&str]; 6] = [
    &["yml", "yaml"],
    &["json", "jsonc", "json5"],
    &["js", "mjs", "cjs"],
    &["ts", "tsx", "mts"],
    &["md", "mdx", "mdc"],
    &["gradle", "gradle.kts"],
];
const LEFT_OFF_ENDINGS: [&str; 8] = ["ts", "tsx", "js", "jsx", "vue", "rb", "html.erb", "blade.php"];
const MOST_RENAMES: usize = 8;
/// Two files do not have so long a name by chance.
const LONG_NAME: usize = 14;
/// A file of the same name is the one that is meant if it is within this many folders up.
const NEAR_FOLDERS: usize = 2;
/// One file may have lived in this many folders over time.
const MOST_NAMESAKES: usize = 4;

/// Pairs each mention with the existing path that it means, read from the folders that its place suggests.
pub fn all<'a>(
    guide: &ContextFile,
    mentions: Vec<PathMention<'a>>,
    files: &Files,
) -> Vec<(PathMention<'a>, Option<String>)> {
    let mut resolved: Vec<(PathMention, Option<String>)> = Vec::new();
    for mention in mentions {
        // TypeScript imports `a.ts` as `a.js`.
        let as_import = || {
            let stem =
                mention.written.strip_prefix("./")?.strip_suffix(".js").filter(|_| mention.form == Form::Code)?;
            files.named(&format!("{stem}.ts")).first().cloned()
        };
        let direct =
            candidates(guide, &mention).into_iter().find(|candidate| files.is_present(candidate)).or_else(as_import);
        let found = direct.or_else(|| {
            let named = resolved
                .iter()
                .rev()
                .take(200)
                .filter(|(other, _)| mention.place.is_under(other.place.block))
                .filter_map(|(_, found)| found.as_deref());
            named
                .flat_map(|found| [found, path::parent(found)])
                .filter_map(|folder| path::join(folder, &mention.full()))
                .find(|candidate| files.is_present(candidate))
        });
        resolved.push((mention, found));
    }
    resolved
}

/// The folders that a guide's paths may start from, likeliest first.
pub fn bases(guide: &ContextFile) -> Vec<&str> {
    let mut bases = vec![path::parent(&guide.path), guide.folder()];
    // A skill's other files name paths from the skill's own folder.
    bases.extend(path::ancestors(&guide.path).find(|folder| path::name(path::parent(folder)) == "skills"));
    bases.extend(path::ancestors(guide.folder()).chain([""]));
    bases.dedup();
    bases
}

/// The paths that a mention means if it is read strictly.
pub fn candidates(guide: &ContextFile, mention: &PathMention) -> Vec<String> {
    let mut spellings = vec![mention.full()];
    match &mention.form {
        // A diagram's top is often the project's name, or its own folder's.
        Form::Entry { parent } if !parent.is_empty() => {
            spellings.push(path::child(parent.split_once('/').map_or("", |(_, below)| below), &mention.path))
        }
        // Lines in one block are often alternatives, each meant to start from the root.
        Form::Argument { .. } => spellings.push(mention.path.clone()),
        _ => {}
    }
    let bases = bases(guide);
    spellings.iter().flat_map(|spelling| bases.iter().filter_map(move |base| path::join(base, spelling))).collect()
}

/// The files and folders that end as the mention does.
pub fn namesakes<'a>(mention: &'a PathMention, files: &'a Files) -> impl Iterator<Item = &'a str> {
    let tail = mention.path.trim_start_matches("../");
    let whole = mention.full();
    let is_anchored = matches!(&mention.form, Form::Entry { parent } if !parent.is_empty());
    files
        .ending_with(tail)
        .filter(move |found| (!is_anchored || path::ends_with(found, &whole)) && files.is_present(found))
}

#[derive(Clone)]
pub enum Proof<'a> {
    Removed {
        removal: Removal<'a>,
        /// It is the very path that the mention means, and not only one that ends the same.
        is_exact: bool,
    },
    /// What is missing, and what is there instead.
    NearMiss { missing: String, actual: String },
    /// It is in the last commit, and has been removed or moved since.
    Uncommitted { missing: String, actual: Option<String> },
    /// It was never there, though `folder` above it is.
    Absent { missing: String, folder: String },
}

impl Proof<'_> {
    pub fn missing(&self) -> &str {
        match self {
            Self::Removed { removal, .. } => &removal.path,
            Self::NearMiss { missing, .. } | Self::Uncommitted { missing, .. } | Self::Absent { missing, .. } => {
                missing
            }
        }
    }
}

pub fn uncommitted<'a>(guide: &ContextFile, mention: &PathMention, files: &Files) -> Option<Proof<'a>> {
    let changes = files.since_commit();
    let by_ending = || {
        let (full, is_own) = (mention.full(), |file: &&String| apex_files::role_by_path(file).is_own());
        // A bare word may be anything, and only a file's name is distinctive.
        let levels = if full.contains('/') || mention.written.ends_with('/') { usize::MAX } else { 1 };
        let mut gone = changes.removed.iter().filter(is_own).flat_map(|file| path::upwards(file).take(levels));
        let found = gone.find(|gone| path::ends_with(gone, &full) && !files.is_present(gone));
        found.filter(|_| namesakes(mention, files).next().is_none()).map(str::to_owned)
    };
    let missing =
        candidates(guide, mention).into_iter().find(|candidate| changes.removes(candidate)).or_else(by_ending)?;
    let is_same = |added: &&String| {
        files.get(added).is_some_and(|file| file.size > 0 && file.id.as_ref() == changes.changed.get(&missing))
    };
    let actual = only(changes.added.iter().filter(is_same).cloned());
    Some(Proof::Uncommitted { missing, actual })
}

/// For a path that is spelled like one of this repository's, down to a folder that exists.
pub fn absent<'a>(guide: &ContextFile, mention: &PathMention, files: &Files) -> Option<Proof<'a>> {
    let full = mention.full();
    let is_file = regex!(r"\.[a-z]{1,6}$").is_match(&mention.path) && !mention.is_cut;
    let is_spelled_out =
        is_file || mention.written.ends_with('/') || mention.written.ends_with("/...") || full.matches('/').count() > 1;
    // A module is named without its ending.
    let is_module = |missing: &str| {
        (files.under(path::parent(missing)).iter())
            .any(|file| file.path.starts_with(missing) && path::without_extension(&file.path) == missing)
    };
    if !is_spelled_out || namesakes(mention, files).next().is_some() {
        return None;
    }
    let from_start = |missing: String| {
        let folder = path::ancestors(&missing).find(|folder| files.is_folder(folder))?.to_owned();
        let unknown = path::below(&missing, &folder)?.split('/').count();
        let known = full.trim_start_matches("../").split('/').count().saturating_sub(unknown);
        let is_literal = matches!(mention.form, Form::Link | Form::Entry { .. }) || mention.written.starts_with("./");
        (known >= unknown || is_literal && unknown == 1).then_some((known, missing, folder))
    };
    let mut all = candidates(guide, mention);
    // Only a link starts from the folder in which an agent keeps its rules.
    let home = path::parent(&guide.path);
    all.retain(|found| {
        mention.form == Form::Link
            || mention.path.starts_with('.')
            || home == guide.folder()
            || path::name(&guide.path) == "SKILL.md"
            || guide.loads.is_empty()
            || !path::is_within(found, home)
    });
    if all.iter().any(|missing| is_module(missing) || files.is_ignored(missing)) {
        return None;
    }
    let (_, missing, folder) = all.into_iter().filter_map(from_start).rev().max_by_key(|(known, ..)| *known)?;
    let own = || files.own_named(path::name(&missing)).filter(|_| !is_common_name(&missing));
    // A namesake in another branch of the tree is another file.
    let is_near = |found: &&str| {
        path::is_within(found, &folder) && !folder.is_empty()
            || path::ancestors(&folder).take(NEAR_FOLDERS).any(|above| above == path::parent(found))
    };
    let is_distinctive = path::stem(&missing).len() >= LONG_NAME;
    Some(match only(own().filter(|found| is_distinctive || is_near(found)).map(str::to_owned)) {
        Some(actual) => Proof::NearMiss { missing, actual },
        None => Proof::Absent { missing, folder },
    })
}

/// Files of these names have nothing to do with each other.
fn is_common_name(file: &str) -> bool {
    regex!(r"(?i)^(index|mod|main|lib|readme|__init__|route|page|layout|skill|agents|claude|package|config|settings|types|utils)$").is_match(path::stem(file))
}

pub fn removal<'a>(
    guide: &ContextFile,
    mention: &PathMention,
    files: &Files,
    history: &'a History,
) -> Option<Proof<'a>> {
    let fits = |removal: &Removal| removal.is_folder || !mention.is_cut && !mention.written.ends_with('/');
    let exact = candidates(guide, mention).iter().filter_map(|candidate| history.removal(candidate)).find(fits);
    if exact.is_none() && mention.path.contains('/') && path::extension(&mention.path).is_empty() && !mention.is_cut {
        // Modules and templates are named without their ending.
        let spelled = LEFT_OFF_ENDINGS.map(|ending| format!("{}.{ending}", mention.path));
        let is_there = spelled.iter().chain([&mention.path]).any(|file| files.ending_with(file).next().is_some());
        let mut gone = spelled.iter().filter(|_| !is_there).flat_map(|file| history.removed_ending_with(file));
        if let Some(removal) = gone.find_map(|file| history.removal(file)) {
            return Some(Proof::Removed { removal, is_exact: false });
        }
    }
    // A namesake excuses a removed path when it is the project's own, in the area that the guide is about.
    let area = exact
        .as_ref()
        .map_or("", |removal| if path::is_within(&removal.path, guide.folder()) { guide.folder() } else { "" });
    let is_own = |found: &str| {
        exact.is_none()
            || files.role(found).unwrap_or_else(|| apex_files::role_by_path(&path::child(found, "a.rs"))).is_own()
    };
    let is_literal = mention.form == Form::Link
        || mention.written.starts_with("./") && matches!(mention.form, Form::Argument { .. });
    if !(is_literal && exact.is_some())
        && namesakes(mention, files).any(|found| path::is_within(found, area) && is_own(found))
    {
        return None;
    }
    let is_exact = exact.is_some();
    let by_ending = || {
        let removed = history.removed_ending_with(&mention.full()).into_iter();
        let own = removed.filter(|gone| !matches!(apex_files::role_by_path(gone), Role::Vendored | Role::Fixture));
        // A bare name that many files had, such as `index.md`, means a kind of file.
        let is_a_kind = !mention.path.contains('/') && own.clone().count() > MOST_NAMESAKES;
        own.filter(|_| !is_a_kind)
            .filter_map(|gone| history.removal(gone))
            .filter(fits)
            .min_by_key(|removal| (!path::is_within(&removal.path, guide.folder()), removal.position))
    };
    exact.or_else(by_ending).map(|removal| Proof::Removed { removal, is_exact })
}

pub fn near_miss<'a>(guide: &ContextFile, mention: &PathMention, files: &Files) -> Option<Proof<'a>> {
    if namesakes(mention, files).next().is_some() {
        return None;
    }
    candidates(guide, mention).into_iter().find_map(|missing| {
        let actual = other_ending(&missing, files)
            .or_else(|| other_spelling(&missing, files))
            .or_else(|| skipped_folder(&missing, mention, files))?;
        Some(Proof::NearMiss { missing, actual })
    })
}

fn other_ending(missing: &str, files: &Files) -> Option<String> {
    let (stem, family) = LOOK_ALIKE_ENDINGS
        .iter()
        .find_map(|family| Some((family.iter().find_map(|end| missing.strip_suffix(&format!(".{end}")))?, family)))?;
    only(family.iter().map(|ending| format!("{stem}.{ending}")).filter(|file| files.get(file).is_some()))
}

/// The same name but for case, or `-` for `_`.
fn other_spelling(missing: &str, files: &Files) -> Option<String> {
    let plain = |name: &str| name.to_lowercase().replace('-', "_");
    let folder =
        Some(path::parent(missing)).filter(|folder| files.is_folder(folder) && !path::extension(missing).is_empty())?;
    let wanted = plain(missing);
    only(
        files
            .under(folder)
            .iter()
            .filter(|file| file.path.len() == missing.len() && plain(&file.path) == wanted)
            .map(|file| file.path.clone()),
    )
}

/// `src/tools` for `src/shop/tools`, where `shop` is all that `src` holds.
fn skipped_folder(missing: &str, mention: &PathMention, files: &Files) -> Option<String> {
    let folder = path::ancestors(missing)
        .find(|folder| files.is_folder(folder))
        .filter(|folder| !folder.is_empty() && mention.path.contains('/'))?;
    let lone = path::common_folder(files.under(folder).iter().map(|file| file.path.as_str()));
    let rest = path::below(missing, folder)?;
    path::upwards(lone)
        .take_while(|skipped| *skipped != folder)
        .map(|skipped| path::child(skipped, rest))
        .find(|actual| files.exists(actual))
}

fn only(mut found: impl Iterator<Item = String>) -> Option<String> {
    found.next().filter(|_| found.next().is_none())
}

/// Where a removed file or folder went, through any later renames.
pub fn successor(removal: &Removal, history: &History, files: &Files) -> Option<String> {
    let mut removal = removal.clone();
    for _ in 0..MOST_RENAMES {
        let renames = history.renames(removal.commit, &removal.path);
        let moved_to = |rename: &apex_history::Rename| {
            Some(rename.to.strip_suffix(&rename.from[removal.path.len()..])?.to_owned())
        };
        let next = renames.iter().find_map(moved_to)?;
        // A folder has moved only if nearly all of it went to one place, and was not just emptied into its parent.
        let held = removal
            .commit
            .changes
            .iter()
            .filter(|change| change.new.is_none() && path::is_within(&change.path, &removal.path))
            .count();
        if renames.iter().filter(|rename| moved_to(rename).as_ref() == Some(&next)).count() * 10 < held * 9
            || path::is_within(&removal.path, &next)
        {
            return None;
        }
        if files.exists(&next) {
            // A file that was put aside has no successor.
            return Some(next).filter(|next| {
                !regex!(r"(?i)\.(bak|old|orig|disabled)$|(^|/)[._]?(archived?|deprecated|trash)/").is_match(next)
            });
        }
        removal = history.removal(&next)?;
    }
    None
}
