//! The commands in a guide that provably cannot run.

use apex_commands::{Invocation, Manifest, Wanted, invocations};
use apex_model::words::code;
use apex_model::{DeadReference, Runner, TaskId, path, regex, time};
use tracing::debug;

use super::checker::Checker;
use super::declarations::{self, TaskRemoval};
use super::guide::Guide;
use super::mentions::{CallMention, is_placeholder};

pub struct DeadCommand<'a, 'g> {
    pub mention: &'g CallMention<'g>,
    pub wanted: Invocation,
    pub task: TaskId,
    /// Where the runner would look for it.
    pub manifest: Option<&'a Manifest>,
    pub removal: Option<TaskRemoval<'a>>,
    respelled: Option<&'a str>,
}

impl DeadCommand<'_, '_> {
    /// The name that does the same job now, where that is certain.
    pub fn successor(&self) -> Option<&str> {
        self.removal.as_ref().and_then(|removed| removed.successor.as_deref()).or(self.respelled)
    }

    pub fn reference(&self) -> DeadReference {
        DeadReference {
            commit: self.removal.as_ref().map(|removed| removed.commit.id.to_string()),
            successor: self.successor().map(str::to_owned),
        }
    }

    /// The line of the name itself, since a command may go on over several.
    pub fn line(&self) -> usize {
        let (document, start) = (self.mention.place.document, self.mention.place.offset);
        document.line_at(start + document.text[start..].find(&self.wanted.name).unwrap_or(0))
    }

    pub fn proof(&self) -> String {
        let name = code(&self.wanted.name);
        match (&self.removal, self.manifest, self.wanted.wanted) {
            (Some(removed), ..) => format!(
                "{name} left {} in {} on {}",
                code(&removed.file),
                removed.commit.short_id(),
                time::date(removed.commit.time)
            ),
            (None, Some(manifest), Wanted::Task | Wanted::TaskOrProgram) => {
                format!("{} does not declare {name}", code(&manifest.file))
            }
            _ => format!("Nothing in the repository is named {name}"),
        }
    }
}

impl<'a> Checker<'a> {
    pub fn dead_commands<'g>(&self, guide: &'g Guide) -> Vec<DeadCommand<'a, 'g>> {
        let named = guide
            .calls
            .iter()
            .flat_map(|mention| invocations(&mention.call).into_iter().map(move |wanted| (mention, wanted)));
        named
            .filter(|(_, wanted)| is_literal(&wanted.name))
            .filter_map(|(mention, wanted)| judge(self, guide, mention, &wanted))
            .collect()
    }
}

fn is_literal(name: &str) -> bool {
    regex!(r"^[:@]?[A-Za-z][\w:./-]*\w$").is_match(name)
        && !is_placeholder(name)
        && !regex!(
            r"^[A-Z_]+$|(?i)^(script|task|target|command|package|crate|name|recipe|module)([_-]?name)?$|[_-]name$"
        )
        .is_match(name)
}

fn judge<'a, 'g>(
    checker: &Checker<'a>,
    guide: &Guide,
    mention: &'g CallMention<'g>,
    wanted: &Invocation,
) -> Option<DeadCommand<'a, 'g>> {
    let place = &mention.place;
    let start = path::join(guide.file.folder(), mention.call.folder.as_deref()?)?;
    let folder =
        path::join(&start, wanted.folder.as_deref().unwrap_or("")).filter(|folder| checker.files.exists(folder))?;
    let member = wanted
        .member
        .as_deref()
        .and_then(|member| checker.commands.of(wanted.runner).find(|found| found.package.as_deref() == Some(member)));
    let manifest = member.or_else(|| checker.commands.nearest(wanted.runner, &folder));
    if manifest.is_some_and(|manifest| declarations::declares(manifest, wanted))
        || place.is_negated()
        || place.is_elsewhere()
    {
        return None;
    }
    let is_declared_elsewhere = declarations::is_known(checker, wanted);
    // The guide may well mean another folder, unless it names none and the task was here when it was written.
    let names_a_folder = || {
        let mut nearby = guide
            .paths
            .iter()
            .filter(|(other, _)| place.is_under(other.place.block))
            .filter_map(|(_, found)| found.as_deref());
        nearby.any(|found| {
            checker.commands.nearest(wanted.runner, found).is_some_and(|there| declarations::declares(there, wanted))
        })
    };
    if is_declared_elsewhere && (wanted.wanted != Wanted::Task || wanted.member.is_some() || names_a_folder()) {
        return None;
    }
    let removal = declarations::removal(checker, manifest, wanted, &folder);
    if manifest.is_some_and(|manifest| manifest.is_open) && declarations::may_be_declared_in_code(checker, wanted) {
        return None;
    }
    let was_true = removal.as_ref().is_some_and(|removed| guide.versions.said_before(&wanted.name, removed.position));
    let respelled = manifest.and_then(|manifest| declarations::respelled(manifest, &wanted.name));
    let is_closed = manifest.is_some_and(|manifest| is_complete(manifest, wanted));
    let is_proven = was_true
        || !is_declared_elsewhere
            && (respelled.is_some() || guide.is_eager() && (removal.is_some() || is_closed && !place.is_example()));
    if !is_proven {
        debug!(
            "{}:{}: no `{}` was found, but nothing proves that it is gone",
            guide.file.path,
            place.line(),
            wanted.name
        );
    }
    let task = checker.commands.task_asked_for(wanted, &start);
    is_proven.then(|| DeadCommand { mention, wanted: wanted.clone(), task, manifest, removal, respelled })
}

/// Whether what cannot be found in `manifest` cannot come from anywhere else.
fn is_complete(manifest: &Manifest, wanted: &Invocation) -> bool {
    match wanted.wanted {
        Wanted::Package | Wanted::Target => true,
        Wanted::Task if wanted.runner == Runner::Gradle => wanted.name.contains(':'),
        Wanted::Task => !manifest.is_open,
        // No program has a colon in its name.
        Wanted::TaskOrProgram => !manifest.is_open && wanted.name.contains(':') && wanted.runner == Runner::Node,
    }
}
