use std::collections::{BTreeMap, BTreeSet};

use apex_commands::{Manifest, Task};
use apex_files::Role;
use apex_guides::markdown::SpanKind;
use apex_history::Commit;
use apex_model::rule::prelude::*;
use apex_model::text;
use apex_model::time::DAY;

use crate::derived;
use crate::facts::{CITED_COMMITS, Facts};

pub const INFO: RuleInfo = RuleInfo {
    id: "forgotten-companion",
    subcategory: Subcategory::TribalKnowledge,
    summary: "Changes to one place are again and again followed by a commit that only catches up generated code, snapshots, recordings or translations. A mark, unless a task does the job.",
    why: "An agent that is not told leaves them behind too.",
    example: "11 commits only caught up the recordings in `agent/testdata`, after changes to `agent/prompts`",
};

/// That follow a change to the same place.
const FEWEST_CATCH_UPS: usize = 3;
/// The cause is looked for among this many commits before the catch-up.
const LOOK_BACK: usize = 4;
const LOOK_BACK_DAYS: i64 = 14;
/// Times as often as the folder is in any commit.
const LEAST_LIFT: f64 = 2.0;
/// The places that one finding names.
const MOST_CAUSES: usize = 3;

/// A commit that only catches a companion up, and the commit that made it necessary.
struct CatchUp<'a> {
    commit: &'a Commit,
    cause: &'a Commit,
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    // Recordings come by the dozen, so a catch-up may be as large as a sweep.
    let commits: Vec<&Commit> = facts
        .history
        .in_window()
        .filter(|commit| !commit.is_bot && !commit.changes.is_empty() && !commit.is_release)
        .collect();
    let mut by_companion: BTreeMap<&str, Vec<CatchUp>> = BTreeMap::new();
    for (index, &commit) in commits.iter().enumerate() {
        let Some(companion) = caught_up(facts, commit) else { continue };
        let earlier = || {
            commits[index + 1..].iter().take(LOOK_BACK).filter(|other| {
                other.is_work()
                    && caught_up(facts, other).is_none()
                    && commit.time.saturating_sub(other.time) <= LOOK_BACK_DAYS * DAY
            })
        };
        let cause = earlier().find(|other| other.author == commit.author).or_else(|| earlier().next());
        by_companion.entry(companion).or_default().extend(cause.map(|cause| CatchUp { commit, cause }));
    }
    by_companion.iter().filter_map(|(companion, catch_ups)| problem(facts, companion, catch_ups)).collect()
}

/// The one generated file, or folder of them, to which all of a commit's changes belong.
fn caught_up<'a>(facts: &Facts, commit: &'a Commit) -> Option<&'a str> {
    let companions = commit
        .changes
        .iter()
        .map(|change| derived::home(facts.files, &change.path))
        .collect::<Option<BTreeSet<&str>>>()?;
    // Translators work at their own pace, whatever was changed last.
    if regex!(r"(?i)crowdin|weblate|transifex|lokalise").is_match(&commit.subject) {
        return None;
    }
    let says_so =
        regex!(r"(?i)\b(re-?)?(gen(erate[sd]?)?|record(ed)?)\b|\b(update[sd]?|refresh|sync|accept|bless|rebuild)\b")
            .is_match(&commit.subject);
    let shared = path::common_folder(companions.iter().copied());
    let only_edits = commit.changes.iter().filter(|change| change.old.is_some()).count() * 2 >= commit.changes.len();
    (says_so || commit.is_fix() && only_edits).then(|| {
        if companions.len() == 1 {
            companions.first().copied()
        } else {
            Some(shared)
                .filter(|folder| companions.iter().all(|file| path::parent(file) == *folder && !folder.is_empty()))
        }
    })?
}

/// The few folders, or files at the root, that account for most of the catch-ups.
fn causes<'a>(facts: &Facts, companion: &str, catch_ups: &[CatchUp<'a>]) -> Vec<&'a str> {
    let areas = |commit: &'a Commit| -> BTreeSet<&'a str> {
        let own = commit.touched.iter().filter(|file| {
            !path::is_within(file, companion)
                && !file.starts_with('.')
                && !matches!(facts.files.role(file), Some(Role::Test | Role::Fixture | Role::Generated))
        });
        own.map(|file| Some(path::parent(file)).filter(|folder| !folder.is_empty()).unwrap_or(file)).collect()
    };
    let base_rate = |area: &str| {
        facts
            .work
            .iter()
            .filter(|commit| commit.touched.iter().any(|file| file == area || path::parent(file) == area))
            .count() as f64
            / facts.work.len() as f64
    };
    let mut unexplained: Vec<BTreeSet<&str>> = catch_ups.iter().map(|catch_up| areas(catch_up.cause)).collect();
    let mut chosen = Vec::new();
    while chosen.len() < MOST_CAUSES {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        unexplained.iter().flatten().for_each(|area| *counts.entry(area).or_default() += 1);
        let telling = counts.into_iter().filter(|(area, hits)| {
            *hits >= 2 && *hits as f64 / unexplained.len() as f64 >= (LEAST_LIFT * base_rate(area)).min(0.9)
        });
        let Some((area, _)) = telling.max_by_key(|(_, hits)| *hits).filter(|(_, hits)| hits * 5 >= catch_ups.len())
        else {
            break;
        };
        unexplained.retain(|areas| !areas.contains(area));
        chosen.push(area);
    }
    chosen
}

