//! Ranks the guides, and the passages in them whose claims apex could not check.
//!
//! A passage is the text under one heading. Its rank is how often it loads, times how much the code under it has
//! changed since it was written, times how much it claims.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use apex_files::{Files, Role, Target};
use apex_guides::markdown::{Block, BlockKind, SpanKind};
use apex_guides::{ContextFile, Trigger};
use apex_history::History;
use apex_model::claim::{Claim, ClaimKind, Verdict};
use apex_model::words::{count, list};
use apex_model::{Evidence, path, regex, time};
use apex_workspace::Workspace;
use rayon::prelude::*;

use super::lists::{List, name};

/// A passage that outlives this many edits of its guide counts as written with the oldest of them.
const MOST_VERSIONS: usize = 40;
/// Shorter lines, such as a fence, say nothing of a passage's age.
const SHORTEST_LINE: usize = 15;
/// A passage that names no code is about its guide's whole folder, most of whose commits do not bear on it.
const FOLDER_DISCOUNT: f64 = 0.4;
/// A guide that names no path or symbol of this repository was most likely written for any.
const GENERIC_DISCOUNT: f64 = 0.4;
/// Further down, the ranks differ too little to say where to start.
const MOST_PASSAGES: usize = 50;
const NAMED_CLAIMS: usize = 4;
const NAMED_PATHS: usize = 2;

struct Passage {
    rank: f64,
    entry: String,
}

