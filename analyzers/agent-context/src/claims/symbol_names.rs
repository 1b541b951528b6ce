//! The names in a guide that are too distinctive to be plain words.

use std::ops::Range;

use apex_guides::markdown::{BlockKind, SpanKind};
use apex_guides::references::Guide;
use apex_guides::references::mentions::{Place, is_placeholder};
use apex_model::{regex, text};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::checked::Said;
use crate::model::Model;

/// Shorter names are too often something else's.
const SHORTEST_NAME: usize = 6;

#[derive(Clone, Copy, Default)]
pub struct Name<'a> {
    /// What stands before its `.`, `#` or `::`.
    pub owner: Option<&'a str>,
    /// The module from which a sample imports it.
    pub module: Option<&'a str>,
    /// It is all that a code span holds, apart from arguments.
    pub stands_alone: bool,
}

/// A name as the cache has it. The ranges are in the text of its span.
#[derive(Serialize, Deserialize)]
struct Kept {
    block: usize,
    span: usize,
    /// Itself, and then what else the code is searched for.
    words: Vec<String>,
    owner: Option<Range<usize>>,
    module: Option<Range<usize>>,
    stands_alone: bool,
}

pub fn read<'a>(model: &'a Model<'a>) -> Vec<Said<'a, Name<'a>>> {
    model.guides.par_iter().flat_map_iter(in_guide).collect()
}

fn in_guide<'a>(guide: &'a Guide<'a>) -> Vec<Said<'a, Name<'a>>> {
    let document = &guide.file.document;
    let restore = |Kept { block, span, words, owner, module, stands_alone }| {
        let block = &document.blocks[block];
        let span = &block.spans[span];
        let [owner, module] = [owner, module].map(|range| span.text.get(range?));
        let place = Place { document, block, offset: span.range.start };
        Said { guide, place, written: words[0].clone(), words, detail: Name { owner, module, stands_alone } }
    };
    document.remember_quotes(("names", guide.is_about_here), || find(guide)).into_iter().map(restore).collect()
}