/// What the companion is, what is done to it, and the words by which a task or a guide would name that.
fn kind(companion: &str, catch_ups: &[CatchUp]) -> (&'static str, &'static str, &'static apex_model::Regex) {
    let words = catch_ups.iter().fold(companion.to_owned(), |words, catch_up| words + " " + &catch_up.commit.subject);
    let kinds = [
        ("recordings", "made again", regex!(r"(?i)\bre-?record|cassette|\bvcr\b|[:-]record\b|\brecordings\b")),
        ("snapshots", "updated", regex!(r"(?i)snap(shot)?s?\b|golden|\binsta\b")),
        ("translations", "updated", regex!(r"(?i)locale|i18n|translation")),
    ];
    kinds.into_iter().find(|(.., pattern)| pattern.is_match(&words)).unwrap_or((
        "generated files",
        "made again",
        regex!(r"(?i)generate|codegen|\bgen\b"),
    ))
}

/// Whether a guide gives the task, or another that runs it.
fn is_given(facts: &Facts, manifest: &Manifest, task: &Task) -> bool {
    let runs_it = |other: &&Task| {
        other.name == task.name
            || other.needs.contains(&task.name)
            || other.scripts.iter().any(|script| text::has_word(script, &task.name))
    };
    let spans = || facts.context.reachable().flat_map(|guide| guide.document.spans());
    let mut giving = manifest.tasks.iter().filter(runs_it);
    giving.any(|given| {
        spans().any(|(_, span)| {
            span.kind != SpanKind::Text && span.text.split_whitespace().skip(1).any(|word| word == given.name)
        })
    })
}

fn problem(facts: &Facts, companion: &str, catch_ups: &[CatchUp]) -> Option<Problem> {
    let causes = causes(facts, companion, catch_ups);
    let is_explained = |catch_up: &&CatchUp| {
        catch_up.cause.touched.iter().any(|file| causes.iter().any(|area| file == area || path::parent(file) == *area))
    };
    let explained: Vec<&CatchUp> = catch_ups.iter().filter(is_explained).collect();
    if explained.len() < FEWEST_CATCH_UPS
        || explained.len() * 2 < catch_ups.len()
        || !facts.files.is_scanned(companion)
        || !facts.files.exists(companion)
    {
        return None;
    }
    let (noun, verb, keywords) = kind(companion, catch_ups);
    let tasks = || facts.commands.own().flat_map(|manifest| manifest.tasks.iter().map(move |task| (manifest, task)));
    // A task that only compares, such as `test:snapshots`, would leave the companion as it is.
    let writes = |task: &Task| {
        let verb = regex!(r"(?i)record|\b(re|code)?gen|update|extract|accept|bless| -u\b");
        !regex!(r"check|verify|lint|diff").is_match(&task.name)
            && verb.is_match(&format!("{} {}", task.name, task.scripts.join(" ")))
    };
    let tasks = || tasks().filter(|(_, task)| writes(task));
    let by_path = tasks().find(|(_, task)| task.scripts.concat().contains(companion));
    let is_generic = noun == "generated files";
    // A repository has many generators, so only one that names the companion can be its own.
    let by_name = || {
        tasks().find(|(manifest, task)| {
            !is_generic && keywords.is_match(&task.name) && path::is_within(companion, &manifest.folder)
        })
    };
    let command = by_path.or_else(by_name);
    let is_stated = facts.context.names(companion)
        || !is_generic && facts.is_stated(keywords)
        || is_generic && facts.context.names(path::name(companion))
        || command.is_some_and(|(manifest, task)| is_given(facts, manifest, task));
    if is_stated {
        return None;
    }
    let (place, sources) = (code(companion), Vec::from_iter(causes.iter().map(|area| code(area))).join(" or "));
    let step = command.map_or(format!("have the {noun} in {place} {verb}"), |(manifest, task)| {
        format!("run {} and commit {place}", code(&facts.commands.command_for(facts.files, manifest, &task.name)))
    });
    let cite = |late: &&CatchUp| late.commit.cite(format!("Caught up with {}", late.cause.short_id()));
    let cited = Evidence::first_few(explained.iter().map(cite), CITED_COMMITS, "earlier commit");
    let figures = format!(
        "{} {} changed only {place}, and {} followed a change to {sources}",
        count(catch_ups.len(), "commit"),
        facts.history.since(),
        if explained.len() == catch_ups.len() { "each".to_owned() } else { format!("{} of them", explained.len()) }
    );
    let problem = INFO
        .problem(
            "companion",
            companion,
            format!(
                "{} only caught up the {noun} in {place}, after changes to {sources}",
                count(explained.len(), "commit")
            ),
        )
        .having_searched(&[Input::Guides])
        .describe(format!("{figures}. No guide says when the {noun} must be {verb}."))
        .cite(Evidence::file(companion, figures).about(companion))
        .cite_all(cited)
        .impact(6, format!("It was left to a later commit {} times.", explained.len()))
        .effort(1, "One sentence.")
        .confidence(Confidence::Medium)
        .quiet_unless(command.is_some())
        .action(
            ActionType::AddRule,
            format!("Tell agents in {} when the {noun} must be {verb}", code(facts.context.main_guide_path())),
            "Name the cause and the command, so that both go into one change.",
        )
        .example_fix(format!("After changing {sources}, {step}."));
    Some(problem)
}
