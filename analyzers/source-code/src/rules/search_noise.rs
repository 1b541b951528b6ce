use std::collections::BTreeMap;

use apex_files::{File, Kind, Role};
use apex_model::rule::prelude::*;
use apex_model::words::thousands;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "search-noise",
    subcategory: Subcategory::GeneratedNoise,
    summary: "Committed bundles or source maps are not hidden from searches. A mark by default.",
    why: "They match nearly any word, and one matching line can fill an agent's context.",
    example: "Searches hit 3,100 KB of minified files in `public/js`",
};

/// One file, and all of them together. Less does not flood a search.
const SMALLEST_FILE_BYTES: u64 = 50_000;
const SMALLEST_TOTAL_BYTES: u64 = 500_000;
/// About 2,500 tokens for a single hit.
const LONG_LINE_BYTES: usize = 10_000;
const CITED_FILES: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let hidden: String = [".ignore", ".rgignore", ".cursorignore", ".aiderignore", ".geminiignore"]
        .iter()
        .filter_map(|file| facts.files.text(file))
        .collect();
    let is_bundle = |file: &&File| {
        let is_candidate = file.kind == Kind::Regular
            && file.role != Role::Excluded
            && file.size >= SMALLEST_FILE_BYTES
            && regex!(r"\.([cm]?js|css|map)$").is_match(&file.path);
        // Search tools pass over what is ignored, and over hidden folders.
        let is_searched = || {
            !facts.files.is_ignored(&file.path)
                && !file.path.split('/').any(|part| part.starts_with('.') || hidden.contains(part))
                && !hidden.contains(&format!("*.{}", path::extension(&file.path)))
                && !hidden.contains(".min.")
        };
        is_candidate
            && is_searched()
            && facts
                .files
                .head(&file.path, SMALLEST_FILE_BYTES)
                .is_ok_and(|head| head.split(|byte| *byte == b'\n').any(|line| line.len() >= LONG_LINE_BYTES))
    };
    let mut bundles: Vec<&File> = facts.files.under(facts.files.scanned_folder()).iter().filter(is_bundle).collect();
    bundles.sort_by_key(|file| std::cmp::Reverse(file.size));
    let total: u64 = bundles.iter().map(|file| file.size).sum();
    if total < SMALLEST_TOTAL_BYTES {
        return Vec::new();
    }
    let mut by_area: BTreeMap<&str, Vec<&File>> = BTreeMap::new();
    for file in &bundles {
        by_area
            .entry(path::ancestors(&file.path).filter(|folder| !folder.is_empty()).last().unwrap_or(""))
            .or_default()
            .push(file);
    }
    let pattern = |files: &Vec<&File>| match path::common_folder(files.iter().map(|file| file.path.as_str())) {
        folder
            if facts
                .files
                .under(folder)
                .iter()
                .any(|other| other.role == Role::Source && facts.sources.get(&other.path).is_some())
                || folder.is_empty() =>
        {
            files.iter().map(|file| format!("/{}", file.path)).collect::<Vec<_>>().join("\n")
        }
        folder => format!("/{folder}/"),
    };
    let cite = |file: &&apex_files::File| {
        Evidence::file(
            &file.path,
            format!(
                "{} KB, with lines of over {} characters",
                thousands(file.size / 1000),
                thousands(LONG_LINE_BYTES as u64),
            ),
        )
    };
    let problem = INFO
        .problem(
            "noise",
            "bundles",
            format!(
                "Searches hit {} KB of minified code in {}",
                thousands(total / 1000),
                count(bundles.len(), "committed file")
            ),
        )
        .cite_all(Evidence::first_few(bundles.iter().map(cite), CITED_FILES, "more file"))
        .impact(3, "It costs tokens on any broad search.")
        .effort(1, "One small file.")
        .quiet()
        .action(
            ActionType::ConfigureTools,
            "Hide the minified code from searches with an `.ignore` file",
            "ripgrep, which most agents search with, reads that file, and git does not.",
        )
        .example_fix(by_area.values().map(pattern).collect::<Vec<_>>().join("\n"));
    vec![problem]
}
