//! The commands in a guide's code spans and shell blocks.

use apex_commands::{Call, calls_in};
use apex_files::Files;
use apex_model::regex;

use super::cues::Place;
use super::tree;
use crate::markdown::{Block, Document, SpanKind, is_shell, is_unlabelled};

pub struct CallMention<'a> {
    pub place: Place<'a>,
    pub call: Call,
}

pub fn calls<'a>(document: &'a Document, files: &Files) -> Vec<CallMention<'a>> {
    let mut found = Vec::new();
    for block in &document.blocks {
        let at = |offset, call| CallMention { place: Place { document, block, offset }, call };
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
        for span in commands {
            found.extend(
                calls_in(files, span.text.trim_start_matches("$ ")).into_iter().map(|call| at(span.range.start, call)),
            );
        }
    }
    found.retain(|mention| !is_prose(&mention.call));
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
