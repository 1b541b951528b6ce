//! Gives each file its role, from its path, its header, `.gitattributes`, the test runners' settings and apex's own.

use apex_model::{Reason, Skipped, path};
use globset::GlobSet;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::encoding;
use crate::file::File;
use crate::files::Files;
use crate::ignores::is_past_limit;
use crate::roles::{Role, has_generated_header};
use crate::test_settings::{declared_tests, reads_like_a_test};

/// Generators put their notice in the first few lines, at most under a licence.
const HEADER_BYTES: u64 = 1500;

pub(super) struct Classifier<'a> {
    files: &'a Files,
    exclude: &'a GlobSet,
    /// From `.gitattributes`: the folder, the role that it declares and the paths that have it.
    declared: Vec<(&'a str, Role, Gitignore)>,
    tests: GlobSet,
}

impl<'a> Classifier<'a> {
    pub fn new(files: &'a Files, exclude: &'a GlobSet, skipped: &mut Vec<Skipped>) -> Self {
        let mut declared = Vec::new();
        for source in files.named(".gitattributes") {
            let content = files.text(source).unwrap_or_default();
            if is_past_limit(&content) {
                skipped.push(Skipped { path: source.clone(), reason: Reason::TooLarge });
                continue;
            }
            for (attribute, role) in [("linguist-vendored", Role::Vendored), ("linguist-generated", Role::Generated)] {
                declared.extend(paths_with(attribute, &content).map(|paths| (path::parent(source), role, paths)));
            }
        }
        Self { files, exclude, declared, tests: declared_tests(files) }
    }

    pub fn role(&self, file: &File) -> Role {
        if !self.exclude.is_empty() && path::upwards(&file.path).any(|part| self.exclude.is_match(part)) {
            return Role::Excluded;
        }
        let declared = self.declared.iter().find(|(folder, _, paths)| {
            path::below(&file.path, folder).is_some_and(|rest| paths.matched(rest, false).is_ignore())
        });
        let by_path = self.files.role_by_path(&file.path);
        match declared {
            Some((_, role, _)) if by_path.is_own() => *role,
            None if self.has_notice(file, by_path) => Role::Generated,
            _ if by_path == Role::Source && self.is_declared_test(file) => Role::Test,
            _ => by_path,
        }
    }

    /// Whether it opens by saying that it is generated.
    fn has_notice(&self, file: &File, by_path: Role) -> bool {
        let may_have_header = matches!(by_path, Role::Source | Role::Test)
            || by_path == Role::Other && matches!(path::extension(&file.path), "yml" | "yaml" | "toml" | "sql" | "css");
        let head = || encoding::decode(&self.files.head(&file.path, HEADER_BYTES).unwrap_or_default());
        may_have_header && self.files.remember(file, "has notice", || has_generated_header(&head()))
    }

    fn is_declared_test(&self, file: &File) -> bool {
        let read = || self.files.read(&file.path).is_ok_and(|content| reads_like_a_test(&content));
        self.tests.is_match(&file.path) && self.files.remember(file, "reads like a test", read)
    }
}

fn paths_with(attribute: &str, gitattributes: &str) -> Option<Gitignore> {
    let mut paths = GitignoreBuilder::new("");
    for line in gitattributes.lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        if let (Some(pattern), Some(setting)) = (words.next(), words.find(|word| word.contains(attribute))) {
            let negation = if setting.starts_with(['-', '!']) || setting.ends_with("=false") { "!" } else { "" };
            let _ = paths.add_line(None, &format!("{negation}{pattern}"));
        }
    }
    paths.build().ok().filter(|paths| !paths.is_empty())
}