/// The guides, and their passages.
pub fn lists(workspace: &Workspace) -> (List, List) {
    let claims = apex_agent_context::claims(workspace, None).unwrap_or_default();
    let mut by_file: BTreeMap<&str, Vec<&Claim>> = BTreeMap::new();
    claims.iter().for_each(|claim| by_file.entry(&claim.file).or_default().push(claim));
    let guides = workspace.context().into_iter().flat_map(|context| context.about_this_repository(&workspace.files));
    let mut texts = HashSet::new();
    let mut guides: Vec<&ContextFile> =
        guides.filter(|guide| workspace.is_in_scope(&[Evidence::file(&guide.path, "")])).collect();
    guides.sort_by(|a, b| loading(b).0.total_cmp(&loading(a).0));
    // Of a guide that is copied for several agents, one copy is enough to read.
    guides.retain(|guide| texts.insert(&guide.text()[guide.document.body..]));

    let read = |guide| (guide, passages(guide, by_file.get(&*guide.path).map_or(&[], Vec::as_slice), workspace));
    let mut guides: Vec<(&ContextFile, Vec<Passage>)> = guides.into_par_iter().map(read).collect();
    let rank = |(guide, passages): &(&ContextFile, Vec<Passage>)| {
        let worst = passages.iter().map(|passage| passage.rank).fold(0.0, f64::max);
        (guide.trigger() == Some(Trigger::Always), worst)
    };
    guides.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    let entries = guides.iter().map(|(guide, _)| describe(guide, workspace.history().ok())).collect();

    // Each further passage of one guide counts for less, or one long guide would fill the list.
    let mut all = Vec::new();
    for (_, mut passages) in guides {
        passages.sort_by(|a, b| b.rank.total_cmp(&a.rank));
        all.extend(
            passages.into_iter().zip(1..).map(|(own, place)| (own.rank / f64::from(place).powf(0.25), own.entry)),
        );
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let of_guides = [
        "Those that load most and have aged most come first. Exact copies are listed once. After a scan, \
         `context_inventory` in `findings.json` has them all.",
        "apex found none. Make only the third and fourth pass, and report only the few things that a first guide must say.",
    ];
    let of_passages = [
        "Ranked by how often they load, and by how much the code under them has changed since they were written. A rank is \
         a reason to look, and no evidence. `apex claims FILE` lists what was checked.",
        "None.",
    ];
    (
        List::new("The guides", 4, of_guides, entries),
        List::new(
            "Passages that apex could not check",
            6,
            of_passages,
            all.into_iter().map(|(_, entry)| entry).collect(),
        )
        .at_most(MOST_PASSAGES),
    )
}

/// A weight for how often it reaches an agent, and the same in words.
fn loading(guide: &ContextFile) -> (f64, &'static str) {
    match guide.trigger() {
        Some(Trigger::Always) => (4.0, "always loaded"),
        Some(Trigger::Directory) => (3.0, "loaded in its folder"),
        Some(Trigger::Glob) => (3.0, "loaded for matching files"),
        Some(Trigger::Description) => (2.0, "loaded on demand"),
        None => (1.5, "linked from a guide"),
        Some(Trigger::Manual | Trigger::Configuration) => (1.0, "loaded by hand"),
    }
}

fn describe(guide: &ContextFile, history: Option<&History>) -> String {
    let edited = history.and_then(|history| history.last_change(&guide.path));
    let edited = edited.map_or(String::new(), |commit| format!(", edited {}", time::date(commit.time)));
    let generated = guide.generator.map_or(String::new(), |tool| format!(", written by {tool}"));
    let lines = count(guide.text().lines().count(), "line");
    format!("{}: {lines}, {}{edited}{generated}", name(&guide.path), loading(guide).1)
}

fn passages(guide: &ContextFile, claims: &[&Claim], workspace: &Workspace) -> Vec<Passage> {
    let (unchecked, checked): (Vec<&Claim>, Vec<&Claim>) =
        claims.iter().partition(|claim| claim.verdict == Verdict::NotCheckable);
    let is_particular = guide.trigger() == Some(Trigger::Always)
        || checked
            .iter()
            .any(|claim| matches!(claim.kind, ClaimKind::Path | ClaimKind::Symbol) && !is_doc(&claim.subject));
    let weight = loading(guide).0 * if is_particular { 1.0 } else { GENERIC_DISCOUNT };
    let (document, history) = (&guide.document, workspace.history().ok());
    let versions = history.map_or(Vec::new(), |history| versions(&guide.path, history));
    let mut changes = Changes { files: &workspace.files, history, positions: BTreeMap::new() };
    let passage = |blocks: &[Block]| {
        let range = blocks.first()?.range.start..blocks.iter().map(|block| block.range.end).max()?;
        let source = document.text.get(range.clone())?.trim_end();
        let lines = document.line_at(range.start)..=document.line_at(range.start + source.len());
        let claims = unchecked.iter().filter(|claim| lines.contains(&claim.line));
        // A command that apex cannot check is most often of a program from elsewhere, which no reader can check either.
        let about_code = claims.clone().filter(|claim| claim.kind != ClaimKind::Command).count();
        let claims: BTreeSet<String> = claims.map(|claim| name(&claim.subject)).collect();
        let (mut kinds, substance) = content(blocks, source);
        if kinds.is_empty() && claims.is_empty() {
            return None;
        }

        let written = written_at(source, &versions);
        let named = named_code(guide, blocks, &workspace.files);
        let commits =
            changes.since(written, named.iter().map(String::as_str).chain(named.is_empty().then(|| guide.folder())));
        let change = (commits as f64).ln_1p() * if named.is_empty() { FOLDER_DISCOUNT } else { 1.0 };
        let rank = weight * (1.0 + change) * (1.0 + ((substance + about_code) as f64).ln_1p());

        if !claims.is_empty() {
            kinds.push(list(claims, NAMED_CLAIMS));
        }
        let heading = if blocks[0].is_heading() { format!(" {}", name(&blocks[0].words())) } else { String::new() };
        let mut entry = format!(
            "{}{heading}: {}",
            name(&format!("{}:{}-{}", guide.path, lines.start(), lines.end())),
            kinds.join("; ")
        );
        if commits > 0 && !named.is_empty() {
            let paths = list(named.iter().map(|file| name(file)), NAMED_PATHS);
            entry += &format!(". {} since in {paths}", count(commits, "commit"));
        }
        Some(Passage { rank, entry })
    };
    document.blocks.chunk_by(|_, next| !next.is_heading()).filter_map(passage).collect()
}

fn is_doc(written: &str) -> bool {
    apex_files::role_by_path(written) == Role::Doc
}

/// What a passage holds that only a reader can check, and roughly how many claims that makes.
fn content(blocks: &[Block], source: &str) -> (Vec<String>, usize) {
    let is_sample = |block: &&Block| match &block.kind {
        BlockKind::Code(language) => !regex!(r"^(|text|txt|(ba|z)?sh|shell|console|markdown|md)$").is_match(language),
        _ => false,
    };
    let prose = || blocks.iter().filter(|block| block.kind == BlockKind::Prose);
    let is_rule = |block: &&Block| {
        regex!(r"(?i)\b(always|never|must|do not|don't|only|instead of|prefer)\b").is_match(&block.words())
    };
    let names_code = |block: &&Block| block.spans.iter().any(|span| span.kind == SpanKind::Code);
    let kinds = [
        (blocks.iter().filter(is_sample).count(), "sample", 3),
        (regex!(r"(?m)^\s*[0-9]+\. ").find_iter(source).count(), "step", 1),
        (prose().filter(is_rule).count(), "rule", 1),
        (prose().filter(names_code).filter(|block| !is_rule(block)).count(), "statement", 1),
    ];
    let present = kinds.iter().filter(|(number, ..)| *number > 0).map(|(number, noun, _)| count(*number, noun));
    let present = Some(Vec::from_iter(present).join(", ")).filter(|present| !present.is_empty());
    (Vec::from_iter(present), kinds.iter().map(|(number, _, claims)| number * claims).sum())
}

/// The files and folders of code that a passage names.
fn named_code(guide: &ContextFile, blocks: &[Block], files: &Files) -> BTreeSet<String> {
    let resolve = |written: &str| {
        let written = written.trim_end_matches(['.', '/']);
        let exact = [path::parent(&guide.path), guide.folder(), ""].map(|base| path::join(base, written));
        let mut endings = files.ending_with(written);
        let only_ending = endings.next().filter(|_| endings.next().is_none()).map(str::to_owned);
        exact.into_iter().chain([only_ending]).flatten().find_map(|found| match files.resolve(&found) {
            Target::File(real) => (files.role(&real) != Some(Role::Doc)).then_some(real),
            Target::Folder(real) => (!real.is_empty()).then_some(real),
            Target::Unknown | Target::Missing => None,
        })
    };
    let spans = blocks.iter().flat_map(|block| &block.spans);
    let written = spans.flat_map(|span| regex!(r"[\w.-]+(?:/[\w.-]*)+|[\w-]+(?:\.\w+)+").find_iter(&span.text));
    written.filter_map(|found| resolve(found.as_str())).collect()
}

/// The latest versions of a guide, newest first, each with its commit's position in the history.
fn versions(file: &str, history: &History) -> Vec<(usize, HashSet<String>)> {
    let reader = history.reader();
    let texts =
        history.versions(file).take(MOST_VERSIONS).map_while(|(at, change)| Some((at, reader.text(change.new?)?)));
    texts.map(|(at, text)| (at, text.lines().map(|line| line.trim().to_owned()).collect())).collect()
}

/// The position of the commit since which the guide has had most of the passage's lines; 0 if it is not committed.
fn written_at(passage: &str, versions: &[(usize, HashSet<String>)]) -> usize {
    let lines: Vec<&str> = passage.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_LINE).collect();
    let has_most = |old: &HashSet<String>| 2 * lines.iter().filter(|line| old.contains(**line)).count() > lines.len();
    versions.iter().take_while(|(_, old)| has_most(old)).last().map_or(0, |(at, _)| *at)
}

/// Counts the commits to files and folders. Many passages ask about the same ones.
struct Changes<'a> {
    files: &'a Files,
    history: Option<&'a History>,
    positions: BTreeMap<String, BTreeSet<usize>>,
}

impl Changes<'_> {
    fn since<'p>(&mut self, position: usize, paths: impl Iterator<Item = &'p str>) -> usize {
        let Some(history) = self.history else { return 0 };
        let mut commits: BTreeSet<usize> = BTreeSet::new();
        for wanted in paths {
            let positions = self.positions.entry(wanted.to_owned()).or_insert_with(|| match wanted {
                "" => (0..history.all().len()).filter(|at| !history.all()[*at].is_merge).collect(),
                _ => {
                    let files = self.files.under(wanted).iter().map(|file| file.path.as_str()).chain([wanted]);
                    files.flat_map(|file| history.versions(file)).map(|(at, _)| at).collect()
                }
            });
            commits.extend(positions.range(..position));
        }
        commits.len()
    }
}
