//! Reads diagrams of folders, drawn with lines or by indentation alone.

use apex_model::regex;

use crate::markdown::{Block, SpanKind};

pub const DRAWING: [char; 5] = ['├', '└', '─', '│', ' '];

pub struct Entry<'a> {
    pub name: &'a str,
    pub offset: usize,
    /// The names of the entries above it, joined.
    pub parent: String,
}

pub fn is_tree(block: &Block) -> bool {
    let count = |pattern: &apex_model::Regex| block.spans.iter().filter(|line| pattern.is_match(&line.text)).count();
    count(regex!(r"[├└]─|[|`+]-- ")) >= 2
        || count(regex!(r"^\s*[\w.@/-]+/(\s|$)")) >= 1
            && count(regex!(r"^\s*[\w.@/-]+(/|\.\w+)(\s\s|\s[#(←—-]|$)")) * 2 > block.spans.len()
}

pub fn entries(block: &Block) -> Vec<Entry<'_>> {
    let mut found = Vec::new();
    let mut open: Vec<(usize, &str)> = Vec::new();
    for line in &block.spans {
        let Some(parts) = regex!(r"^((?:[\s│├└─┬|]|[`+|]--+)*)(?:[📁📂📄] )?([^\s#,]+)").captures(&line.text)
        else {
            continue;
        };
        let (_, [drawing, name]) = parts.extract();
        // The remark on an entry goes on here.
        if drawing.contains('│') && !drawing.contains(['├', '└']) {
            continue;
        }
        let depth: usize = drawing.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        open.retain(|(outer, _)| *outer < depth);
        found.push(Entry { name, offset: line.range.start, parent: joined(&open) });
        open.push((depth, name));
    }
    found
}

/// A diagram whose entries each open a row of a table, or an item of a list.
#[derive(Default)]
pub struct Rows<'a> {
    /// Each with its depth.
    open: Vec<(usize, &'a str)>,
}

impl<'a> Rows<'a> {
    /// The entry that opens `block`, if it is drawn below a folder. Every block must pass here in order.
    pub fn entry(&mut self, block: &'a Block) -> Option<Entry<'a>> {
        let Some(first) = block.spans.first().filter(|span| span.kind == SpanKind::Code) else {
            self.open.clear();
            return None;
        };
        let name = first.text.trim_start_matches(DRAWING);
        let depth = first.text.chars().count() - name.chars().count();
        self.open.retain(|(outer, _)| *outer < depth);
        let is_rooted = self.open.first().is_some_and(|(depth, top)| *depth == 0 && top.ends_with('/'));
        let entry = is_rooted.then(|| Entry { name, offset: first.range.start, parent: joined(&self.open) });
        self.open.push((depth, name));
        entry
    }
}

fn joined(open: &[(usize, &str)]) -> String {
    open.iter().map(|(_, name)| name.trim_end_matches('/')).collect::<Vec<_>>().join("/")
}
