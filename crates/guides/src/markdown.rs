//! Markdown as blocks that remember where they stand: under which heading, and after which lead-in.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use apex_files::cache::{Cache, hash_of};
use apex_model::{Regex, regex};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Codex reads 32 KiB of a guide, and the longest real ones have about 200.
const LARGEST_DOCUMENT: usize = 1 << 20;
/// Each mention is read with the words around it, so the work grows with the product of these.
const LONGEST_PARAGRAPH: usize = 32 << 10;
const MOST_MENTIONS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading(usize),
    /// A paragraph, a list item or a table row.
    Prose,
    /// A fenced or indented block, with its language in lower case.
    Code(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpanKind {
    Text,
    Code,
    /// A link's destination.
    Link,
    /// The words or code shown for a link.
    Label,
    /// One line of a code block.
    Line,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub kind: SpanKind,
    pub text: String,
    /// Where it is in the file.
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub range: Range<usize>,
    pub spans: Vec<Span>,
    /// The block that introduces it: a parent item, the paragraph before a list or code, or the heading.
    pub parent: Option<usize>,
}

#[derive(Default)]
pub struct Document {
    pub text: String,
    pub blocks: Vec<Block>,
    /// Where the text after the front matter starts.
    pub body: usize,
    /// It is past a limit, and has no blocks.
    pub is_refused: bool,
    line_starts: Vec<usize>,
    /// With the hash that stands for this document in it.
    cache: Option<(Arc<Cache>, u128)>,
}

impl Document {
    pub fn parse(text: String) -> Self {
        if text.len() > LARGEST_DOCUMENT {
            return Self::refused(text);
        }
        let body = front_matter(&text).map_or(0, |(_, body)| body);
        // Guides wrap Markdown in tags such as `<rules>`, and agents read what is inside them.
        let untagged = regex!(r"(?m)^([ \t]*)<([A-Za-z/])").replace_all(&text[body..], "$1($2");
        let mut builder = Builder { text: &text, ..Builder::default() };
        for (event, range) in Parser::new_ext(&untagged, Options::ENABLE_TABLES).into_offset_iter() {
            builder.take(event, range.start + body..range.end + body);
        }
        let blocks = builder.blocks;
        let mentions = blocks
            .iter()
            .flat_map(|block| &block.spans)
            .filter(|span| matches!(span.kind, SpanKind::Code | SpanKind::Link));
        let is_too_long =
            |block: &Block| !matches!(block.kind, BlockKind::Code(_)) && block.range.len() > LONGEST_PARAGRAPH;
        if mentions.count() > MOST_MENTIONS || blocks.iter().any(is_too_long) {
            return Self::refused(text);
        }
        Self { blocks, body, ..Self::plain(text) }
    }

    /// A file that is not Markdown.
    pub fn plain(text: String) -> Self {
        let line_starts =
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect();
        Self { text, line_starts, ..Self::default() }
    }

    pub fn refused(text: String) -> Self {
        Self { is_refused: true, ..Self::plain(text) }
    }

    pub fn with_cache(self, cache: &Arc<Cache>) -> Self {
        Self { cache: Some((cache.clone(), hash_of((&self.text, self.blocks.len())))), ..self }
    }

    /// What `work` makes of this document. `key` holds all else that it depends on.
    pub fn remember<T: Serialize + DeserializeOwned>(&self, key: impl Hash, work: impl FnOnce() -> T) -> T {
        match &self.cache {
            Some((cache, hash)) => cache.remember((key, hash), work),
            None => work(),
        }
    }

    /// Whether `pattern` finds something in its text.
    pub fn is_match(&self, pattern: &Regex) -> bool {
        self.remember(("text matches", pattern.as_str()), || pattern.is_match(&self.text))
    }

    /// The blocks in whose source `pattern` finds something.
    pub fn blocks_matching(&self, pattern: &Regex) -> impl Iterator<Item = &Block> + use<'_> {
        let search =
            || Vec::from_iter((0..self.blocks.len()).filter(|&at| pattern.is_match(self.source(&self.blocks[at]))));
        self.remember(("blocks matching", pattern.as_str()), search).into_iter().map(|at| &self.blocks[at])
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn source(&self, block: &Block) -> &str {
        &self.text[block.range.clone()]
    }

    /// What introduces `block`, nearest first, up to the top heading.
    pub fn lead_ins<'a>(&'a self, block: &Block) -> impl Iterator<Item = &'a Block> + use<'a> {
        let parent = |block: &Block| block.parent.map(|parent| &self.blocks[parent]);
        std::iter::successors(parent(block), move |block| parent(block))
    }

    /// The sentence of `block` around `offset`; in code, the line.
    pub fn sentence(&self, block: &Block, offset: usize) -> Range<usize> {
        if let BlockKind::Code(_) = block.kind {
            let line = self.line_at(offset);
            let end = self.line_starts.get(line).map_or(self.text.len(), |next| next - 1);
            return self.line_starts[line - 1].max(block.range.start).min(end)..end;
        }
        let boundary = regex!(r"[.!?][*_)]*\s+[A-Z`*(\[]");
        let mut sentence = block.range.clone();
        for found in boundary.find_iter(self.source(block)) {
            let next = block.range.start + found.end() - 1;
            if regex!(r"(e\.g|i\.e|vs)$").is_match(&self.text[sentence.start..block.range.start + found.start()]) {
                continue;
            }
            if next > offset {
                sentence.end = next;
                break;
            }
            sentence.start = next;
        }
        sentence
    }

    pub fn spans(&self) -> impl Iterator<Item = (&Block, &Span)> {
        self.blocks.iter().flat_map(|block| block.spans.iter().map(move |span| (block, span)))
    }

    /// Each heading of `level`, with the part of the file that it heads.
    pub fn sections(&self, level: usize) -> Vec<(&Block, Range<usize>)> {
        let breaks: Vec<&Block> =
            self.blocks.iter().filter(|block| matches!(block.kind, BlockKind::Heading(own) if own <= level)).collect();
        let ends = breaks.iter().skip(1).map(|next| next.range.start).chain([self.text.len()]);
        let sections = breaks.iter().zip(ends).map(|(&heading, end)| (heading, heading.range.start..end));
        sections.filter(|(heading, _)| heading.kind == BlockKind::Heading(level)).collect()
    }
}

