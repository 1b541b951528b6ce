//! The commands in a guide's code spans and shell blocks.

use std::cell::LazyCell;

use apex_commands::{Call, calls_in};
use apex_files::Files;
use apex_files::cache::keep_out_if_secret;
use apex_model::{path, redact, regex};

use super::cues::Place;
use super::{folders, tree};
use crate::context_file::{ContextFile, GivenCall};
use crate::markdown::{Block, Document, SpanKind, is_shell, is_unlabelled};

pub struct CallMention<'a> {
    pub place: Place<'a>,
    pub call: &'a Call,
    /// The folder that the guide says to run it in.
    pub stated_folder: Option<&'a str>,
    /// Where it may start, likeliest first.
    pub start_folders: &'a [String],
}

impl CallMention<'_> {
    /// The folder in which it most likely runs, after its own `cd`s.
    pub fn folder(&self) -> Option<String> {
        path::join(self.start_folders.first()?, self.call.folder.as_deref()?)
    }

    /// Its call from each folder in which it may start.
    pub fn starts(&self) -> impl Iterator<Item = (Call, String)> {
        self.start_folders.iter().map(|folder| (self.call.clone(), folder.clone()))
    }
}

pub fn calls<'a>(guide: &'a ContextFile, files: &Files) -> Vec<CallMention<'a>> {
    let document = &guide.document;
    let place = |block: usize, offset| Place { document, block: &document.blocks[block], offset };
    let with_named = |(block, offset, call)| (block, offset, call, folders::named_around(&place(block, offset), files));
    let with_folders = |(block, offset, call, named)| {
        let place = place(block, offset);
        let stated_folder = folders::first_real(guide, named, files);
        let start_folders = folders::start_folders(guide, &place, &call, stated_folder.clone(), files);
        GivenCall { block, offset, call, stated_folder, start_folders }
    };
    let mention = |given: &'a GivenCall| CallMention {
        place: place(given.block, given.offset),
        call: &given.call,
        stated_folder: given.stated_folder.as_deref(),
        start_folders: &given.start_folders,
    };
    let find = || Vec::from_iter(find(document, files).into_iter().map(with_named));
    let read = || document.remember("calls", find).into_iter().map(with_folders).collect();
    guide.calls.get_or_init(read).iter().map(mention).collect()
}

/// Each after the number of its block and its offset.
fn find(document: &Document, files: &Files) -> Vec<(usize, usize, Call)> {
    let mut found = Vec::new();
    for (number, block) in document.blocks.iter().enumerate() {
        let at = |offset, call| (number, offset, call);
        if is_shell(block) || is_unlabelled(block) && !tree::is_tree(block) {
            found.extend(
                in_block(block, files)
                    .into_iter()
                    .filter_map(|call| Some(at(block.spans.get(call.line)?.range.start, call))),
            );
        }
        let commands = block.spans.iter().filter(|span| {
            span.kind == SpanKind::Code && regex!(r"^\S+ |^[a-z]+$|^(\./|bin/|scripts?/)").is_match(&span.text)
        });
        // A span may be a credential that only the words around it give away.
        let has_secret = LazyCell::new(|| redact::has_secret(document.source(block)));
        for span in commands {
            let script = span.text.trim_start_matches("$ ");
            let calls = if *has_secret {
                keep_out_if_secret(document.source(block));
                apex_commands::calls(&redact::secrets(script))
            } else {
                calls_in(files, script)
            };
            found.extend(calls.into_iter().map(|call| at(span.range.start, call)));
        }
    }
    found.retain(|(.., call)| !is_prose(call));
    found
}

fn in_block(block: &Block, files: &Files) -> Vec<Call> {
    let lines = || block.spans.iter().map(|line| line.text.trim_start());
    let has_prompts = lines().any(|line| line.starts_with("$ "));
    // With prompts, the other lines are output. An apostrophe in plain text would swallow the lines after it.
    let command = |line: &'_ str| match line.strip_prefix("$ ") {
        Some(typed) => typed.to_owned(),
        None if has_prompts || !is_shell(block) && line.matches('\'').count() % 2 == 1 => String::new(),
        None => line.to_owned(),
    };
    calls_in(files, &lines().map(command).collect::<Vec<_>>().join("\n"))
}

/// "make sure it builds" and "task is done" start with a runner's name by chance.
fn is_prose(call: &Call) -> bool {
    let mut plain = call.arguments().iter().take(4);
    plain.any(|word| {
        matches!(
            word.as_str(),
            "a" | "an"
                | "the"
                | "is"
                | "it"
                | "sure"
                | "to"
                | "of"
                | "and"
                | "that"
                | "this"
                | "your"
                | "changes"
                | "with"
        )
    })
}
