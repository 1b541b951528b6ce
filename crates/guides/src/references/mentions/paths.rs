//! The paths in a guide's code spans, links, prose, commands and diagrams.

use apex_files::Files;
use apex_model::{path, regex};
use serde::{Deserialize, Serialize};

use super::calls::CallMention;
use super::cues::Place;
use super::tree;
use crate::links::link_path;
use crate::markdown::{Document, SpanKind, is_shell, is_unlabelled};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Code,
    Link,
    Word,
    /// In the comment that heads a code sample.
    Caption,
    /// In a command, after the `cd`s that lead to this folder.
    Argument {
        folder: String,
        is_test: bool,
    },
    /// In a diagram, below these entries.
    Entry {
        parent: String,
    },
}

pub struct PathMention<'a> {
    pub place: Place<'a>,
    pub form: Form,
    /// As written, with any line number, anchor or wildcard.
    pub written: String,
    /// The part that must exist, without `./` or a closing slash.
    pub path: String,
    /// A placeholder or wildcard was cut off, so `path` is the folder that holds it.
    pub is_cut: bool,
}

impl PathMention<'_> {
    /// The path with the entries above it in its diagram, or the `cd`s before it.
    pub fn full(&self) -> String {
        match &self.form {
            Form::Entry { parent: folder } | Form::Argument { folder, .. } => path::child(folder, &self.path),
            _ => self.path.clone(),
        }
    }

    pub fn is_drawn_below(&self, other: &Self) -> bool {
        let is_below = matches!(&self.form, Form::Entry { parent } if path::is_within(parent, &other.full()));
        is_below && std::ptr::eq(self.place.block, other.place.block)
    }
}

/// Programs whose arguments are not existing files of this repository.
const MAKE_THEIR_ARGUMENTS: [&str; 14] =
    ["mkdir", "touch", "rm", "echo", "printf", "curl", "wget", "gh", "git", "tee", "mv", "ln", "export", "ssh"];

/// A mention as the cache has it.
#[derive(Serialize, Deserialize)]
struct Kept {
    block: usize,
    offset: usize,
    form: Form,
    written: String,
    path: String,
    is_cut: bool,
}

/// `calls` are those of `document`.
pub fn paths<'a>(document: &'a Document, calls: &[CallMention<'a>], files: &Files) -> Vec<PathMention<'a>> {
    let keep = |PathMention { place, form, written, path, is_cut }| {
        Some(Kept {
            block: document.blocks.element_offset(place.block)?,
            offset: place.offset,
            form,
            written,
            path,
            is_cut,
        })
    };
    let find = || Vec::from_iter(in_text(document).into_iter().chain(calls.iter().flat_map(in_call)).filter_map(keep));
    let restore = |Kept { block, offset, form, written, path, is_cut }| {
        let place = Place { document, block: &document.blocks[block], offset };
        PathMention { place, form, written, path, is_cut }
    };
    let is_meant = |mention: &PathMention| {
        mention.form != Form::Word
            || mention.place.is_in_code()
            || is_path_in_prose(&mention.written, |name| files.is_folder(name))
    };
    document.remember_quotes("paths", find).into_iter().map(restore).filter(is_meant).collect()
}

/// Prose is full of pairs such as "read/write", so a bare word needs a file's ending or a real folder.
fn is_path_in_prose(word: &str, is_folder: impl Fn(&str) -> bool) -> bool {
    let first = word.trim_start_matches("./").split('/').next().unwrap_or("");
    !path::extension(word).is_empty()
        || word.ends_with('/') && word.len() > first.len() + 1
        || word.matches('/').count() > 1 && is_folder(first)
}

fn in_text(document: &Document) -> Vec<PathMention<'_>> {
    let (mut found, mut rows) = (Vec::new(), tree::Rows::default());
    for block in &document.blocks {
        let at = |offset| Place { document, block, offset };
        let is_diagram = (is_shell(block) || is_unlabelled(block)) && tree::is_tree(block);
        if is_diagram {
            let entries = tree::entries(block).into_iter().filter(|entry| !is_placeholder(&entry.parent));
            found.extend(
                entries.filter_map(|entry| mention(at(entry.offset), Form::Entry { parent: entry.parent }, entry.name)),
            );
        }
        let row = rows.entry(block).filter(|entry| !is_placeholder(&entry.parent));
        let spans = &block.spans[usize::from(row.is_some())..];
        found.extend(row.and_then(|entry| mention(at(entry.offset), Form::Entry { parent: entry.parent }, entry.name)));
        for span in spans {
            match span.kind {
                // The remark on a diagram's entry may name a file too.
                SpanKind::Line if is_diagram => {
                    let named = regex!(r"#.*\(([\w./-]+\.[a-z]+)\)").captures(&span.text);
                    found.extend(named.and_then(|named| mention(at(span.range.start), Form::Word, &named[1])));
                }
                SpanKind::Code => {
                    found.extend(mention(at(span.range.start), Form::Code, span.text.trim_start_matches(tree::DRAWING)))
                }
                SpanKind::Link => {
                    let link =
                        link_path(&span.text).and_then(|target| mention(at(span.range.start), Form::Link, &target));
                    found.extend(link.map(|link| PathMention { written: span.text.clone(), ..link }));
                }
                SpanKind::Text if span.text.contains('/') || span.text.trim_end_matches('.').contains('.') => {
                    for word in
                        regex!(r"[^\s(),;]+").find_iter(&span.text).filter(|word| word.as_str().contains(['/', '.']))
                    {
                        let written = word.as_str().trim_end_matches(['.', ':', '!', '?']).trim_matches(['"', '\'']);
                        if is_path_in_prose(written, |_| true) {
                            found.extend(mention(at(span.range.start + word.start()), Form::Word, written));
                        }
                    }
                }
                // A sample that opens with a file's name says that it comes from there.
                SpanKind::Line if !is_shell(block) => {
                    let named = regex!(r"^(?://|#|<!--|--) *(?:(?:File|From|In|See):? )?([\w.-]+/[\w./-]+\.\w+)")
                        .captures(&span.text);
                    found.extend(named.and_then(|named| mention(at(span.range.start), Form::Caption, &named[1])));
                }
                SpanKind::Text | SpanKind::Label | SpanKind::Line => {}
            }
        }
    }
    found
}

