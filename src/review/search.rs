//! Finds a quote in a file, however its lines are indented or wrapped.

use apex_model::{digest, regex, text};

/// A quote with parts left out must still be of one passage.
pub const MOST_LINES: usize = 40;
const MOST_BYTES: usize = 8000;
/// A piece with fewer characters than this, spaces aside, is found by chance, unless it is a whole line.
pub const SHORTEST_PIECE: usize = 8;
const CONTEXT_DIGITS: usize = 8;

/// From 1, and both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Lines {
    pub fn overlap(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

impl std::fmt::Display for Lines {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.first == self.last {
            true => write!(formatter, "{}", self.first),
            false => write!(formatter, "{}-{}", self.first, self.last),
        }
    }
}

/// The verbatim parts of a snippet, in order.
pub struct Pieces(Vec<String>);

impl Pieces {
    pub fn of(snippet: &str) -> Self {
        Self(regex!(r"…|\[redacted\]").split(snippet).map(text::squeeze).filter(|piece| !piece.is_empty()).collect())
    }

    pub fn is_short(&self) -> bool {
        self.0.iter().all(|piece| piece.chars().filter(|c| *c != ' ').count() < SHORTEST_PIECE)
    }

    /// A quick test, which spares most files the search.
    pub fn may_be_in(&self, content: &str) -> bool {
        self.0.iter().flat_map(|piece| piece.split(' ')).all(|word| content.contains(word))
    }

    pub fn are_all_in(&self, content: &str) -> bool {
        let content = text::squeeze(content);
        self.0.iter().all(|piece| content.contains(piece))
    }
}

/// A file as one line, with one space for each run of white space.
pub struct Searchable {
    text: String,
    /// For each line that is not blank: where it starts in `text`, and its number.
    starts: Vec<(usize, usize)>,
}

impl Searchable {
    pub fn of(content: &str) -> Self {
        let (mut joined, mut starts) = (String::new(), Vec::new());
        for (line, number) in content.split('\n').zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            starts.push((joined.len(), number));
            joined.extend(line.split_whitespace().flat_map(|word| [word, " "]));
        }
        Self { text: joined, starts }
    }

    /// Every place of the pieces, and at most one that starts in each line.
    pub fn find(&self, pieces: &Pieces) -> Vec<Lines> {
        let Some((opening, rest)) = pieces.0.split_first() else { return Vec::new() };
        let (mut found, mut from, is_short) = (Vec::new(), 0, pieces.is_short());
        while let Some(start) = self.text[from..].find(opening).map(|at| from + at) {
            let index = self.index_at(start);
            from = self.starts.get(index + 1).map_or(self.text.len(), |(next, _)| *next);
            let near = &self.text[..self.text.ceil_char_boundary(start + opening.len() + MOST_BYTES)];
            let after = |end: usize, piece: &String| Some(end + near[end..].find(piece)? + piece.len());
            let Some(end) = rest.iter().try_fold(start + opening.len(), after) else { continue };
            let lines = Lines { first: self.starts[index].1, last: self.starts[self.index_at(end - 1)].1 };
            let is_whole_line =
                rest.is_empty() && self.line(index) == opening && opening.contains(char::is_alphanumeric);
            if lines.last - lines.first < MOST_LINES && (!is_short || is_whole_line) {
                found.push(lines);
            }
        }
        found
    }

    /// A hash of the lines around `lines`, which tells one instance of a text from another.
    pub fn context(&self, lines: Lines) -> String {
        let before = self.starts.partition_point(|(_, number)| *number < lines.first).checked_sub(1);
        let after = self.starts.partition_point(|(_, number)| *number <= lines.last);
        let around = format!("{}\n{}", before.map_or("", |index| self.line(index)), self.line(after));
        digest::sha256_hex(around)[..CONTEXT_DIGITS].to_owned()
    }

    fn index_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|(start, _)| *start <= offset) - 1
    }

    /// Empty past the end.
    fn line(&self, index: usize) -> &str {
        let start = |index: usize| self.starts.get(index).map_or(self.text.len(), |(start, _)| *start);
        self.text[start(index)..start(index + 1)].trim_end()
    }
}
