use std::collections::BTreeMap;

use apex_files::{File, Role};
use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "look-alike-files",
    subcategory: Subcategory::LookAlikes,
    summary: "Source files with nearly the same name and content are worked on, and no guide tells them apart. A mark by default.",
    why: "A search finds both, and an agent edits the wrong one or only one.",
    example: "`api/auth.py` and `api/auth_old.py` are 94% the same",
};

/// How alike the contents are, from 0 to 1.
const NEAR_COPY: f64 = 0.8;
/// Small files are alike by nature.
const SMALLEST_BYTES: u64 = 1000;
/// A name that more files share is a convention, such as `index.ts`.
const MOST_NAMESAKES: usize = 4;
/// To the file that is worked on, and in a long history to its copy too.
const FEWEST_COMMITS: usize = 3;
const MOST_SHOWN: usize = 2;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut by_name: BTreeMap<String, Vec<&File>> = BTreeMap::new();
    for file in facts
        .files
        .with_role(Role::Source)
        .filter(|file| file.size >= SMALLEST_BYTES && !file.path.contains("migrations/"))
    {
        by_name.entry(leftover_mark().replace(path::name(&file.path), ".").into_owned()).or_default().push(file);
    }
    let commits = |file: &File| facts.history.map_or(0, |history| history.activity(&file.path).commits);
    let mut pairs = Vec::new();
    for namesakes in by_name.values_mut().filter(|files| (2..=MOST_NAMESAKES).contains(&files.len())) {
        namesakes.sort_by_key(|file| (std::cmp::Reverse(commits(file)), file.path.len()));
        let live = namesakes[0];
        let matters = |copy: &&&File| {
            commits(live) >= FEWEST_COMMITS && (commits(copy) >= FEWEST_COMMITS || !facts.is_busy())
                || leftover_mark().is_match(path::name(&copy.path))
        };
        pairs.extend(
            namesakes[1..].iter().filter(matters).find_map(|copy| {
                Some((commits(live), &live.path, &copy.path, likeness(facts, &live.path, &copy.path)?))
            }),
        );
    }
    pairs.sort_by_key(|(commits, ..)| std::cmp::Reverse(*commits));
    show_at_most(MOST_SHOWN, pairs.into_iter().map(|(_, live, copy, likeness)| problem(facts, live, copy, likeness)))
}

fn leftover_mark() -> &'static apex_model::Regex {
    regex!(r"(?i)[ _.-](old|new|copy|backup|bak|orig|legacy|final|fixed|v?2)\.")
}

fn likeness(facts: &Facts, a: &str, b: &str) -> Option<f64> {
    let compare = |first: &str| Some(text::similarity(first, &facts.files.text(b)?));
    let likeness = facts.files.ask(a, ("likeness", facts.files.get(b)?.content_id()?), compare)??;
    // The first folders in which the paths differ are what a guide would tell apart.
    let shared = path::common_folder([a, b]);
    let [own_a, own_b] =
        [a, b].map(|file| path::below(file, shared).and_then(|rest| rest.split('/').next()).unwrap_or(file));
    let says_so = |file: &str| facts.files.has_match(file, regex!(r"(?i)in sync|copy of|copied from|mirror|duplicate"));
    Some(likeness).filter(|likeness| {
        *likeness >= NEAR_COPY
            && !says_so(a)
            && !says_so(b)
            && !facts.context.relates(own_a, own_b)
            && !facts.context.names(a)
            && !facts.context.names(b)
    })
}

fn problem(facts: &Facts, live: &str, copy: &str, likeness: f64) -> Problem {
    let same = format!("{:.0}%", (likeness * 100.0).floor());
    let mut pair = [live, copy];
    pair.sort_unstable();
    INFO.problem("look-alike", &pair.join(" + "), format!("{} has a near-copy in {}", code(live), code(copy)))
        .having_searched(&[Input::Guides])
        .gather(
            "source",
            "{count} source files have near-copies that no guide explains",
            "The copies are {subjects}.",
            "Share the code of each pair, or say how the two relate",
        )
        .listed_as(copy)
        .cite(Evidence::file(live, format!("{same} of its lines are also in {}", code(copy))).about(live))
        .cite(Evidence::file(copy, "The near-copy").about(copy))
        .cite_all([live, copy].into_iter().filter_map(|file| facts.activity(file)))
        .impact(4, "A change can land in one and be missed in the other.")
        .effort(3, "Deleting one, sharing the code, or one sentence.")
        .confidence(Confidence::Medium)
        .quiet()
        .action(
            ActionType::Refactor,
            "Delete one, share the code, or say how the two relate",
            "If both must stay, say at the top of each that the other exists.",
        )
        .example_fix(format!("{} and {} are near-copies: change them together.", code(live), code(copy)))
}
