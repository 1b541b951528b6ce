//! Markdown as blocks that remember where they stand: under which heading, and after which lead-in.

use std::hash::Hash;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use apex_files::cache::{Cache, hash_of};
use apex_model::{Regex, redact, regex};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::blocks;
pub use crate::blocks::{Block, BlockKind, Span, SpanKind};

/// Codex reads 32 KiB of a guide, and the longest real ones have about 200.
const LARGEST_DOCUMENT: usize = 1 << 20;

#[derive(Default)]
pub struct Document {
    pub text: String,
    pub blocks: Vec<Block>,
    /// Where the text after the front matter starts.
    pub body: usize,
    /// It is past a limit, and has no blocks.
    pub is_refused: bool,
    line_starts: Vec<usize>,
    has_secret: OnceLock<bool>,
    /// With the hash that stands for this document in it.
    cache: Option<(Arc<Cache>, u128)>,
}

impl Document {
    pub fn parse(text: String) -> Self {
        Self::recall_or_parse(text, &Cache::default())
    }

    pub fn recall_or_parse(text: String, cache: &Cache) -> Self {
        if text.len() > LARGEST_DOCUMENT {
            return Self::refused(text);
        }
        let body = front_matter(&text).map_or(0, |(_, body)| body);
        let Some(blocks) = blocks::read(&text, body, cache) else { return Self::refused(text) };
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

    /// Like [`Self::remember`], for a result that quotes it. A credential may be known only by the words around it, so
    /// nothing is kept from a document that has one anywhere.
    pub fn remember_quotes<T: Serialize + DeserializeOwned>(&self, key: impl Hash, work: impl FnOnce() -> T) -> T {
        let has_secret = self.has_secret.get_or_init(|| self.remember("has secret", || redact::has_secret(&self.text)));
        if *has_secret { work() } else { self.remember(key, work) }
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

/// The text between the `---` lines that open a file, and the offset after them.
pub fn front_matter(text: &str) -> Option<(&str, usize)> {
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t', '\n']) == "---";
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|first| is_fence(first))?.len();
    let mut end = start;
    for line in lines {
        if is_fence(line) {
            return Some((&text[start..end], end + line.len()));
        }
        end += line.len();
    }
    None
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
