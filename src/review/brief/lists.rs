//! The ranked lists of a brief, and how they share its room.

use apex_model::words::{self, clip, thousands};

use crate::render::one_line;

/// In characters. No one entry may crowd out the others.
const LONGEST_ENTRY: usize = 400;
const LONGEST_NAME: usize = 100;

pub struct List {
    title: &'static str,
    /// What the entries are, or why there are none.
    lead: String,
    /// The most important first, each as a whole line.
    entries: Vec<String>,
    /// Its part of the room, against those of the others.
    share: usize,
    most: usize,
}

impl List {
    /// `empty` stands in for `lead` if there are no entries.
    pub fn new(title: &'static str, share: usize, [lead, empty]: [&str; 2], entries: Vec<String>) -> Self {
        let lead = one_line(if entries.is_empty() { empty } else { lead });
        let entries = entries.iter().map(|entry| format!("- {}\n", clip(&one_line(entry), LONGEST_ENTRY))).collect();
        Self { title, lead, entries, share, most: usize::MAX }
    }

    /// However much room there is.
    pub fn at_most(self, most: usize) -> Self {
        Self { most, ..self }
    }

    fn write(&self, shown: usize) -> String {
        let left_out = match self.entries.len() - shown {
            0 => String::new(),
            number => format!("- Left out: {} more.\n", thousands(number as u64)),
        };
        let gap = if self.entries.is_empty() { "" } else { "\n" };
        format!("## {}\n\n{}\n\n{}{left_out}{gap}", self.title, self.lead, self.entries[..shown].concat())
    }
}

/// Text from the repository, as short quoted data.
pub fn name(text: &str) -> String {
    words::code(&clip(&apex_model::redact::name(text), LONGEST_NAME))
}

/// The lists, with entries of at most `room` characters in all. What one list leaves of its share goes to the others.
pub fn fit(lists: &[List], mut room: usize) -> String {
    let (mut shown, mut used) = (vec![0; lists.len()], vec![0; lists.len()]);
    loop {
        let next = |at: usize| Some((at, lists[at].entries.get(shown[at])?.chars().count()));
        let fitting = (0..lists.len())
            .filter(|at| shown[*at] < lists[*at].most)
            .filter_map(next)
            .filter(|(_, size)| *size <= room);
        let Some((at, size)) = fitting.min_by_key(|(at, _)| used[*at] / lists[*at].share) else { break };
        (shown[at], used[at], room) = (shown[at] + 1, used[at] + size, room - size);
    }
    lists.iter().zip(shown).map(|(list, shown)| list.write(shown)).collect()
}