fn in_call<'a>(CallMention { place, call, .. }: &CallMention<'a>) -> Vec<PathMention<'a>> {
    // The folder is the one that the clone made.
    let follows_clone =
        call.program() == "cd" && place.document.text[place.block.range.start..place.offset].contains("git clone");
    let names_no_path = follows_clone || call.words.len() == 1 && call.wrappers.is_empty() && !place.is_in_code();
    let Some(folder) =
        call.folder.clone().filter(|_| !names_no_path && !MAKE_THEIR_ARGUMENTS.contains(&call.program()))
    else {
        return Vec::new();
    };
    let is_test = apex_commands::Tool::of(call).is_some_and(|tool| tool.purpose == apex_commands::Purpose::Test);
    let form = Form::Argument { folder, is_test };
    let inputs = call.words.iter().enumerate().filter(|(index, word)| {
        let is_output = *index > 0
            && regex!(r"^(-o|--out.*|--dest.*|--path|--report.*|--log.*|--repo|-R|-t|--tag)$")
                .is_match(&call.words[index - 1]);
        let is_copy = call.program() == "cp" && *index == call.words.len() - 1;
        !is_output && !is_copy && (word.contains(['/', '.']) || call.program() == "cd" && *index == 1)
    });
    // A command may go on over several lines, so each word is looked for from its start.
    let text = &place.document.text[place.offset..place.block.range.end];
    let located = inputs
        .filter_map(|(_, word)| Some((Place { offset: place.offset + text.find(word.as_str())?, ..*place }, word)));
    let folder_for_cd = |word: &str| if call.program() == "cd" { format!("{word}/") } else { word.to_owned() };
    located
        .filter_map(|(place, word)| {
            Some(PathMention { written: word.clone(), ..mention(place, form.clone(), &folder_for_cd(word))? })
        })
        .collect()
}

fn mention<'a>(place: Place<'a>, form: Form, written: &str) -> Option<PathMention<'a>> {
    let bare = regex!(r"(:\d+([-:,]\d+)*|::?[A-Za-z_][\w:]*(\(\))?|#[\w-]+|/\.\.\.)$").replace(written, "");
    let is_foreign =
        regex!(r"^(/|~|\$|@|-|https?:|www\.|\.git/|[\w-]+\.(com|org|io|dev|net|ai|land)(/|$))").is_match(&bare);
    // A route has no ending, and a path of the machine starts with a folder that no repository has.
    let is_rooted = bare.starts_with('/')
        && (form == Form::Link
            || regex!(r"^/[\w.-]+/(.*\.[a-z]{1,4}|(.*/)?)$").is_match(&bare)
                && !regex!(r"^/(etc|usr|var|tmp|opt|home|Users|dev|proc|root|mnt|bin)/").is_match(&bare));
    if is_foreign && !is_rooted || form != Form::Link && bare.contains(char::is_whitespace) {
        return None;
    }
    let all: Vec<&str> = bare.split('/').filter(|segment| !matches!(*segment, "" | ".")).collect();
    let fixed =
        all.iter().take_while(|segment| regex!(r"^[\w.+ -]+$").is_match(segment) && !is_placeholder(segment)).count();
    let is_cut = fixed < all.len();
    let path = all[..fixed].join("/");
    let looks_like_path =
        bare.contains('/') || regex!(r"^[\w.-]*\.[A-Za-z]\w{0,9}$").is_match(&path) || form == Form::Link;
    let is_path_to = written.contains("path/to") || written.contains("some/");
    (looks_like_path && !is_path_to && path.contains(char::is_alphabetic) && (!is_cut || fixed > 1))
        .then(|| PathMention { place, form, written: written.to_owned(), path, is_cut })
}

/// Whether a name stands for one that the reader is to fill in.
pub fn is_placeholder(name: &str) -> bool {
    regex!(r"[<>{}\[\]*$…]|\.\.\.|XX|YYYY|NNN|(?i:(^|[/_.:-])(foo|bar|baz|xxx|xyz|your|my|some)([/_.:-]|$))|(^|/)(My|Your|Foo|Some)[A-Z.]|^(my|your|foo|some)[A-Z]").is_match(name)
}
