//! Finds the commits that changed a guide, hook, skill or task, and what each change was about.

use std::collections::{BTreeMap, BTreeSet};

use apex_commands::{Manifest, Purpose};
use apex_guides::{Category, ContextFile, Trigger};
use apex_model::sessions::{Intervention, Measure};
use apex_model::text::has_word;
use apex_model::time::{self, DAY};
use apex_model::{SessionRecord, quote, redact, regex};

use crate::checks::{self, Check};
use crate::facts::Facts;
use crate::{lint, setup};

/// A commit further than this from a report's sessions is compared on none of them.
const NEAR: i64 = 28 * DAY;
/// A commit that writes a whole guide is about everything, and each comparison weakens all the others.
const MOST_MEASURES: usize = 12;

/// A file's text before and after a commit.
struct Edit<'a> {
    file: &'a str,
    before: String,
    after: String,
}

impl Edit<'_> {
    fn added(&self) -> Vec<&str> {
        only_in(&self.after, &self.before)
    }
}

fn only_in<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let known: BTreeSet<&str> = other.lines().map(str::trim).collect();
    text.lines().map(str::trim).filter(|line| !known.contains(line)).collect()
}

pub fn around(facts: &Facts, sessions: &[SessionRecord]) -> Vec<Intervention> {
    let used = || sessions.iter().filter_map(|session| session.usage.as_ref());
    let starts = || used().map(|usage| usage.started.as_second());
    let (Ok(history), Some(first), Some(last)) = (facts.workspace.history(), starts().min(), starts().max()) else {
        return Vec::new();
    };
    let errors: BTreeSet<&str> = used().flat_map(|usage| &usage.met).map(String::as_str).collect();
    let reader = history.reader();
    let mut by_commit: BTreeMap<usize, BTreeMap<Measure, &str>> = BTreeMap::new();
    for file in watched(facts) {
        for (position, change) in history.versions(file) {
            let commit = &history.all()[position];
            if commit.is_merge || commit.first_parent.is_none() || !(first - NEAR..last + NEAR).contains(&commit.time) {
                continue;
            }
            let text = |id: Option<_>| id.and_then(|id| reader.text(id)).unwrap_or_default();
            let edit = Edit { file, before: text(change.old), after: text(change.new) };
            for measure in measures(facts, &edit).into_iter().chain(errors_named(&edit, &errors)) {
                by_commit.entry(position).or_default().entry(measure).or_insert(file);
            }
        }
    }
    let mut found = Vec::new();
    for (position, measures) in by_commit {
        let commit = &history.all()[position];
        found.extend(measures.into_iter().take(MOST_MEASURES).map(|(about, file)| Intervention {
            time: time::instant(commit.time),
            commit: commit.id.to_string(),
            title: quote::quote(&commit.subject),
            about,
            path: file.to_owned(),
        }));
    }
    found
}

/// Not another agent's guide, nor a doc that a guide only links to: too few sessions read those.
fn watched<'a>(facts: &'a Facts) -> BTreeSet<&'a str> {
    let is_read = |file: &ContextFile| {
        facts.reaches_agents(file) && (file.category != Category::LinkedDoc || file.trigger() == Some(Trigger::Always))
    };
    let guides = facts.guides.iter().filter(|guide| facts.context.get(&guide.file).is_some_and(is_read));
    guides.chain(&facts.settings).chain(&facts.task_files).map(|versions| versions.file.as_str()).collect()
}

