use std::cmp::Reverse;
use std::collections::BTreeMap;

use apex_files::Role;
use apex_history::Commit;
use apex_model::rule::prelude::*;
use apex_model::time::DAY;
use foldhash::{HashMap, HashMapExt, HashSet};

use crate::derived;
use crate::facts::{Facts, cite_commits, is_refactoring};
use crate::links::{are_linked, refers_to};

pub const INFO: RuleInfo = RuleInfo {
    id: "hidden-coupling",
    subcategory: Subcategory::HiddenCoupling,
    summary: "Files change together far beyond chance, and no import, name or instruction links them. A mark, unless fixes have had to catch one of them up.",
    why: "An agent that edits one has no way to learn of the other.",
    example: "`api/schema.py` and `web/client.ts` change together, and nothing says so",
};

/// That changed both files.
const FEWEST_COMMITS: usize = 6;
/// The share of one file's changes that bring the other along. A long history must show it both ways.
const STRONG: f64 = 0.75;
const MUTUAL: f64 = 0.4;
/// Times as often as two unrelated files of the same activity would meet.
const LEAST_LIFT: f64 = 2.5;
/// In a long history, broad changes alone bring any two neighbours together a few times.
const FEWEST_WHEN_BUSY: usize = 9;
/// One burst of work, or one that has ended, is no standing rule.
const FEWEST_WEEKS: usize = 4;
const RECENT_DAYS: i64 = 120;
/// After this many changes to one without the other, the two have parted.
const CHANGES_APART: usize = 3;
/// A fix to one file alone, this soon after a change to the other alone, shows that it was forgotten.
const CATCH_UP_DAYS: i64 = 3;
const FEWEST_CATCH_UPS: usize = 2;
/// In a long history, a smaller file is passed over.
const STUB_BYTES: u64 = 400;
/// The files in one finding.
const LARGEST_CLUSTER: usize = 4;
const MOST_SHOWN: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for file in facts.work.iter().filter(|commit| !commit.is_release).flat_map(|commit| &commit.touched) {
        *counts.entry(file).or_default() += 1;
    }
    let changes = |file: &str| counts.get(file).copied().unwrap_or(0);
    let mut clusters: Vec<(Vec<&str>, Problem)> = Vec::new();
    for ((a, b), together) in pairs(facts) {
        let (fewer, more) = (changes(a).min(changes(b)) as f64, changes(a).max(changes(b)) as f64);
        let joint = together.len() as f64;
        let is_pattern = (together.len() >= FEWEST_WHEN_BUSY || !facts.history.is_busy())
            && joint * facts.work.len() as f64 >= LEAST_LIFT * fewer * more
            && facts.history.end.saturating_sub(together[0].time) <= RECENT_DAYS * DAY
            && facts.recur(&together, FEWEST_WEEKS)
            && !has_ended(facts, a, b, together[0]);
        // The files of one folder are usually one family, which one sentence covers.
        let is_new = clusters.iter().all(|(files, _)| {
            files.iter().all(|file| {
                path::parent(file) != path::parent(a) && path::parent(file) != path::parent(b)
                    || path::parent(file).is_empty() && ![a, b].contains(file)
            })
        });
        if !is_pattern || !is_new {
            continue;
        }
        let mut files = with_followers(facts, [a, b], &together, changes);
        // Two implementations each change for reasons of their own too, but always both when their interface does.
        let is_interface = |file: &&str| {
            ![a, b].contains(file)
                && path::parent(file) == path::common_folder([a, b])
                && refers_to(facts, a, file)
                && refers_to(facts, b, file)
        };
        let is_coupled = joint >= STRONG * fewer
            && joint >= if facts.history.is_busy() { STRONG } else { MUTUAL } * more
            || files.iter().any(is_interface);
        if is_coupled && !are_linked(facts, a, b) && !is_task_output(facts, a) && !is_task_output(facts, b) {
            // Any other file that an import ties to the pair is not hidden.
            files.retain(|file| {
                [a, b].contains(file) || is_interface(file) || ![a, b].iter().any(|own| are_linked(facts, file, own))
            });
            clusters.push((files.clone(), problem(facts, &files, (a, b), &together, changes)));
        }
    }
    show_at_most(MOST_SHOWN, clusters.into_iter().map(|(_, problem)| problem))
}

