use std::collections::BTreeMap;

use apex_files::Role;
use apex_guides::references::mentions::Form;
use apex_model::rule::prelude::*;
use apex_syntax::SourceFile;

use crate::facts::Facts;
use crate::search::Index;

pub const INFO: RuleInfo = RuleInfo {
    id: "dead-code-reference",
    subcategory: Subcategory::LookAlikes,
    summary: "A guide points at a file that nothing uses, beside one of like name that is in use.",
    why: "An agent makes its change in the dead file, and nothing happens.",
    example: "`AGENTS.md` points at `src/auth.ts`, which nothing imports; `src/auth-v2.ts` is in use",
};

/// Shorter names are alike by chance.
const SHORTEST_STEM: usize = 4;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let Some(sources) =
        facts.sources.filter(|sources| sources.skipped.is_empty() && facts.files.scanned_folder().is_empty())
    else {
        return Vec::new();
    };
    let mut importers: BTreeMap<&str, usize> = BTreeMap::new();
    for source in sources.all().iter().filter(|source| source.role == Role::Source) {
        source
            .outline
            .imports
            .iter()
            .filter_map(|import| import.target.as_deref())
            .for_each(|target| *importers.entry(target).or_default() += 1);
    }
    let named =
        facts.eager_guides().flat_map(|guide| guide.paths.iter().map(move |(mention, found)| (guide, mention, found)));
    let suspects: Vec<_> = named
        .filter(|(_, mention, _)| {
            !matches!(mention.form, Form::Argument { .. })
                && mention.place.is_statement()
                && !regex!(r"legacy|deprecated|unused|dead|old\b").is_match(&mention.place.context())
        })
        .filter_map(|(guide, mention, found)| Some((guide, mention, sources.get(found.as_deref()?)?)))
        .filter(|(.., source)| !importers.contains_key(&*source.path) && needs_an_importer(facts, source))
        .filter_map(|(guide, mention, source)| {
            Some((guide, mention, &source.path, live_sibling(&importers, &source.path)?))
        })
        .collect();
    // A build's settings, a dynamic import or a file that is not parsed may load it by name.
    let spellings = |file: &str| {
        let (folder, stem) = (path::name(path::parent(file)), path::stem(file));
        [
            format!("{folder}/{stem}"),
            format!("{folder}.{stem}"),
            format!("./{stem}"),
            format!("from .{stem}"),
            format!("import {stem}"),
        ]
    };
    let words: Vec<String> = suspects.iter().flat_map(|(_, _, file, _)| spellings(file)).collect();
    let index = Index::of("dead code", &words.iter().map(String::as_str).collect(), facts.files);
    let is_loaded = |file: &str| {
        spellings(file).iter().any(|word| {
            let others = index.files(word).iter().filter(|other| other.path != file && other.role != Role::Test);
            let others =
                others.filter(|other| !word.starts_with("./") || path::is_within(&other.path, path::parent(file)));
            others.filter_map(|other| facts.files.text(&other.path)).any(|code| {
                code.match_indices(word)
                    .any(|(at, _)| regex!(r#"^(\.\w{2,3})?['"`: \n]"#).is_match(&code[at + word.len()..]))
            })
        })
    };
    let problem = |(guide, mention, file, live): &(
        &apex_guides::references::Guide,
        &apex_guides::references::mentions::PathMention,
        &String,
        &str,
    )| {
        let (dead, used) = (code(file), code(live));
        INFO.problem(
            "dead-code",
            file,
            format!("{} points at {dead}, which nothing imports; {used} is in use", code(guide.name())),
        )
        .having_searched(&[Input::Code])
        .cite(guide.file.quote(mention.place.line(), &mention.written, "No other code or setting loads this file"))
        .cite(Evidence::file(live, format!("Imported by {}", count(importers[live], "file"))))
        .impact(guide.impact(), guide.file.when_loaded())
        .effort(2, "Checking which file does the job, and an edit to the line.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddDocs,
            format!("Point the guide at {used}"),
            format!("If {used} has taken over, delete {dead} too."),
        )
    };
    suspects.iter().filter(|(_, _, file, _)| !is_loaded(file)).map(problem).collect()
}

/// A framework, a runtime or a person starts some files by their name or place.
fn needs_an_importer(facts: &Facts, source: &SourceFile) -> bool {
    let by_convention = regex!(
        r"(?i)(^|/)(pages|app|routes|api|scripts?|bin|migrations|commands|plugins|workers?|entrypoints)/[^/]+$|(^|/)(index|main|cli|app|page|layout|route|middleware|__\w+__|setup|manage)\.|\.(config|d|stories)\."
    );
    let is_program =
        facts.files.text(&source.path).is_none_or(|code| code.starts_with("#!") || code.contains("__main__"));
    source.role == Role::Source
        && matches!(path::extension(&source.path), "ts" | "tsx" | "js" | "jsx" | "py")
        && !by_convention.is_match(&source.path)
        && !is_program
}

/// One whose name is this one's but for a word that marks a version.
fn live_sibling<'a>(importers: &BTreeMap<&'a str, usize>, file: &str) -> Option<&'a str> {
    let plain = |file: &str| {
        regex!(r"(?i)v[0-9]+|[0-9]+|new|old|legacy|next|enhanced|improved|simple|unified|refactored|modern|updated?|fixed|final|optimi[sz]ed|[_-]")
            .replace_all(path::stem(file), "")
            .to_lowercase()
    };
    let own = Some(plain(file)).filter(|own| own.len() >= SHORTEST_STEM)?;
    importers.keys().copied().find(|other| path::parent(other) == path::parent(file) && plain(other) == own)
}
