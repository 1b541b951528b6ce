use std::sync::LazyLock;

use apex_model::Regex;

use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "dependency-source-read",
    subcategory: Subcategory::UndocumentedApis,
    summary: "Agents keep reading the source of one dependency.",
    why: "They look there for something that the repository relies on and does not explain, and find it anew each time.",
    example: "Agents searched the source of `go-git` in 9 sessions",
};

/// Where package managers keep sources. The groups are the package, and the path inside it.
const STORES: [&str; 6] = [
    r"/pkg/mod/([a-z0-9.-]+\.[a-z]+/[^@]+)@[^/]+/?(.*)",
    r".*node_modules/((?:@[^/]+/)?[^./@][^/]*)/?(.*)",
    r"(?:site|dist)-packages/([A-Za-z][A-Za-z0-9_]*)(?:$|/(.*))",
    r"\.cargo/registry/src/[^/]+/([A-Za-z0-9_-]+?)-[0-9*][^/]*/?(.*)",
    r"(?:\.gradle/caches/modules-2/files-2\.1/[^/]+|\.m2/repository/.+)/([a-z][^/]*)/[0-9][^/]*/?(.*)",
    r"/gems/([A-Za-z0-9_-]+?)-[0-9][^/]*/?(.*)",
];
const MANIFESTS: [&str; 9] = [
    "go.mod",
    "package.json",
    "pyproject.toml",
    "requirements.txt",
    "Cargo.toml",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Gemfile",
];
/// In a session, on average. One look is to check a signature.
const FEWEST_LOOKS: usize = 2;
const MOST_SHOWN: usize = 2;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    static PATTERNS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| STORES.iter().map(|store| apex_model::pattern::built_in(store)).collect());
    let in_store = regex!(r"/pkg/mod/|node_modules/|-packages/|\.cargo/|\.gradle/|\.m2/|/gems/");
    let outside = stretch.looks.iter().filter(|looked| looked.file.is_none() && in_store.is_match(&looked.look.path));
    let seen = outside.filter_map(|looked| {
        let found = PATTERNS.iter().find_map(|pattern| pattern.captures(&looked.look.path))?;
        let inner =
            found.get(2).map(|inner| inner.as_str()).filter(|inner| inner.contains('.') && !inner.contains('*'));
        // Go writes a capital as `!` and its small letter.
        let package =
            regex!(r"!([a-z])").replace_all(&found[1], |letter: &apex_model::Captures| letter[1].to_uppercase());
        let seen = Seen::new(format!("dependency:{package}"), looked.event).measuring(looked.bytes);
        Some(seen.mended_by(inner.map(str::to_owned)))
    });
    let seen: Vec<Seen> = seen.collect();
    // Whoever adds or upgrades a dependency has reason to read it.
    let is_manifest = |file: &String| MANIFESTS.contains(&path::name(file));
    if stretch.session.tools().any(|(_, tool)| tool.edited().iter().any(is_manifest)) { Vec::new() } else { seen }
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let package = key_name(observation);
    let plain = |text: &str| text.to_lowercase().replace('_', "-");
    let names_it = |line: &str| apex_model::text::has_word(&plain(line), &plain(package));
    let mut manifests = MANIFESTS.iter().chain(&["libs.versions.toml"]).flat_map(|name| facts.files.own_named(name));
    let declared = manifests.find_map(|file| {
        let content = facts.files.text(file)?;
        Some(Evidence::line_about(file, &content, content.lines().position(names_it)? + 1, package, "Depends on it"))
    })?;
    Some(Review { evidence: vec![declared], ..addressed(facts.last_told(names_it)) })
}

fn is_studied(case: &Case) -> bool {
    case.recurring().is_some() && case.measures().count() >= FEWEST_LOOKS * case.sightings.len()
}

pub fn judge(case: &Case, all: &[Case]) -> Option<Problem> {
    let (package, named) = (is_studied(case).then(|| case.name())?, code(case.name()));
    let looked_in =
        |file: &Option<String>| file.as_deref().map_or(String::new(), |file| format!(", also in {}", code(file)));
    let start =
        case.best_remedy().map_or(String::new(), |file| format!(" Start from what they read in {}.", code(file)));
    let problem = INFO
        .problem("dependency", package, format!("Agents searched the source of {named} in {}", case.sessions()))
        .having_searched(&[Input::Guides])
        .describe(format!("They looked {} in {}.", count(case.measures().count(), "time"), case.spread()))
        .cite_all(case.evidence(|seen| {
            format!("An agent looked {}{}", count(seen.measures.len(), "time"), looked_in(&seen.remedy))
        }))
        .impact(by_spread(case, 2), format!("It was studied anew in {}.", case.sessions()))
        .effort(3, "A short page, or a skill.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddDocs,
            format!("Write down what agents look up in {named}"),
            format!(
                "Put the few calls and pitfalls that matter here in a skill, which loads only when it is needed.{start}"
            ),
        );
    Some(among_worst(problem, MOST_SHOWN, case, all, is_studied))
}
