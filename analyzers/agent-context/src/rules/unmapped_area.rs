use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use apex_files::Role;
use apex_guides::references::Guide;
use apex_guides::references::mentions::{Form, PathMention};
use apex_history::History;
use apex_model::rule::prelude::*;
use foldhash::HashMap;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "unmapped-area",
    subcategory: Subcategory::UndocumentedPatterns,
    summary: "A guide maps the code, and leaves out one of its busiest folders. A mark.",
    why: "An agent takes the map as complete, and puts new code in the wrong place or writes it a second time.",
    example: "The map in `AGENTS.md` leaves out `internal/server`, where 41 commits landed",
};

/// Fewer folders than this are a few pointers, not a map.
const FEWEST_MAPPED: usize = 4;
/// To the folder that is left out, which must also be as busy as a typical mapped one.
const FEWEST_COMMITS: usize = 8;
const MOST_SHOWN: usize = 5;

/// A map's first entry, and the folders that it shows.
type Map<'a> = (&'a PathMention<'a>, BTreeSet<&'a str>);

pub fn check(facts: &Facts) -> Vec<Problem> {
    let Some(history) = facts.history else { return Vec::new() };
    let commits = LazyCell::new(|| commits_by_folder(facts, history));
    let mut found = Vec::new();
    for guide in facts.eager_guides() {
        for (parent, (first, mapped)) in
            maps(guide).into_iter().filter(|(_, (_, mapped))| mapped.len() >= FEWEST_MAPPED)
        {
            let mut children: Vec<(&str, usize)> = commits
                .iter()
                .filter(|(folder, _)| !folder.is_empty() && path::parent(folder) == parent)
                .map(|(folder, commits)| (*folder, *commits))
                .collect();
            children.sort_by_key(|(_, commits)| std::cmp::Reverse(*commits));
            // Busy means busier than most of what the map does show.
            let shown: Vec<usize> =
                children.iter().filter(|(folder, _)| mapped.contains(folder)).map(|(_, commits)| *commits).collect();
            let Some(typical) = shown
                .get(shown.len() / 2)
                .filter(|_| shown.len() * 3 >= children.len() && shown.len() >= FEWEST_MAPPED - 1)
            else {
                continue;
            };
            let omitted = children
                .iter()
                .filter(|(folder, commits)| *commits >= FEWEST_COMMITS.max(*typical) && !is_mentioned(facts, folder));
            found.extend(show_at_most(
                MOST_SHOWN,
                omitted.map(|(folder, _)| problem(history, guide, first, folder, mapped.len())),
            ));
        }
    }
    found
}

/// How much of the work in the window touched the source files at or below each folder.
fn commits_by_folder<'a>(facts: &Facts, history: &'a History) -> BTreeMap<&'a str, usize> {
    let mut commits: HashMap<&str, usize> = HashMap::default();
    for commit in history.work() {
        let sources = commit.touched.iter().filter(|file| facts.files.role(file) == Some(Role::Source));
        for folder in path::folders(sources.map(String::as_str)) {
            *commits.entry(folder).or_default() += 1;
        }
    }
    commits.into_iter().collect()
}

/// For each folder, the subfolders that a diagram, list or table has an entry for, and the first such entry.
fn maps<'a>(guide: &'a Guide) -> BTreeMap<&'a str, Map<'a>> {
    let mut by_list: BTreeMap<(Option<usize>, &str), Map> = BTreeMap::new();
    for (mention, found) in &guide.paths {
        let opens_its_item =
            mention.place.block.spans.first().is_some_and(|span| span.range.contains(&mention.place.offset));
        let Some(found) = found
            .as_deref()
            .filter(|_| matches!(mention.form, Form::Entry { .. }) || mention.form == Form::Code && opens_its_item)
        else {
            continue;
        };
        let is_file = !path::extension(found).is_empty();
        let folder = if is_file && mention.path.contains('/') && mention.form != Form::Code {
            path::parent(found)
        } else {
            found
        };
        if folder != found || !is_file {
            by_list
                .entry((mention.place.block.parent, path::parent(folder)))
                .or_insert((mention, BTreeSet::new()))
                .1
                .insert(folder);
        }
    }
    let mut maps: Vec<_> = by_list.into_iter().map(|((_, parent), map)| (parent, map)).collect();
    maps.sort_by_key(|(_, (_, mapped))| mapped.len());
    maps.into_iter().collect()
}

fn is_mentioned(facts: &Facts, folder: &str) -> bool {
    let name = path::name(folder);
    let spellings = [
        folder.to_owned(),
        format!("`{name}`"),
        format!("`{name}/"),
        format!(" {name}/"),
        format!("/{name}`"),
        format!("*{name}*"),
        format!("─{name}/"),
    ];
    let is_distinctive = name.contains(['-', '_']);
    name.starts_with('.')
        || facts.context.instructions().any(|file| path::is_within(&file.path, folder))
        || facts.eager_guides().any(|guide| {
            guide.paths.iter().filter_map(|(_, found)| found.as_deref()).any(|found| path::is_within(found, folder))
                || spellings.iter().any(|spelling| guide.file.text().contains(spelling))
                || is_distinctive && guide.file.text().contains(name)
        })
}

fn problem(history: &History, guide: &Guide, first: &PathMention, folder: &str, mapped: usize) -> Problem {
    let (name, area) = (code(guide.name()), code(folder));
    // As git counts them, with the sweeps that the choice of folders leaves out.
    let commits = history
        .in_window()
        .filter(|commit| commit.changes.iter().any(|change| path::is_within(&change.path, folder)))
        .count();
    INFO.problem(
        "area",
        folder,
        format!("The map in {name} leaves out {area}, where {} landed", count(commits, "commit")),
    )
    .having_searched(&[Input::Guides])
    .gather(
        guide.original,
        format!("The map in {name} leaves out {{count}} busy folders"),
        "{subjects} change more often than most of the folders that it shows.",
        format!("Add {{subjects}} to the map in {name}"),
    )
    .cite(guide.file.quote(
        first.place.line(),
        "",
        format!("The map starts here, and shows {mapped} folders beside the missing ones"),
    ))
    .cite(
        Evidence::file(
            folder,
            format!("{} to it {}, and no guide names it", count(commits, "commit"), history.since()),
        )
        .about(folder),
    )
    .impact(4, guide.file.when_loaded())
    .effort(2, "One line for each folder.")
    .confidence(Confidence::Medium)
    // A longer map is bulk, which helps no agent.
    .quiet()
    .action(ActionType::AddDocs, format!("Add {area} to the map in {name}"), "Say in one line what belongs there.")
}
