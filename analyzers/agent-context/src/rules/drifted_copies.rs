use std::collections::{BTreeMap, HashSet};

use apex_guides::{Category, ContextFile};
use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "drifted-copies",
    subcategory: Subcategory::LookAlikes,
    summary: "Per-agent copies of one guide have diverged.",
    why: "Each agent follows its own copy, so a correction reaches only some of them.",
    example: "`CLAUDE.md` and `GEMINI.md` are copies that differ in 14 lines",
};

/// Below this share of common lines they are two guides, not two copies.
const COPY: f64 = 0.5;
const CITED_LINES: usize = 2;
/// That differ, unless the copies are entry files.
const FEWEST_LINES: usize = 3;
/// More lines than this take more than a moment to merge.
const MANY_LINES: usize = 40;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut namesakes: BTreeMap<_, Vec<&ContextFile>> = BTreeMap::new();
    for file in facts.context.instructions().filter(|file| file.generator.is_none()) {
        // A definition in TOML has its header among its text, and can never be a link to one in Markdown.
        let is_toml = path::extension(&file.path) == "toml";
        namesakes.entry((file.category, file.folder(), name(file), is_toml)).or_default().push(file);
    }
    let mut found = Vec::new();
    for files in namesakes.values() {
        for (index, &a) in files.iter().enumerate() {
            let is_for_another = |b: &ContextFile| {
                a.category == Category::EntryPoint || a.path.split('/').next() != b.path.split('/').next()
            };
            let copies = files[index + 1..].iter().filter(|b| is_for_another(b) && are_copies(a, b));
            found.extend(copies.filter_map(|b| problem(a, b)).next());
        }
    }
    found
}

/// What the copies of one guide share. Each agent has its own name for an entry file.
fn name(file: &ContextFile) -> &str {
    match file.category {
        Category::EntryPoint => "",
        Category::Skill => path::name(path::parent(&file.path)),
        _ => path::stem(&file.path),
    }
}

fn are_copies(a: &ContextFile, b: &ContextFile) -> bool {
    a.document.remember(("is copy of", b.text()), || text::similarity(&neutral(a), &neutral(b)) >= COPY)
}

/// The body, line for line, without what must differ from one agent to the next.
fn neutral(file: &ContextFile) -> String {
    let (header, body) = file.text().split_at(file.document.body);
    let agents = regex!(
        r"(?i)\(?claude\.ai/code\)?|(github )?copilot(-instructions)?|claude( code)?|gemini( cli)?|codex|cursor|windsurf|opencode|kiro|cline|roo( code)?|junie|(ai |coding )*agents?|[ \t]+"
    );
    // Each agent writes a link, and a command's arguments, in its own way.
    let links = regex!(r"\]\([^)\n]*\)|#\[\[file:[^\]\n]*\]\]|[\w./-]*\.mdc?\b|\$ARGUMENTS|\{\{args\}\}|[\[\]`@]");
    "\n".repeat(header.lines().count()) + &agents.replace_all(&links.replace_all(body, ""), "")
}

/// The numbers of the lines of `file` that `other` lacks. Titles and greetings do not count.
fn own_lines(file: &ContextFile, other: &ContextFile) -> Vec<usize> {
    let (own, other) = (neutral(file), neutral(other));
    let shared: HashSet<&str> = other.lines().collect();
    let is_own =
        |line: &str| line.len() > 3 && !shared.contains(line) && !regex!(r"^(#[^#]|Thisfile|<!--)").is_match(line);
    own.lines().zip(1..).filter(|(line, _)| is_own(line)).map(|(_, number)| number).collect()
}

fn problem(a: &ContextFile, b: &ContextFile) -> Option<Problem> {
    let (only_a, only_b) = a.document.remember(("own lines", b.text()), || (own_lines(a, b), own_lines(b, a)));
    let is_entry = a.category == Category::EntryPoint;
    // A few lines in a long rule are how each agent's copy is fitted to it.
    let fewest = if is_entry { 1 } else { FEWEST_LINES.max(a.text().lines().count() / 20) };
    let differing = Some(only_a.len().max(only_b.len())).filter(|lines| *lines >= fewest)?;
    let quotes = [(a, only_a, b), (b, only_b, a)].into_iter().flat_map(|(file, lines, other)| {
        let detail = match lines.len() {
            1 => format!("{} lacks this line", code(&other.path)),
            number => format!("{} lacks {number} lines, such as this", code(&other.path)),
        };
        lines.into_iter().take(CITED_LINES).map(move |line| file.quote(line, "", detail.clone()))
    });
    let scope = if is_entry { a.folder().to_owned() } else { "on-demand files".to_owned() };
    // A link would give one agent the other's header, or start the relative links from the wrong folder.
    let can_be_linked = !a.front.is_present && !b.front.is_present && path::parent(&a.path) == path::parent(&b.path);
    let advice = if can_be_linked {
        "Merge what is still true into one file. Replace the other with a symlink to it, or with an `@` import where the agent has them."
    } else {
        "Carry over what is still true, and keep each file's own header and links. Better still, let one only point at the other."
    };
    let problem = INFO
        .problem(
            "copies",
            &a.path,
            format!("{} and {} are copies that differ in {}", code(&a.path), code(&b.path), count(differing, "line")),
        )
        .gather(
            &scope,
            "{count} pairs of per-agent copies have diverged",
            "Each of {subjects} differs from its copy.",
            "Bring each pair of copies back in step",
        )
        .cite_all(quotes)
        .impact(if is_entry { 5 } else { 3 }, a.when_loaded())
        .effort(
            if differing > MANY_LINES { 5 } else { 2 },
            format!("Deciding on each of {}.", count(differing, "line")),
        )
        .action(ActionType::AddDocs, format!("Bring {} and {} back in step", code(&a.path), code(&b.path)), advice);
    Some(problem)
}
