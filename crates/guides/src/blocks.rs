//! Splits Markdown into blocks and spans.

use std::ops::Range;

use apex_files::cache::{Cache, keep_out_if_secret};
use apex_model::regex;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

/// Each mention is read with the words around it, so the work grows with the product of these.
const LONGEST_PARAGRAPH: usize = 32 << 10;
const MOST_MENTIONS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockKind {
    Heading(usize),
    /// A paragraph, a list item or a table row.
    Prose,
    /// A fenced or indented block, with its language in lower case.
    Code(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Span {
    pub kind: SpanKind,
    #[serde(skip)]
    pub text: String,
    /// Where it is in the file.
    pub range: Range<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub kind: BlockKind,
    pub range: Range<usize>,
    pub spans: Vec<Span>,
    /// The block that introduces it: a parent item, the paragraph before a list or code, or the heading.
    pub parent: Option<usize>,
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

/// How the cache has a span's text: by its place where it can, so that a guide's secrets stay out.
#[derive(Serialize, Deserialize)]
enum KeptText {
    At(Range<usize>),
    Rewritten(String),
}

/// The blocks of `text` from the offset `body` on. `None` if it is past a limit.
pub fn read(text: &str, body: usize, cache: &Cache) -> Option<Vec<Block>> {
    let keep = |block: &Block, span: &Span| match text.get(span.range.clone()).and_then(|own| own.find(&span.text)) {
        Some(at) => KeptText::At(span.range.start + at..span.range.start + at + span.text.len()),
        None => {
            [&text[block.range.clone()], &span.text].into_iter().for_each(keep_out_if_secret);
            KeptText::Rewritten(span.text.clone())
        }
    };
    let with_texts = |blocks: Vec<Block>| {
        let texts = blocks.iter().flat_map(|block| block.spans.iter().map(move |span| keep(block, span)));
        (Vec::from_iter(texts), blocks)
    };
    let (texts, mut blocks) = cache.remember(("blocks", text), || parse(text, body).map(with_texts))?;
    for (span, kept) in blocks.iter_mut().flat_map(|block| &mut block.spans).zip(texts) {
        span.text = match kept {
            KeptText::At(range) => text[range].to_owned(),
            KeptText::Rewritten(own) => own,
        };
    }
    Some(blocks)
}

fn parse(text: &str, body: usize) -> Option<Vec<Block>> {
    // Guides wrap Markdown in tags such as `<rules>`, and agents read what is inside them.
    let untagged = regex!(r"(?m)^([ \t]*)<([A-Za-z/])").replace_all(&text[body..], "$1($2");
    let mut builder = Builder { text, ..Builder::default() };
    for (event, range) in Parser::new_ext(&untagged, Options::ENABLE_TABLES).into_offset_iter() {
        builder.take(event, range.start + body..range.end + body);
    }
    let blocks = builder.blocks;
    let spans = blocks.iter().flat_map(|block| &block.spans);
    let mentions = spans.filter(|span| matches!(span.kind, SpanKind::Code | SpanKind::Link));
    let is_too_long =
        |block: &Block| !matches!(block.kind, BlockKind::Code(_)) && block.range.len() > LONGEST_PARAGRAPH;
    (mentions.count() <= MOST_MENTIONS && !blocks.iter().any(is_too_long)).then_some(blocks)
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
