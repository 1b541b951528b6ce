//! Each rule fires on its case, and stays quiet on the nearest ones.

mod clutter;
mod setup;
mod structure;

use apex_source_code::SourceCode;
use apex_workspace::testing::TestRepo;

const NONE: [&str; 0] = [];

fn subjects(repo: &TestRepo, rule: &str) -> Vec<String> {
    repo.subjects(&SourceCode, rule)
}

fn found(files: &[(&str, &str)], rule: &str) -> Vec<String> {
    subjects(&TestRepo::with(files), rule)
}

/// A Python module of small functions.
fn functions(count: usize) -> String {
    (0..count).map(|index| format!("def operation_{index}(x):\n    return x\n")).collect()
}

/// Adds `count` source files of this content.
fn with_importers<'a>(repo: &'a TestRepo, count: usize, extension: &str, content: &str) -> &'a TestRepo {
    (0..count).fold(repo, |repo, index| repo.write(&format!("app/user{index}.{extension}"), content))
}

/// Whether each of a rule's problems is a finding, and not only a mark.
fn speaks(repo: &TestRepo, rule: &str) -> Vec<bool> {
    repo.problems(&SourceCode, rule).iter().map(|problem| problem.quiet.is_none()).collect()
}