/// The work on either file, newest first.
fn work_on<'a>(facts: &Facts<'a>, a: &str, b: &str) -> impl Iterator<Item = &'a Commit> {
    facts.work.iter().copied().filter(|commit| commit.touches(a) || commit.touches(b))
}

/// Whether their last change together reshaped them, or they have long gone their own ways since.
fn has_ended(facts: &Facts, a: &str, b: &str, last_together: &Commit) -> bool {
    let since: Vec<&Commit> = work_on(facts, a, b).take_while(|commit| commit.id != last_together.id).collect();
    let have_parted = since.len() >= CHANGES_APART || since.iter().any(|commit| is_refactoring(commit));
    is_refactoring(last_together) || have_parted && facts.is_long_past(last_together)
}

/// The fixes of nothing but one file, which closely follow a change that left it out.
fn catch_ups<'a>(facts: &Facts<'a>, a: &str, b: &str) -> Vec<&'a Commit> {
    let is_catch_up = |fix: &Commit, before: &Commit| {
        let mut fixed = fix.touched.iter().filter(|file| is_candidate(facts, file));
        let only = fixed.next().filter(|_| fixed.next().is_none());
        fix.is_fix()
            && only.is_some_and(|file| !before.touches(file))
            && fix.time.saturating_sub(before.time) <= CATCH_UP_DAYS * DAY
    };
    Vec::from_iter(work_on(facts, a, b))
        .windows(2)
        .filter(|pair| is_catch_up(pair[0], pair[1]))
        .map(|pair| pair[0])
        .collect()
}

/// Source files, and the settings, schemas and templates that people write.
fn is_candidate(facts: &Facts, file: &str) -> bool {
    let is_routine = regex!(
        r"(?i)(^|/)(package\.json|cargo\.toml|pyproject\.toml|go\.mod|composer\.json|gemfile|[^/]*\.gradle(\.kts)?|pom\.xml|change[^/]*)$|^\.|\.api$"
    );
    // What is left behind when code moves keeps its history, and nothing else.
    let is_stub = || facts.files.get(file).is_some_and(|file| file.size < STUB_BYTES) && facts.history.is_busy();
    let is_written = facts.is_source(file) && !is_stub()
        || facts.files.role(file) == Some(Role::Other) && facts.is_citable(file) && !is_routine.is_match(file);
    is_written && derived::home(facts.files, file).is_none() && !derived::is_kept_by_framework(file)
}

/// Whether a task writes the file.
fn is_task_output(facts: &Facts, file: &str) -> bool {
    let output = regex!(r#"(?:>|\s-o|--out[a-z-]*)[ =]*["']?([\w./-]+)"#);
    facts.commands.own().any(|manifest| {
        let scripts = manifest.tasks.iter().flat_map(|task| &task.scripts);
        let mut written = scripts.flat_map(|script| output.captures_iter(script));
        written.any(|found| path::join(&manifest.folder, &found[1]).is_some_and(|target| target == file))
    })
}

/// The pairs that often change together, most often first.
fn pairs<'a>(facts: &Facts<'a>) -> Vec<((&'a str, &'a str), Vec<&'a Commit>)> {
    let often = facts.history.worked_files().filter(|file| facts.history.work_on(file).len() >= FEWEST_COMMITS);
    let candidates: HashSet<&str> = often.filter(|file| is_candidate(facts, file)).collect();
    let mut pairs: HashMap<(&str, &str), Vec<&Commit>> = HashMap::new();
    for &commit in facts.work.iter().filter(|commit| !commit.is_release) {
        let files: Vec<&str> =
            commit.touched.iter().map(String::as_str).filter(|file| candidates.contains(file)).collect();
        for (index, a) in files.iter().enumerate() {
            files[index + 1..].iter().for_each(|b| pairs.entry((a, b)).or_default().push(commit));
        }
    }
    let mut pairs: Vec<_> = pairs
        .into_iter()
        .filter(|((a, b), commits)| commits.len() >= FEWEST_COMMITS && (facts.is_source(a) || facts.is_source(b)))
        .collect();
    pairs.sort_by_key(|(files, commits)| (Reverse(commits.len()), *files));
    pairs
}

