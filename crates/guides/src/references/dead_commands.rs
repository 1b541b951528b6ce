//! The commands in a guide that provably cannot run.

use apex_commands::{Invocation, Manifest, Wanted, invocations};
use apex_model::text;
use apex_model::words::{code, code_list};
use apex_model::{DeadReference, Runner, TaskId, path, regex, time};
use tracing::debug;

use super::checker::Checker;
use super::declarations::{self, RemovedBy, TaskRemoval};
use super::guide::Guide;
use super::mentions::{CallMention, is_placeholder};

const NAMED_MANIFESTS: usize = 3;

#[derive(Clone)]
pub struct DeadCommand<'a, 'g> {
    pub mention: &'g CallMention<'g>,
    pub wanted: Invocation,
    pub task: TaskId,
    /// Where the runner would look for it.
    pub manifest: Option<&'a Manifest>,
    pub removal: Option<TaskRemoval<'a>>,
    /// The manifests in other folders that declare it.
    pub elsewhere: Vec<&'a Manifest>,
    pub respelled: Option<&'a str>,
}

/// What becomes of one name in a command.
pub enum Judgement<'a, 'g> {
    Declared(&'a Manifest),
    /// It is the program of a dependency.
    Installed,
    Dead(Box<DeadCommand<'a, 'g>>),
    /// Why nothing can be said.
    Unknown(&'static str),
}

impl DeadCommand<'_, '_> {
    /// The name that does the same job now, where that is certain.
    pub fn successor(&self) -> Option<&str> {
        self.removal.as_ref().and_then(|removed| removed.successor.as_deref()).or(self.respelled)
    }

    pub fn reference(&self) -> DeadReference {
        DeadReference {
            commit: self.removal.as_ref().and_then(TaskRemoval::commit).map(|commit| commit.id.to_string()),
            successor: self.successor().map(str::to_owned),
        }
    }

    /// The line of the name itself, since a command may go on over several.
    pub fn line(&self) -> usize {
        let (document, start) = (self.mention.place.document, self.mention.place.offset);
        document.line_at(start + document.text[start..].find(&self.wanted.name).unwrap_or(0))
    }

    pub fn proof(&self) -> String {
        let (name, others) =
            (code(&self.wanted.name), code_list(self.elsewhere.iter().map(|other| &other.file), NAMED_MANIFESTS));
        match (&self.removal, self.manifest, self.wanted.wanted) {
            (Some(TaskRemoval { file, by: RemovedBy::Commit(commit, _), .. }), ..) => {
                format!("{name} left {} in {} on {}", code(file), commit.short_id(), time::date(commit.time))
            }
            (Some(TaskRemoval { file, by: RemovedBy::Uncommitted(when), .. }), ..) => {
                format!("{} declared {name}, and was removed {when}", code(file))
            }
            (None, Some(manifest), Wanted::Task | Wanted::TaskOrProgram) => {
                let only = if self.elsewhere.is_empty() { String::new() } else { format!("; it is in {others}") };
                format!("{} does not declare {name}{only}", code(&manifest.file))
            }
            _ if !self.elsewhere.is_empty() => format!("{name} is declared only in {others}"),
            _ => format!("Nothing in the repository is named {name}"),
        }
    }
}

impl<'a> Checker<'a> {
    pub fn dead_commands<'g>(&self, guide: &'g Guide) -> Vec<DeadCommand<'a, 'g>> {
        let judged = guide.calls.iter().flat_map(|mention| self.judge_command(guide, mention));
        judged
            .filter_map(|(_, judgement)| if let Judgement::Dead(dead) = judgement { Some(*dead) } else { None })
            .collect()
    }

    /// Each task, package or target that a command names.
    pub fn judge_command<'g>(
        &self,
        guide: &Guide,
        mention: &'g CallMention<'g>,
    ) -> Vec<(Invocation, Judgement<'a, 'g>)> {
        let named = invocations(mention.call).into_iter().filter(|wanted| is_literal(&wanted.name));
        named.map(|wanted| (wanted.clone(), judge(self, guide, mention, wanted))).collect()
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
    wanted: Invocation,
) -> Judgement<'a, 'g> {
    let (place, commands) = (&mention.place, checker.commands);
    let stated = mention.stated_folder;
    let moved = |start: &String| path::join(start, mention.call.folder.as_deref()?);
    let starts: Vec<String> = mention.start_folders.iter().filter_map(moved).collect();
    let folder_from = |start: &str| wanted.folder_from(start).filter(|folder| checker.files.exists(folder));
    let member = wanted
        .member
        .as_deref()
        .and_then(|member| commands.of(wanted.runner).find(|found| found.package.as_deref() == Some(member)));
    let manifest_in = |folder: &str| member.or_else(|| commands.nearest(wanted.runner, folder));
    let Some((start, folder)) = starts.iter().find_map(|start| Some((start, folder_from(start)?))) else {
        return Judgement::Unknown("its folder is not known");
    };
    let manifest = manifest_in(&folder);
    let tried = starts.iter().take(if stated == Some("") { 1 } else { usize::MAX });
    let mut found = tried.filter_map(|start| manifest_in(&folder_from(start)?));
    if let Some(declaring) = found.find(|manifest| declarations::declares(manifest, &wanted)) {
        return Judgement::Declared(declaring);
    }
    if wanted.wanted == Wanted::TaskOrProgram && declarations::is_dependency(checker, &wanted) {
        return Judgement::Installed;
    }
    if !place.is_statement() {
        return Judgement::Unknown("the guide does not tell anyone to run it here");
    }
    let is_known = declarations::is_known(checker, &wanted);
    let declaring: Vec<&Manifest> = commands
        .own()
        .filter(|other| other.runner == wanted.runner && declarations::declares(other, &wanted))
        .collect();
    let is_task = matches!(wanted.wanted, Wanted::Task | Wanted::TaskOrProgram) && wanted.member.is_none();
    if let Some(other) =
        declaring.first().filter(|_| !is_task || stated.is_none() && points_to(guide, mention, &declaring))
    {
        return Judgement::Declared(other);
    }
    let is_open = manifest.is_some_and(|manifest| manifest.is_open);
    if is_known && declaring.is_empty() && wanted.wanted != Wanted::Task
        || is_open && declarations::may_be_declared_in_code(checker, &wanted)
    {
        return Judgement::Unknown("a dependency or the build's own code may provide it");
    }
    let removal = declarations::removal(checker, manifest, &wanted, &folder);
    let is_led_there = declaring.iter().any(|other| guide.file.text().contains(&format!("cd {}", other.folder)));
    let respelled = manifest.and_then(|manifest| declarations::respelled(manifest, &wanted.name));
    let is_closed = manifest.is_some_and(|manifest| is_complete(manifest, &wanted));
    let is_plain = guide.is_about_here && !place.is_example();
    let is_missing =
        !is_known && (respelled.is_some() || guide.is_about_here && removal.is_some() || is_plain && is_closed);
    let is_misplaced = !declaring.is_empty()
        && is_plain
        && !is_open
        && !declarations::is_dependency(checker, &wanted)
        && (stated.is_some() || manifest.is_some_and(|manifest| stands_among_tasks_of(manifest, guide, mention)));
    let was_true = !is_led_there
        && removal.as_ref().is_some_and(|removed| match removed.by {
            RemovedBy::Commit(_, position) => guide.versions.said_before(&wanted.name, position),
            RemovedBy::Uncommitted(_) => is_plain,
        });
    if !(was_true || is_missing || is_misplaced) {
        debug!(
            "{}:{}: no `{}` was found, but nothing proves that it is gone",
            guide.file.path,
            place.line(),
            wanted.name
        );
        return Judgement::Unknown("it was not found, but may come from elsewhere");
    }
    let (task, elsewhere) = (commands.task_asked_for(&wanted, start), declaring);
    Judgement::Dead(Box::new(DeadCommand { mention, wanted, task, manifest, removal, elsewhere, respelled }))
}

/// Whether the words around a command say that it is for one of these packages.
fn points_to(guide: &Guide, mention: &CallMention, packages: &[&Manifest]) -> bool {
    let (place, text) = (&mention.place, guide.file.text());
    let around = [
        &text[..guide.file.document.body],
        &text[place.section().start..place.offset.max(place.section().start)],
        &place.context(),
    ]
    .concat()
    .to_lowercase();
    let is_for_a_part = regex!(
        r"\b(front-?end|back-?end|client|server|website|docs site|extension|(each|any|a|per|the|individual|specific)[ -](package|workspace|app|module|crate))\b"
    );
    let is_named = |name: &str| {
        let is_inside = |at: usize| regex!(r"^/[\w.*]").is_match(&around[at + name.len()..]);
        text::find_word(&around, name).any(|at| !is_inside(at))
    };
    let names = |package: &&Manifest| {
        is_named(&path::name(&package.folder).to_lowercase()) || path::is_within(&guide.file.path, &package.folder)
    };
    is_for_a_part.is_match(&place.context()) || packages.iter().any(names)
}

/// Whether the section gives other commands that work in the folder of `manifest`.
fn stands_among_tasks_of(manifest: &Manifest, guide: &Guide, mention: &CallMention) -> bool {
    let section = mention.place.section();
    let others = guide
        .calls
        .iter()
        .filter(|other| section.contains(&other.place.offset) && other.call.folder == mention.call.folder);
    others
        .flat_map(|other| invocations(other.call))
        .any(|wanted| wanted.runner == manifest.runner && manifest.task(&wanted.name).is_some())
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
