//! Reads diagrams of folders, drawn with lines or by indentation alone.

use apex_model::regex;

use crate::markdown::Block;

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
        let parent = open.iter().map(|(_, name)| name.trim_end_matches('/')).collect::<Vec<_>>().join("/");
        found.push(Entry { name, offset: line.range.start, parent });
        open.push((depth, name));
    }
    found
}