/// The pair, and the files that mostly change with it, such as the interface that both implement.
fn with_followers<'a>(
    facts: &Facts,
    pair: [&'a str; 2],
    together: &[&'a Commit],
    changes: impl Fn(&str) -> usize,
) -> Vec<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for file in together.iter().flat_map(|commit| &commit.touched).filter(|file| !pair.contains(&file.as_str())) {
        *counts.entry(file).or_default() += 1;
    }
    let mut followers: Vec<&str> = counts
        .keys()
        .copied()
        .filter(|file| {
            counts[file] as f64 >= STRONG * together.len().max(changes(file)) as f64 && is_candidate(facts, file)
        })
        .collect();
    followers.sort_by_key(|file| Reverse(counts[file]));
    let mut files: Vec<&str> = pair.into_iter().chain(followers).take(LARGEST_CLUSTER).collect();
    files.sort_unstable();
    files
}

fn problem(
    facts: &Facts,
    files: &[&str],
    (a, b): (&str, &str),
    together: &[&Commit],
    changes: impl Fn(&str) -> usize,
) -> Problem {
    let folder = path::common_folder(files.iter().copied());
    let names = code_list(files.iter().map(|file| path::below(file, folder).unwrap_or(file)), LARGEST_CLUSTER);
    let place = if folder.is_empty() { String::new() } else { format!(" in {}", code(folder)) };
    let (since, guide) = (facts.history.since(), code(facts.context.main_guide_path()));
    let cite = |file: &&str| {
        let (joint, all) = (together.iter().filter(|commit| commit.touches(file)).count(), changes(file));
        let detail = format!(
            "{joint} of its {all} changes {since} were made with {}; it is in {} of all commits",
            if *file == a {
                code(b)
            } else if *file == b {
                code(a)
            } else {
                "both of those".to_owned()
            },
            percent(all, facts.work.len())
        );
        Evidence::file(file, detail).about(file)
    };
    let (leader, _) =
        files.iter().map(|file| (*file, changes(file))).min_by_key(|(_, changes)| *changes).unwrap_or((a, 0));
    let others = code_list(files.iter().filter(|file| **file != leader), LARGEST_CLUSTER);
    let catch_ups = catch_ups(facts, a, b);
    INFO.problem("coupling", &format!("{a} + {b}"), format!("{names}{place} change together, and no guide says so"))
        .having_searched(&[Input::Guides])
        .describe(format!(
            "{} and {} changed in the same commit {} times {since}, and neither imports or names the other.",
            code(a),
            code(b),
            together.len()
        ))
        .cite_all([a, b].iter().chain(files.iter().filter(|file| ![a, b].contains(file))).map(cite))
        .cite_all(cite_commits(&catch_ups, "Fixed one of them, after a change to the other alone,"))
        .cite_all(cite_commits(together, "Changed together"))
        .impact(5, format!("{} changed both.", count(together.len(), "commit")))
        .effort(2, "One sentence.")
        .confidence(Confidence::Medium)
        .quiet_unless(catch_ups.len() >= FEWEST_CATCH_UPS)
        .action(
            ActionType::AddRule,
            format!("Say in {guide} that these files change together"),
            "One sentence is enough. Better still is a test that fails when they disagree.",
        )
        .example_fix(format!("When you change {}, check {others} too: they usually change together.", code(leader)))
}