impl Block {
    pub fn is_heading(&self) -> bool {
        matches!(self.kind, BlockKind::Heading(_))
    }

    /// Its words, without markup.
    pub fn words(&self) -> String {
        let shown = self.spans.iter().filter(|span| span.kind != SpanKind::Link);
        shown.flat_map(|span| span.text.split_whitespace()).collect::<Vec<_>>().join(" ")
    }
}

/// The text between the `---` lines that open a file, and the offset after them.
pub fn front_matter(text: &str) -> Option<(&str, usize)> {
    let found = regex!(r"(?s)\A---[ \t]*\n(|.*?\n)---[ \t]*(?:\n|\z)").captures(text)?;
    Some((found.get(1)?.as_str(), found.get_match().end()))
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    blocks: Vec<Block>,
    is_open: bool,
    in_link: bool,
    headings: Vec<usize>,
    /// For each open list or table, the block that introduces it.
    containers: Vec<Option<usize>>,
}

impl Builder<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let level = level as usize;
                self.headings.retain(|&open| matches!(self.blocks[open].kind, BlockKind::Heading(own) if own < level));
                self.open(BlockKind::Heading(level), range, self.headings.last().copied());
                self.headings.push(self.blocks.len() - 1);
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let language = match kind {
                    CodeBlockKind::Fenced(info) => info.split([' ', ',', '{']).next().unwrap_or("").to_lowercase(),
                    CodeBlockKind::Indented => String::new(),
                };
                self.open(BlockKind::Code(language), range, self.lead_in());
            }
            Event::Start(Tag::List(_) | Tag::Table(_)) => {
                self.containers.push(self.lead_in());
                self.is_open = false;
            }
            Event::End(TagEnd::List(_) | TagEnd::Table) => _ = self.containers.pop(),
            Event::End(TagEnd::TableHead) => {
                let header = self.blocks.len().checked_sub(1);
                self.containers.pop();
                self.containers.push(header);
                self.is_open = false;
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Item | TagEnd::TableRow,
            ) => {
                self.is_open = false;
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let at = self.text[range.clone()].rfind(dest_url.as_ref()).map_or(range.start, |at| range.start + at);
                self.span(SpanKind::Link, &dest_url, range.clone());
                if let Some(link) = self.blocks.last_mut().and_then(|block| block.spans.last_mut()) {
                    link.range.start = at;
                }
                self.in_link = true;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.in_link = false,
            Event::Code(code) => self.span(if self.in_link { SpanKind::Label } else { SpanKind::Code }, &code, range),
            Event::Text(_) | Event::InlineHtml(_) if self.text[range.clone()].starts_with("<!--") => {}
            Event::Text(_) | Event::InlineHtml(_) => self.text(range),
            _ => {}
        }
    }

    /// The block just before, if it is prose; else the heading.
    fn lead_in(&self) -> Option<usize> {
        let previous =
            self.blocks.len().checked_sub(1).filter(|&previous| self.blocks[previous].kind == BlockKind::Prose);
        previous.or(self.headings.last().copied())
    }

    fn open(&mut self, kind: BlockKind, range: Range<usize>, parent: Option<usize>) {
        self.blocks.push(Block { kind, range, spans: Vec::new(), parent });
        self.is_open = true;
    }

    fn text(&mut self, range: Range<usize>) {
        let source = &self.text[range.clone()];
        if self.is_open && self.blocks.last().is_some_and(|block| matches!(block.kind, BlockKind::Code(_))) {
            let mut start = range.start;
            for line in source.split_inclusive('\n') {
                self.span(SpanKind::Line, line.trim_end(), start..start + line.len());
                start += line.len();
            }
            return;
        }
        let kind = if self.in_link { SpanKind::Label } else { SpanKind::Text };
        // The parser breaks text at characters that might have been markup.
        match self.blocks.last_mut().and_then(|block| Some((block.spans.last_mut()?, &mut block.range))) {
            Some((last, block)) if self.is_open && last.kind == kind && last.range.end == range.start => {
                last.text.push_str(source);
                (last.range.end, block.end) = (range.end, block.end.max(range.end));
            }
            _ => self.span(kind, source, range),
        }
    }

    fn span(&mut self, kind: SpanKind, text: &str, range: Range<usize>) {
        if !self.is_open {
            let parent = self.containers.last().copied().unwrap_or(self.headings.last().copied());
            self.open(BlockKind::Prose, range.clone(), parent);
        }
        if let Some(block) = self.blocks.last_mut() {
            block.range.end = block.range.end.max(range.end);
            block.spans.push(Span { kind, text: text.to_owned(), range });
        }
    }
}

