//! Repository paths: relative to the git root, with `/` on every system. The root itself is "".

use globset::GlobBuilder;
pub use globset::GlobMatcher;

pub fn parent(path: &str) -> &str {
    last_slash(path).map_or("", |at| &path[..at])
}

pub fn name(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

/// On texts as short as paths, this is several times faster than `rfind`.
fn last_slash(path: &str) -> Option<usize> {
    memchr::memrchr(b'/', path.as_bytes())
}

/// The name up to its first dot that is not the leading one: `a.test.ts` gives `a`.
pub fn stem(path: &str) -> &str {
    let name = name(path);
    name.char_indices().find(|&(at, c)| at > 0 && c == '.').map_or(name, |(at, _)| &name[..at])
}

pub fn extension(path: &str) -> &str {
    let name = name(path);
    name.bytes().rposition(|byte| byte == b'.').filter(|&at| at > 0).map_or("", |at| &name[at + 1..])
}

pub fn without_extension(path: &str) -> &str {
    match extension(path) {
        "" => path,
        extension => &path[..path.len() - extension.len() - 1],
    }
}

/// `name` inside `folder`, with no normalising.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// Resolves `.` and `..`. `None` when the result would leave the repository.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The folders above `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path))).skip(1)
}

/// All folders above any of `paths`, the root too.
pub fn folders<'a>(paths: impl Iterator<Item = &'a str>) -> foldhash::HashSet<&'a str> {
    let mut folders = foldhash::HashSet::from_iter([""]);
    for path in paths {
        ancestors(path).all(|folder| folders.insert(folder));
    }
    folders
}

/// `folder` and then the folders above it.
pub fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::once(folder).chain(ancestors(folder))
}

/// What is left of `path` below `folder`; "" for the folder itself.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    // The C library is slow to compare with an empty text.
    if folder.is_empty() {
        return Some(path);
    }
    match path.strip_prefix(folder)? {
        rest if rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

pub fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// The part of a list, sorted by path, that lies below `folder`.
pub fn range_under<'a, T>(sorted: &'a [T], folder: &str, path_of: impl Fn(&T) -> &str) -> &'a [T] {
    if folder.is_empty() {
        return sorted;
    }
    let prefix = child(folder, "");
    let rest = &sorted[sorted.partition_point(|item| path_of(item) < prefix.as_str())..];
    &rest[..rest.partition_point(|item| path_of(item).starts_with(&prefix))]
}

/// Whether `tail` is the last whole segments of `path`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// How to write `path` from inside `folder`.
pub fn relative(path: &str, folder: &str) -> String {
    let (climbs, rest) =
        upwards(folder).enumerate().find_map(|(climbs, base)| Some((climbs, below(path, base)?))).unwrap_or((0, path));
    format!("{}{rest}", "../".repeat(climbs))
}

/// The deepest folder that holds every one of `paths`.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let shared = |folder: &'a str, other: &'a str| upwards(folder).find(|base| is_within(other, base)).unwrap_or("");
    paths.into_iter().map(parent).reduce(shared).unwrap_or("")
}

/// A glob in which `*` stays inside one folder.
pub fn glob(pattern: &str) -> Option<GlobMatcher> {
    GlobBuilder::new(pattern).literal_separator(true).build().ok().map(|glob| glob.compile_matcher())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_never_leaves_the_repository() {
        assert_eq!(join("a/b", "../c/./d").as_deref(), Some("a/c/d"));
        assert_eq!(join("a", "../../etc"), None);
    }

    #[test]
    fn prefixes_and_suffixes_are_whole_segments() {
        assert!(is_within("src/a.rs", "src") && !is_within("src2/a.rs", "src"));
        assert!(ends_with("src/cli/a.rs", "cli/a.rs") && !ends_with("src/xcli/a.rs", "cli/a.rs"));
    }

    #[test]
    fn a_relative_path_climbs_as_far_as_needed() {
        assert_eq!(relative("docs/a.md", "src/ui"), "../../docs/a.md");
        assert_eq!(relative("src/ui/a.md", "src"), "ui/a.md");
    }
}
