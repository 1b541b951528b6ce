//! What `apex diff` prints.

use apex_model::baseline::{Comparison, Difference, Entry};
use apex_model::words::{self, code_list, slug};

use super::detail::short_place;
use super::one_line;
use super::style::{BOLD, DIM, severity_style};

const NAMED_KEYS: usize = 5;
const USUAL_CAUSES: [&str; 3] = ["repository", "settings", "apex"];

pub fn text(comparison: &Comparison) -> String {
    let mut lines = vec![format!("{BOLD}{}{BOLD:#}", comparison.tally())];
    lines.extend(explanation(comparison).map(|sentence| one_line(&sentence)));
    for (heading, differences) in [("New", &comparison.new), ("Changed", &comparison.changed)] {
        lines.extend((!differences.is_empty()).then(|| format!("\n{BOLD}{heading}{BOLD:#}")));
        lines.extend(differences.iter().flat_map(difference));
    }
    for (heading, entries) in [
        ("Fixed", &comparison.fixed),
        ("Accepted", &comparison.accepted),
        ("Not checked, as something that they rest on was not read", &comparison.unchecked),
        ("Still there, as marks on the code map", &comparison.marked),
    ] {
        lines.extend((!entries.is_empty()).then(|| format!("\n{BOLD}{heading}{BOLD:#}")));
        lines.extend(entries.iter().map(|entry| headline("", entry)));
    }
    lines.join("\n") + "\n"
}

/// Which inputs differ between the two scans, and which of the three usual causes do not.
pub fn explanation(comparison: &Comparison) -> Option<String> {
    let changed = comparison.inputs_changed.as_ref()?;
    let same: Vec<String> =
        USUAL_CAUSES.map(str::to_owned).into_iter().filter(|name| !changed.contains(name)).collect();
    Some(match (causes(changed), causes(&same)) {
        (None, _) => "The two scans had the same inputs.".to_owned(),
        (Some(changed), None) => format!("Changed: {changed}."),
        (Some(changed), Some(same)) => format!("Changed: {changed}. The same: {same}."),
    })
}

/// "the repository and the settings", unless there are none.
pub fn causes(names: &[String]) -> Option<String> {
    let word =
        |name: &String| if name == "apex" { name.clone() } else { format!("the {}", apex_model::scan::label(name)) };
    (!names.is_empty()).then(|| words::list(names.iter().map(word), usize::MAX))
}

fn headline(id: &str, entry: &Entry) -> String {
    let style = severity_style(entry.level);
    format!("{:5} {style}{:8}{style:#} {}", one_line(id), slug(entry.level), one_line(&entry.labelled_title()))
}

fn difference(difference: &Difference) -> Vec<String> {
    let Difference { id, entry, new_keys, fixed_keys, previous_level, .. } = difference;
    let mut notes = vec![short_place(&entry.location).to_owned()];
    if !new_keys.is_empty() && new_keys.len() < entry.keys.len() {
        notes.push(format!("new: {}", code_list(new_keys, NAMED_KEYS)));
    }
    notes.extend((!fixed_keys.is_empty()).then(|| format!("fixed: {}", code_list(fixed_keys, NAMED_KEYS))));
    notes.extend(previous_level.map(|level| format!("was {}", slug(level))));
    let notes = notes.iter().map(|note| format!("{:15}{DIM}{}{DIM:#}", "", one_line(note)));
    std::iter::once(headline(id, entry)).chain(notes).collect()
}
