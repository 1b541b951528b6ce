//! Claims that a command can be run, and does what the guide says.

use apex_commands::{Tool, own_program};
use apex_guides::markdown::is_shell;
use apex_guides::references::mentions::CallMention;
use apex_guides::references::{DeadCommand, Guide, Judgement};
use apex_model::words::code;
use apex_model::{Evidence, path};
use rayon::prelude::*;

use super::arguments;
use super::checked::{Checked, Outcome, Said};
use super::effects::{self, Surprise};
use crate::model::Model;

/// Each command is followed through tasks and scripts. Real guides give a few dozen.
const MOST_FOLLOWED: usize = 300;
/// One guide may give most of the commands, so threads share them in runs of this many.
const RUN_LENGTH: usize = 16;

pub struct Command<'a> {
    pub mention: &'a CallMention<'a>,
    pub claim: Checked<'a, Fault<'a>>,
}

pub enum Fault<'a> {
    /// It names a task, a package or a target that is not there.
    Undeclared(Box<DeadCommand<'a, 'a>>),
    /// This argument names something that is not there.
    Argument(String, Evidence),
    /// It does something else than the guide says.
    Effect(Surprise, Evidence),
}

pub fn check<'a>(model: &'a Model<'a>) -> Vec<Command<'a>> {
    let given: Vec<_> =
        model.guides.iter().flat_map(|guide| guide.calls.iter().enumerate().map(move |call| (guide, call))).collect();
    let claims = |(guide, (number, mention)): (&'a Guide<'a>, (usize, &'a CallMention<'a>))| {
        let said = Said::new(guide, mention.place, &mention.call.text);
        let outcomes = outcomes(model, guide, mention, number < MOST_FOLLOWED);
        outcomes.into_iter().map(move |outcome| Command { mention, claim: said.is(outcome) })
    };
    let mut commands: Vec<Command> = given.into_par_iter().with_max_len(RUN_LENGTH).flat_map_iter(claims).collect();
    add_other_places(model, &mut commands);
    commands
}

/// One for each fault, or else one in all. There is none for a span that is no command.
fn outcomes<'a>(
    model: &Model<'a>,
    guide: &'a Guide<'a>,
    mention: &'a CallMention<'a>,
    is_followed: bool,
) -> Vec<Outcome<Fault<'a>>> {
    let (mut faults, mut declared, mut installed, mut unknown) = (Vec::new(), None, None, None);
    for (wanted, judgement) in model.checker().judge_command(guide, mention) {
        match judgement {
            Judgement::Dead(dead) => faults.push(Outcome::False(dead.proof(), Fault::Undeclared(dead))),
            Judgement::Declared(manifest) => declared = Some((manifest, wanted.name)),
            Judgement::Installed => installed = Some(wanted.name),
            Judgement::Unknown(why) => unknown = Some(why),
        }
    }
    let call = &mention.call;
    let starts = mention.start_folders;
    let folder_of = |start: &String| path::join(start, call.folder.as_deref()?);
    // The guide means the folder in which the command works.
    let works_in = |start: &&String| {
        declared.as_ref().is_none_or(|(manifest, _)| {
            folder_of(start).is_some_and(|folder| path::is_within(&folder, &manifest.folder))
        })
    };
    let start = starts.iter().find(works_in).or(starts.first());
    let folder = start.and_then(folder_of);
    if let Some((start, folder)) = start
        .zip(folder.as_ref())
        .filter(|_| faults.is_empty() && is_followed && guide.is_about_here && mention.place.is_statement())
    {
        let argument = || {
            let (name, evidence) = (!mention.place.is_example()).then(|| arguments::missing(model, call, folder))??;
            Some((evidence.detail.clone(), Fault::Argument(name, evidence)))
        };
        let effect = || {
            let (kind, evidence) = (!guide.is_linked_doc()).then(|| effects::surprise(model, mention, start))??;
            Some((evidence.detail.clone(), Fault::Effect(kind, evidence)))
        };
        faults.extend(argument().or_else(effect).map(|(reason, fault)| Outcome::False(reason, fault)));
    }
    if !faults.is_empty() {
        return faults;
    }
    let program = folder.and_then(|folder| own_program(model.files, call, &folder));
    let is_command = is_shell(mention.place.block) || Tool::of(call).is_some() || !call.wrappers.is_empty();
    vec![match (unknown, declared, program) {
        (Some(why), _, None) => Outcome::Unknown(why),
        (_, Some((manifest, name)), _) => Outcome::True(format!("{} declares {}", code(&manifest.file), code(&name))),
        (.., Some(program)) if is_command || !call.arguments().is_empty() => {
            Outcome::True(format!("{} exists", code(&program)))
        }
        _ if let Some(name) = installed => Outcome::True(format!("{} is a dependency", code(&name))),
        _ if is_command && call.program() != "cd" => Outcome::Unknown("the program is not the repository's own"),
        _ => return Vec::new(),
    }]
}

/// A task that is proven gone is gone wherever a guide has it.
fn add_other_places<'a>(model: &Model<'a>, commands: &mut [Command<'a>]) {
    let gone = commands.iter().filter_map(|command| match command.claim.proof()? {
        Fault::Undeclared(dead) if dead.elsewhere.is_empty() => Some(dead.clone()),
        _ => None,
    });
    let gone: Vec<Box<DeadCommand>> = gone.collect();
    for Command { mention, claim } in commands {
        if !matches!(claim.outcome, Outcome::Unknown(_)) || !mention.place.is_statement() {
            continue;
        }
        let Some(folder) = mention.folder() else { continue };
        let asked: Vec<_> = apex_commands::invocations(mention.call)
            .iter()
            .map(|wanted| model.commands.task_asked_for(wanted, &folder))
            .collect();
        if let Some(dead) = gone.iter().find(|dead| asked.contains(&dead.task)) {
            claim.outcome =
                Outcome::False(dead.proof(), Fault::Undeclared(Box::new(DeadCommand { mention, ..(**dead).clone() })));
        }
    }
}