fn measures(facts: &Facts, edit: &Edit) -> Vec<Measure> {
    let is_among = |files: &[crate::versions::Versions]| files.iter().any(|versions| versions.file == edit.file);
    let mut found = Vec::new();
    if is_among(&facts.guides) {
        for line in edit.added() {
            let spans = line.split('`').skip(1).step_by(2);
            for check in spans.clone().chain([line]).flat_map(|text| checks_in(facts, text)) {
                found.extend(outcomes(&check));
                found.push(Measure::Ran { command: redact::name(&check.command) });
            }
            let files = spans.filter(|span| facts.files.get(span).is_some());
            found.extend(files.map(|file| Measure::Read { path: file.to_owned() }));
        }
    } else if is_among(&facts.settings) {
        // A log does not show what a hook runs, only whether the failures go on.
        let commands = edit.added().into_iter().map(|line| {
            regex!(r#""?command"?\s*[:=]\s*"(.*)""#).captures(line).map_or(line, |found| found.extract::<1>().1[0])
        });
        found.extend(commands.flat_map(|text| checks_in(facts, text)).flat_map(|check| outcomes(&check)));
    } else {
        for manifest in facts.commands.own().filter(|manifest| manifest.folder.is_empty()) {
            found.extend(changed_tasks(manifest, edit).into_iter().flat_map(|task| {
                let command = facts.commands.command_for(facts.files, manifest, task);
                outcomes(&Check { command, purpose: checks::purpose_of_task(task) })
            }));
        }
    }
    found
}

fn checks_in(facts: &Facts, text: &str) -> Vec<Check> {
    let is_command = regex!(r#"^(?:\$ )?[a-z./][^`]*$"#).is_match(text) && text.contains(' ');
    let calls =
        if is_command { apex_commands::calls_in(facts.files, text.trim_start_matches("$ ")) } else { Vec::new() };
    calls.iter().filter_map(|call| Check::of(facts, call, call.folder.as_deref().unwrap_or(""))).collect()
}

/// The failures that asking for a check, or changing it, should make rarer. A formatter mends, and does not fail.
fn outcomes(check: &Check) -> Vec<Measure> {
    let Some(purpose) = check.purpose else { return Vec::new() };
    let failed = Measure::Failed { command: redact::name(&check.command), is_static: purpose != Purpose::Test };
    let reported = checks::kind_name(purpose).map(|check| Measure::Reported { check: check.to_owned() });
    reported.into_iter().chain((purpose != Purpose::Format).then_some(failed)).collect()
}

/// The tasks that were there before the edit, and do something else after it.
fn changed_tasks<'a>(manifest: &'a Manifest, edit: &Edit) -> Vec<&'a str> {
    let declared = manifest.tasks.iter().filter(|task| task.file == edit.file).map(|task| task.name.as_str());
    if edit.file != manifest.file {
        return declared.filter(|_| !edit.before.is_empty()).collect();
    }
    let read = |text: &str| apex_commands::read_manifest(manifest.runner, edit.file, text).ok();
    let Some((before, after)) = read(&edit.before).zip(read(&edit.after)) else { return Vec::new() };
    let has_changed = |name: &&str| {
        let versions = before.task(name).zip(after.task(name));
        versions.is_some_and(|(old, new)| old.scripts != new.scripts || old.needs != new.needs)
    };
    declared.filter(has_changed).collect()
}

/// The errors that the edit's new lines speak of, and the missing paths that it stops naming.
fn errors_named(edit: &Edit, errors: &BTreeSet<&str>) -> Vec<Measure> {
    let added = edit.added().join("\n");
    let is_named = |key: &&&str| match term(key) {
        Some(term) if key.starts_with("path:") => has_word(&edit.before, term) != has_word(&edit.after, term),
        Some(term) if key.starts_with("skill:") => {
            edit.before.is_empty() && edit.file.split(['/', '.']).any(|part| part == term)
        }
        Some(term) => has_word(&added, term),
        None => false,
    };
    errors.iter().filter(is_named).map(|key| Measure::Met { key: (*key).to_owned() }).collect()
}

/// Whether a session's record notes the key, so that a change can be judged by it.
pub fn is_error(key: &str) -> bool {
    key.starts_with("reported:") || term(key).is_some()
}

/// The word by which a change that deals with an error would name it.
fn term(key: &str) -> Option<&str> {
    match key.split_once(':')? {
        ("path" | "skill" | "forbidden", name) => Some(name),
        ("lint", rule) => Some(lint::short_name(rule)),
        ("shell", _) => Some("zsh"),
        ("sandbox", _) => Some("sandbox"),
        ("detour", name) => name.split_once(" with ").map(|(_, change)| change),
        (kind, _) => setup::is_kind(kind).then(|| setup::term(key)),
    }
}
