//! What a change broke, and what to run before handing it in. It needs no earlier scan, and stores nothing.

mod span;
pub mod to_run;

use anyhow::{Context, Result};
use apex_files::Location;
use apex_model::words::code;
use apex_model::{Accepted, Finding, Findings, Reason, SCHEMA_VERSION};
use apex_workspace::change::ChangeSet;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::scan;
use crate::settings::Settings;
pub use span::Span;
use to_run::{Plan, ToRun};

pub struct Checked {
    /// As those of a scan, for gates and renderers.
    pub findings: Findings,
    base: Option<String>,
    pub changed_files: usize,
    pub run: Vec<ToRun>,
    pub not_checked: Vec<String>,
}

/// What `apex check --format json` prints.
#[derive(Serialize, JsonSchema)]
pub struct CheckResult<'a> {
    schema_version: u32,
    /// The commit on which the change builds. Null before the first.
    base: Option<&'a str>,
    changed_files: usize,
    /// What the change broke, in the form of a scan's findings.
    findings: &'a [Finding],
    accepted: &'a [Accepted],
    /// The checks of CI that the changed files meet, the quickest kinds first. apex runs none of them.
    run: &'a [ToRun],
    /// What could not be read, and the checks that work only in CI.
    not_checked: &'a [String],
}

pub fn run(location: Location, settings: &Settings, span: &Span, now: Timestamp) -> Result<Checked> {
    let is_merging = span.is_uncommitted() && location.git.as_ref().is_ok_and(|git| git.is_merging());
    let location = span.apply(location)?;
    let base = location.git.as_ref().ok().and_then(|git| git.head()).map(|id| id.to_string());
    let open = || ChangeSet::open(location.clone(), &scan::options(&location, settings), settings.revision());
    let change =
        if is_merging { None } else { open().with_context(|| format!("cannot read {}", location.root.display()))? };
    let findings = scan::of_change(&location, change.as_ref(), settings, now);
    let mut checked = Checked { findings, base, changed_files: 0, run: Vec::new(), not_checked: Vec::new() };
    if is_merging {
        let note =
            "the change: a merge is under way, which brings in others' work; `--base` checks it once it is committed";
        checked.not_checked.push(note.to_owned());
    }
    if let Some(change) = change {
        let files: Vec<&str> = change.files.keys().map(String::as_str).collect();
        let Plan { run, only_in_ci } = to_run::plan(&change.after, &files);
        checked.not_checked = [unread(&change, &checked.findings), only_in_ci].concat();
        (checked.changed_files, checked.run) = (files.len(), run);
        change.after.files.cache().save();
        // Nothing waits for it to be freed.
        std::thread::spawn(move || drop(change));
    }
    Ok(checked)
}

fn unread(change: &ChangeSet, findings: &Findings) -> Vec<String> {
    let gaps = findings.metadata.data_sources_unavailable.iter().filter(|gap| gap.reason != Reason::NotRun);
    let of_history = change.after.history().into_iter().flat_map(|history| &history.gaps);
    let files = findings.metadata.view.unread.iter().filter(|unread| {
        unread.reason != Reason::Excluded && (unread.input.is_some() || change.files.contains_key(&unread.path))
    });
    (gaps.map(|gap| format!("{}: {}", gap.label(), gap.detail)))
        .chain(of_history.map(|gap| format!("part of the history: {}", gap.detail)))
        .chain(files.map(|unread| {
            format!("{}: {}", code(&unread.path), apex_model::words::slug(unread.reason).replace('_', " "))
        }))
        .collect()
}

impl Checked {
    pub fn result(&self) -> CheckResult<'_> {
        CheckResult {
            schema_version: SCHEMA_VERSION,
            base: self.base.as_deref(),
            changed_files: self.changed_files,
            findings: &self.findings.findings,
            accepted: &self.findings.accepted,
            run: &self.run,
            not_checked: &self.not_checked,
        }
    }
}