fn find(guide: &Guide) -> Vec<Kept> {
    let document = &guide.file.document;
    let compound = regex!(
        r"(?-u)\b(?:(?:[A-Z]\w+::)+[A-Z][a-z]+|[A-Za-z]*[a-z0-9][A-Z][A-Za-z0-9]+|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)\b"
    );
    let languages = regex!(
        r"^(go|rust|rs|python|py|[jt]sx?|typescript|javascript|java|kotlin|csharp|ruby|php|swift|c|cpp|erb|vue|svelte)$"
    );
    let mut found = Vec::new();
    let numbered = document.blocks.iter().enumerate();
    for (at_block, at_span) in numbered.flat_map(|(at, block)| (0..block.spans.len()).map(move |span| (at, span))) {
        let (block, span) = (&document.blocks[at_block], &document.blocks[at_block].spans[at_span]);
        let is_program = matches!(&block.kind, BlockKind::Code(language) if languages.is_match(language));
        let is_expression = match span.kind {
            SpanKind::Code => {
                regex!(r#"^[@$&#\[<]*[\w.:#>-]+(!?\(.*\)|<.*>|=.*|\]|[?!]| /?>| [":][\w./]+"?)?$"#).is_match(&span.text)
            }
            // As in a name in bold.
            SpanKind::Text | SpanKind::Label => {
                regex!(r"^([A-Z][\w:]*[a-z][A-Z][a-z]\w+|[a-z]+_\w+):?$").is_match(&span.text)
            }
            _ => false,
        };
        if !(is_expression || is_program && guide.is_about_here) {
            continue;
        }
        let imported = regex!(r#"^import .* from ['"]([^'"]+)|^from ([\w.]+) import "#)
            .captures(&span.text)
            .filter(|_| is_program);
        let module = imported.and_then(|found| found.get(1).or(found.get(2)));
        for name in
            compound.find_iter(&span.text).filter(|name| name.len() >= SHORTEST_NAME && !is_placeholder(name.as_str()))
        {
            let (before, after) = (&span.text[..name.start()], &span.text[name.end()..]);
            let is_file = regex!(r"^\.[a-z]{1,4}$|^[/-]").is_match(after) || before.ends_with(['/', '-']);
            let is_imported =
                module.is_some_and(|module| !module.range().contains(&name.start()) && !before.ends_with("as "));
            // A sample's own variables and functions are not the repository's.
            let is_used = !is_program
                || is_imported
                || (before.ends_with(['.', ':']) || after.starts_with(['(', '.', ':', '!']))
                    && !is_defined_by_sample(guide, document.source(block), name.as_str());
            if !is_used || is_file || is_provided(name.as_str()) || before.contains("//") {
                continue;
            }
            let owned = regex!(r"(?:^|[^\w.])(\w+)(?:\.|#|::)$").captures(before).and_then(|found| found.get(1));
            let owner = owned.map(|owner| owner.as_str());
            // Any sample may have a name of two words, unless something ties it to this code.
            let is_tied = is_imported || before.ends_with(").") || owner.is_some_and(|owner| owner.len() > 2);
            let is_made_up = owner.is_some_and(|owner| is_placeholder(owner) || owner.starts_with("Example"));
            if is_made_up
                || is_program
                    && !is_tied
                    && parts(name.as_str()).len() <= 2
                    && !name.as_str().starts_with(char::is_uppercase)
            {
                continue;
            }
            let words = [name.as_str().to_owned()].into_iter().chain(other_spellings(name.as_str()));
            found.push(Kept {
                block: at_block,
                span: at_span,
                words: words.chain(owner.map(str::to_owned)).collect(),
                owner: owned.map(|owner| owner.range()),
                module: module.map(|module| module.range()),
                stands_alone: !is_program && before.is_empty() && span.kind != SpanKind::Label,
            });
        }
    }
    found
}

/// Agents' own tools, the hooks of languages and frameworks, and names that any sample has. A repository may have had a namesake.
fn is_provided(name: &str) -> bool {
    regex!(
        r"^((create|read|write|edit|view|delete|list|search|grep)_(file|files|dir|search)|run_in_terminal|apply_patch|web_(search|fetch)|str_replace|method_missing|respond_to_missing|toString|toJSON|component(Did|Will)\w+|use(State|Effect|Memo|Callback|Ref|Context|Reducer)|(set[uU]p|tear[dD]own)\w*|(?i:(fetch|get|load|handle|process|do|on|is|create|update|validate)_?(data|instance|users?|items?|click|submit|error|valid|something|result|request))|TodoWrite|WebFetch|WebSearch|AskUserQuestion)$"
    )
    .is_match(name)
}

/// Whether `sample` declares the name, or any sample of the guide defines a function or a class of it.
pub fn is_defined_by_sample(guide: &Guide, sample: &str, name: &str) -> bool {
    let declares = regex!(r"\b(struct|type|let|const|var|val|mut|interface|enum) +$|[(,]\s*$");
    let defines = regex!(r"\b(fn|func|def|function|class|void|object) +$|\bfun ([\w?<>]+\.)?$");
    let line_before = |text: &'_ str, at: usize| text[..at].rsplit('\n').next().unwrap_or("").to_owned();
    let is_local = |at: usize| {
        let after = &sample[at + name.len()..];
        declares.is_match(&sample[..at]) && !after.starts_with(['.', '('])
            || (after.starts_with(" :=") || after.starts_with(" = ")) && !sample[..at].ends_with('.')
    };
    let all = guide.file.text();
    text::find_word(sample, name).any(is_local)
        || text::find_word(all, name).any(|at| defines.is_match(&line_before(all, at)))
}

/// The words of a name, in lower case.
pub fn parts(name: &str) -> Vec<String> {
    regex!(r"[A-Z]?[a-z0-9]+|[A-Z0-9]+").find_iter(name).map(|part| part.as_str().to_lowercase()).collect()
}

/// Code often builds one spelling from another: a variable from a setting's name, a field from a column's.
pub fn other_spellings(name: &str) -> Vec<String> {
    let parts = parts(name);
    let capital = |part: &String| part[..1].to_uppercase() + &part[1..];
    let is_variable = !name.contains(char::is_lowercase);
    let tails =
        (0..if is_variable { 3 } else { 1 }).filter_map(|skipped| parts.get(skipped..)).filter(|tail| !tail.is_empty());
    let spelled = |tail: &[String]| {
        let later: String = tail[1..].iter().map(capital).collect();
        [
            tail.join("_"),
            tail.join("-"),
            tail.join("_").to_uppercase(),
            tail[0].clone() + &later,
            capital(&tail[0]) + &later,
        ]
    };
    tails.flat_map(spelled).filter(|other| other != name).collect()
}
