//! Claims that the repository's own command-line program has a subcommand or a flag.

use apex_guides::references::mentions::{CallMention, is_placeholder};
use apex_model::words::code;
use apex_model::{Evidence, Runner, path, regex};

use super::checked::{Outcome, Said};
use super::commands::{Command, Fault};
use super::symbol_names::other_spellings;
use crate::model::Model;
use crate::search::Index;

/// The command, and the file that declares its program.
type Word<'a> = Said<'a, (&'a CallMention<'a>, &'a str)>;

/// Each program's name, with the file that declares it.
fn programs<'a>(model: &Model<'a>) -> Vec<(&'a str, &'a str)> {
    let mut found = Vec::new();
    for manifest in model.commands.own() {
        let names: Vec<&String> = match manifest.runner {
            Runner::Node => manifest.targets.iter().collect(),
            Runner::Python => manifest
                .tasks
                .iter()
                .filter(|task| task.scripts.is_empty() && task.needs.is_empty())
                .map(|task| &task.name)
                .collect(),
            Runner::Cargo if model.files.exists(&path::child(&manifest.folder, "src/main.rs")) => {
                manifest.targets.iter().chain(&manifest.package).collect()
            }
            _ => Vec::new(),
        };
        found.extend(names.into_iter().map(|name| (name.as_str(), manifest.file.as_str())));
    }
    let in_go = model.files.own_named("main.go").filter(|file| path::name(path::parent(path::parent(file))) == "cmd");
    found.extend(in_go.map(|file| (path::name(path::parent(file)), file)));
    found
}

/// The words of each such command that are too distinctive to be in the code by chance.
pub fn read<'a>(model: &'a Model<'a>) -> Vec<Word<'a>> {
    let (programs, mut found) = (programs(model), Vec::new());
    for guide in model.own_guides().filter(|guide| !guide.is_linked_doc()) {
        for mention in &guide.calls {
            let Some((_, file)) = programs.iter().find(|(name, _)| *name == mention.call.program()) else { continue };
            let arguments = mention.call.arguments();
            // A word is a subcommand, and no value, if the guide has several others in its place.
            let is_subcommand = |at: usize| {
                let others =
                    guide.calls.iter().filter(|other| other.call.words.starts_with(&mention.call.words[..=at]));
                let mut words: Vec<&String> = others
                    .filter_map(|other| other.call.arguments().get(at))
                    .filter(|word| regex!(r"^[a-z][a-z-]+$").is_match(word))
                    .collect();
                words.sort();
                words.dedup();
                at < 2
                    && (at == 0 || !mention.call.words[at].contains('-'))
                    && words.len() > 2
                    && !regex!(r"^(run|exec|add|new|create|switch|show|get|start|stop|rm|remove|install)$")
                        .is_match(&mention.call.words[at])
            };
            for (at, word) in arguments.iter().take_while(|word| *word != "--").enumerate() {
                let word = word.split('=').next().unwrap_or(word);
                let name = word.trim_start_matches("--no-").trim_start_matches("--");
                if regex!(r"^[a-z]+(-[a-z]+)+$").is_match(name)
                    && !is_placeholder(name)
                    && (word.starts_with("--") || is_subcommand(at))
                {
                    let words = other_spellings(name).into_iter().chain([name.to_owned()]).collect();
                    found.push(Said { words, ..Said::new(guide, mention.place, word) }.with((mention, *file)));
                }
            }
        }
    }
    found
}

/// Makes false the commands with a word that no source file has, in any spelling.
pub fn refute<'a>(index: &Index, read: &[Word<'a>], commands: &mut Vec<Command<'a>>) {
    for said in read {
        let (mention, file) = said.detail;
        let is_there = said.words.iter().any(|word| index.has(word));
        if !is_there && said.place.is_statement() && !said.place.is_example() && !said.place.is_plan() {
            let evidence = Evidence::file(
                file,
                format!("This declares {}, and no code has {}", code(mention.call.program()), code(&said.written)),
            );
            commands.retain(|command| !std::ptr::eq(command.mention, mention) || command.claim.proof().is_some());
            let outcome = Outcome::False(evidence.detail.clone(), Fault::Argument(said.written.clone(), evidence));
            commands
                .push(Command { mention, claim: Said::new(said.guide, said.place, &mention.call.text).is(outcome) });
        }
    }
}
