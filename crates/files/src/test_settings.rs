//! Where the test runners' own settings say that the tests are.

use apex_model::{Regex, path, regex};
use globset::{GlobBuilder, GlobSet};

use crate::files::Files;

/// No real settings list more, and each makes the match of every path slower.
const MOST_PATTERNS: usize = 500;

/// How one runner's settings name its tests. Many are programs, so all are read by pattern.
struct Runner {
    /// How the names of its settings files start.
    files: &'static [&'static str],
    /// Captures the folders that it searches. Without any, it searches that of the settings.
    folders: Option<&'static Regex>,
    /// Captures the globs of the tests in those folders.
    globs: Option<&'static Regex>,
    /// What it takes from a folder that is named, when no glob is.
    default_glob: Option<&'static str>,
}

fn runners() -> [Runner; 7] {
    let by_globs = |files, globs| Runner { files, folders: None, globs: Some(globs), default_glob: None };
    let by_folders = |files, folders| Runner { files, folders: Some(folders), globs: None, default_glob: Some("*") };
    [
        Runner {
            files: &["pyproject.toml", "pytest.", ".pytest.", "setup.cfg", "tox.ini"],
            folders: Some(regex!(r"(?m)^testpaths *= *(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)")),
            globs: Some(regex!(r"(?m)^python_files *= *(\[[^\]]*\]|.*(?:\n[ \t]+\S.*)*)")),
            default_glob: None,
        },
        by_globs(
            &["package.json", "jest.config.", "playwright.config.", "cypress.config."],
            regex!(r#"(?:testMatch|specPattern)["']?: *(\[(?:[\s,]|"[^"]*"|'[^']*')*\]|"[^"]*"|'[^']*')"#),
        ),
        // Only the `include` directly in `test`: the one in `coverage` names the product.
        by_globs(
            &["vitest.config.", "vite.config."],
            regex!(r#"test: *\{(?:[^{}]|\{[^{}]*\})*?\sinclude: *(\[(?:[\s,]|"[^"]*"|'[^']*')*\])"#),
        ),
        by_globs(&[".mocharc."], regex!(r#"spec["']?: *(\[[^\]]*\]|.*(?:\n *- .*)*)"#)),
        by_globs(&["Cargo.toml"], regex!(r#"\[\[test\]\][^\[]*?path *= *("[^"]*")"#)),
        by_folders(&[".rspec"], regex!(r"--default-path[ =](\S+)")),
        by_folders(&["phpunit.xml"], regex!(r"<testsuite [^>]*>\s*<directory[^>]*>([^<]*)<")),
    ]
}

/// The paths, from the root, that some runner takes for tests.
pub fn declared_tests(files: &Files) -> GlobSet {
    let mut patterns = Vec::new();
    let named = Vec::from_iter(files.all().iter().map(|file| (file.path.as_str(), path::name(&file.path))));
    for runner in runners() {
        for (file, _) in named.iter().filter(|(_, name)| runner.files.iter().any(|start| name.starts_with(start))) {
            let read = |settings: &str| runner.patterns(path::parent(file), settings);
            patterns.extend(files.ask(file, ("test globs", runner.files, file), read).unwrap_or_default());
        }
    }
    let compile = |glob: &String| GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build().ok();
    GlobSet::new(patterns.iter().take(MOST_PATTERNS).filter_map(compile)).unwrap_or_default()
}

impl Runner {
    fn patterns(&self, home: &str, settings: &str) -> Vec<String> {
        let (mut folders, mut globs) = (values(self.folders, settings), values(self.globs, settings));
        if folders.is_empty() {
            folders.push(".");
        } else if globs.is_empty() {
            globs.extend(self.default_glob);
        }
        let in_folder = |folder: &str, glob: &str| {
            let depth = if glob.contains('/') { "" } else { "**/" };
            path::join(&globset::escape(home), &format!("{folder}/{depth}{}", plain_glob(glob)))
        };
        let pairs = folders.iter().flat_map(|folder| globs.iter().map(move |glob| (folder, glob)));
        pairs.filter_map(|(folder, glob)| in_folder(folder, glob)).take(MOST_PATTERNS).collect()
    }
}

/// The words in what `setting` captures, quoted or not. Exclusions are left out.
fn values<'a>(setting: Option<&Regex>, settings: &'a str) -> Vec<&'a str> {
    let lists = setting.into_iter().flat_map(|setting| setting.captures_iter(settings));
    let words =
        lists.filter_map(|list| list.get(1)).flat_map(|list| list.as_str().split(['"', '\'', ' ', '\t', '\r', '\n']));
    words.filter(|word| word.contains(|c: char| c.is_alphanumeric() || c == '*') && !word.starts_with('!')).collect()
}

/// Rewrites Jest's `<rootDir>` and the extended forms `?(x)` and `+(a|b)`.
fn plain_glob(glob: &str) -> String {
    let extended = regex!(r"([?*+@])\(([^()]*)\)");
    let mut plain = glob.replace("<rootDir>", ".");
    for (whole, [kind, choices]) in extended.captures_iter(glob).map(|found| found.extract()) {
        let or_nothing = if matches!(kind, "?" | "*") { "," } else { "" };
        plain = plain.replace(whole, &format!("{{{}{or_nothing}}}", choices.replace('|', ",")));
    }
    plain
}

/// Settings may sweep in a whole package, so a file must also read like a test.
pub fn reads_like_a_test(content: &str) -> bool {
    regex!(r#"(?m)^\s*((async )?def (test|check)|class Test|(RSpec\.)?(describe|it|test|suite)(\.\w+)? ?[("'A-Z]|#\[(\w+::)?test|(public )?function test)"#)
        .is_match(content)
}
