//! What a context file points to: imports, which load with it, and links, which do not.

use std::collections::BTreeSet;

use apex_files::{Files, Target};
use apex_model::{path, regex, text};

use crate::markdown::{Document, SpanKind};

/// An `@path` outside code. It is an import only for agents that inline them.
#[derive(Clone, Debug)]
pub struct Import {
    pub written: String,
    pub line: usize,
    pub target: Target,
}

pub fn imports(file: &str, document: &Document, files: &Files) -> Vec<Import> {
    let mut found = Vec::new();
    for (_, span) in document.spans().filter(|(_, span)| span.kind == SpanKind::Text && span.text.contains('@')) {
        let mentions = span.text.split_whitespace().filter_map(|word| word.strip_prefix('@')?.split('#').next());
        for mention in
            mentions.filter(|rest| rest.starts_with(text::is_word_character) || rest.starts_with(['.', '~', '/']))
        {
            let written = mention.trim_end_matches(['.', ',', ';', ':', ')', '!', '?', '"', '\'']);
            let inside = path::join(path::parent(file), written).filter(|_| !written.starts_with(['/', '~']));
            found.push(Import {
                written: written.to_owned(),
                line: document.line_at(span.range.start),
                target: inside.map_or(Target::Unknown, |target| files.resolve(&target)),
            });
        }
    }
    found
}

/// The path in a link's destination. `None` for a web address or an anchor.
pub fn link_path(destination: &str) -> Option<String> {
    let address = destination.strip_prefix("mdc:").unwrap_or(destination).split(['#', '?']).next()?;
    let is_local = !address.is_empty()
        && !address.starts_with("//")
        && !regex!(r"^[A-Za-z][A-Za-z0-9+-]*:[^0-9]").is_match(address);
    is_local.then(|| percent_encoding::percent_decode_str(address).decode_utf8_lossy().into_owned())
}

/// The documents that a file links to or names, from its own folder or the root.
pub fn documents(file: &str, document: &Document, files: &Files) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for name in document.remember_quotes("named documents", || named_documents(document)) {
        let targets = [path::parent(file), ""].map(|base| Some(files.resolve(&path::join(base, &name)?)));
        found.extend(targets.into_iter().find_map(|target| match target {
            Some(Target::File(real)) => Some(real),
            _ => None,
        }));
    }
    found.remove(file);
    found
}

fn named_documents(document: &Document) -> BTreeSet<String> {
    let texts = document.spans().filter_map(|(_, span)| match span.kind {
        SpanKind::Link => link_path(&span.text),
        _ => (span.text.contains(".md") || span.text.contains(".rst")).then(|| span.text.clone()),
    });
    let mut names = BTreeSet::new();
    for text in texts {
        names.extend(
            regex!(r"[\w./-]+\.(md|mdx|mdc|rst)(?-u:\b)").find_iter(&text).map(|name| name.as_str().to_owned()),
        );
    }
    names
}