/// Whether a code block holds commands, and not a program or data.
pub fn is_shell(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Code(language) if matches!(&**language, "sh" | "bash" | "shell" | "zsh" | "fish" | "console" | "shell-session" | "powershell" | "pwsh"))
}

/// Whether a code block does not say what it holds.
pub fn is_unlabelled(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Code(language) if matches!(&**language, "" | "text" | "txt" | "plaintext" | "plain" | "tree"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_knows_its_parent_its_lead_in_and_its_headings() {
        let document = Document::parse("---\na: b\n---\n# Top\n## Sub\nNever:\n\n- outer\n  - inner `x.rs`\n".into());
        let (block, span) = document.spans().find(|(_, span)| span.kind == SpanKind::Code).unwrap();
        assert_eq!(document.lead_ins(block).map(Block::words).collect::<Vec<_>>(), ["outer", "Never:", "Sub", "Top"]);
        assert_eq!(document.line_at(span.range.start), 9);
    }

    #[test]
    fn text_inside_tags_is_read_and_comments_are_not() {
        let document = Document::parse("<rules>\nUse `a`.\n</rules>\n\n<!-- Use `b`. -->\n".into());
        let code: Vec<_> =
            document.spans().filter(|(_, span)| span.kind == SpanKind::Code).map(|(_, s)| &s.text).collect();
        assert_eq!(code, ["a"]);
    }

    #[test]
    fn a_sentence_does_not_end_at_an_abbreviation() {
        let document = Document::parse("One. Use a file, e.g. `a.rs`. Three.".into());
        let sentence = document.sentence(&document.blocks[0], document.text.find("a.rs").unwrap());
        assert_eq!(&document.text[sentence], "Use a file, e.g. `a.rs`. ");
    }
}
