//! A parsed file, with the line of each value in it.

use std::ops::Deref;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde_json::Value;

/// Where a value is written. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    /// The line of its key, or its own first line if it has no key.
    pub key: usize,
    pub value: usize,
    /// Each line of the text is a line of the file, as in YAML's `|`.
    pub is_line_for_line: bool,
}

impl Lines {
    pub(super) fn at(line: usize) -> Self {
        Self { key: line, value: line, is_line_for_line: false }
    }
}

/// A value as a parser gives it.
#[derive(Clone)]
pub(super) struct Node {
    pub lines: Lines,
    pub content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Scalar(Value),
    List(Vec<Node>),
    Table(IndexMap<String, Node>),
}

impl Node {
    pub fn new(line: usize, content: Content) -> Self {
        Self { lines: Lines::at(line), content }
    }

    pub fn with_key_at(self, line: usize) -> Self {
        Self { lines: Lines { key: line, ..self.lines }, ..self }
    }

    /// Adds the lines of each value to `lines`, parents first.
    fn into_value(self, lines: &mut Vec<Lines>) -> Value {
        lines.push(self.lines);
        match self.content {
            Content::Scalar(value) => value,
            Content::List(items) => items.into_iter().map(|item| item.into_value(lines)).collect(),
            Content::Table(fields) => fields.into_iter().map(|(key, field)| (key, field.into_value(lines))).collect(),
        }
    }
}

#[derive(Debug, Default)]
pub struct Located {
    /// Boxed and never changed, so the address of each part identifies it.
    value: Box<Value>,
    by_address: HashMap<usize, Lines>,
}

impl Located {
    pub(super) fn new(root: Node) -> Self {
        let mut lines = Vec::new();
        let value = Box::new(root.into_value(&mut lines));
        let (mut by_address, mut pending) = (HashMap::default(), vec![&*value]);
        for lines in lines {
            let Some(part) = pending.pop() else { break };
            by_address.insert(address(part), lines);
            pending.extend(part.as_array().into_iter().flatten().rev());
            pending.extend(part.as_object().into_iter().flat_map(|fields| fields.values().rev()));
        }
        Self { value, by_address }
    }

    /// `part` is a reference into this value, not a copy. One that is missing from the file is on line 1.
    pub fn lines(&self, part: &Value) -> Lines {
        self.by_address.get(&address(part)).copied().unwrap_or(Lines::at(1))
    }

    /// The line of `part`'s key, or of `part` itself in a list.
    pub fn line(&self, part: &Value) -> usize {
        self.lines(part).key
    }

    pub fn into_value(self) -> Value {
        *self.value
    }
}

impl Deref for Located {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.value
    }
}

fn address(part: &Value) -> usize {
    std::ptr::from_ref(part).addr()
}
