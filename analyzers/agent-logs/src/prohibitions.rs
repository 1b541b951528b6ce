//! Commands that an always-loaded instruction forbids outright.

use apex_commands::Call;
use apex_guides::markdown::{Block, BlockKind, Span, SpanKind};
use apex_guides::{Catalogue, ContextFile, Trigger};
use apex_model::regex;
use apex_sessions::shell::typed;

pub struct Prohibition<'a> {
    pub file: &'a ContextFile,
    pub line: usize,
    /// As the guide writes it: a command, or a flag alone.
    pub command: &'a str,
    /// The other commands in its paragraph, which are what to run instead.
    allowed: Vec<&'a str>,
}

impl Prohibition<'_> {
    pub fn is_broken_by(&self, call: &Call) -> bool {
        let is_allowed = |other: &&str| other.len() > self.command.len() && is_instance(call, other);
        is_instance(call, self.command) && !self.allowed.iter().any(is_allowed)
    }
}

/// The call starts with the command's leading words, and has all its flags and what follows them.
fn is_instance(call: &Call, command: &str) -> bool {
    let words: Vec<&str> = command.split_whitespace().collect();
    let (leading, rest) = words.split_at(words.iter().position(|word| word.starts_with('-')).unwrap_or(words.len()));
    typed(call).take(leading.len()).eq(leading.iter().copied())
        && rest.iter().all(|word| typed(call).any(|own| own == *word))
        && !(leading.is_empty() && matches!(call.program(), "grep" | "rg" | "echo"))
}

pub fn prohibitions(context: &Catalogue) -> Vec<Prohibition<'_>> {
    let mut found = Vec::new();
    for file in context.instructions().filter(|file| file.trigger() == Some(Trigger::Always)) {
        for block in file.document.blocks.iter().filter(|block| block.kind == BlockKind::Prose) {
            let code = block.spans.iter().filter(|span| span.kind == SpanKind::Code && is_command(&span.text));
            let (forbidden, allowed): (Vec<&Span>, Vec<&Span>) = code.partition(|span| is_forbidden(file, block, span));
            found.extend(forbidden.iter().map(|span| Prohibition {
                file,
                line: file.document.line_at(span.range.start),
                command: span.text.trim(),
                allowed: allowed.iter().map(|other| other.text.trim()).collect(),
            }));
        }
    }
    found
}

fn is_command(text: &str) -> bool {
    regex!(r"^(?:--[a-z][a-z-]+|[a-z./][A-Za-z0-9_./-]*(?: [A-Za-z0-9_./:=@-]+)*)$").is_match(text.trim())
        && (text.starts_with("--") || apex_commands::calls(text).len() == 1)
}

fn is_forbidden(file: &ContextFile, block: &Block, span: &Span) -> bool {
    let sentence = file.document.sentence(block, span.range.start);
    let plain = |text: Option<&str>| text.unwrap_or("").replace(['*', '_'], "").replace('’', "'").to_lowercase();
    let before = plain(file.text().get(sentence.start..span.range.start));
    let after = plain(file.text().get(span.range.end..sentence.end));
    let forbids = regex!(
        r"(?x) (?: (?:never|do\ not|don't|must\ not|avoid)(?:\ ever)?\s+(?:run|use|call|invoke|pass|running|using)\s+
                 | (?:^|[\s(])(?:use|run)\s+`[^`]+`(?:\s+here)?[\s,;(—-]+(?:and\s+)?(?:not|never|instead\ of|rather\ than)\s+ )
               (?:`[^`]+`(?:,\s*|,?\s+(?:or|nor)\s+))* `?$"
    );
    // A ban that holds only in some cases cannot be checked from the command alone.
    let is_qualified = regex!(
        r"(?-u:\b)(?:if|unless|when|whenever|while|until|except|without|before|after|during|only|prefer)(?-u:\b)"
    );
    let ends_there = regex!(
        r"^(?:\s+(?:directly|here|yourself|manually|in this (?:repo|repository|project)))?\s*(?:$|[.,;:!()—–-]|because|as |since )"
    );
    let after = regex!(r"^`?(?:(?:,\s*|,?\s+(?:or|nor)\s+)`[^`]+`)*").replace(&after, "");
    let has_scope = regex!(r"^\W*(?:in|for|on|inside|within) ").is_match(&before);
    let is_conditional_above = file
        .document
        .lead_ins(block)
        .next()
        .is_some_and(|above| !above.is_heading() && is_qualified.is_match(&above.words().to_lowercase()));
    forbids.is_match(&before)
        && ends_there.is_match(&after)
        && !(has_scope || is_conditional_above || is_qualified.is_match(&before) || is_qualified.is_match(&after))
}
