//! Finds the `apex-accept` comments in the files that evidence cites.

use std::collections::BTreeSet;

use apex_files::Files;
use apex_model::{AcceptComment, Acceptance, Acceptances, Evidence, redact, regex};

/// The acceptances of the settings, and those in the file that each list of evidence cites first.
pub fn around<'a>(cited: impl Iterator<Item = &'a [Evidence]>, settings: &[Acceptance], files: &Files) -> Acceptances {
    let cited: BTreeSet<&str> =
        cited.filter_map(|evidence| Some(evidence.iter().find_map(Evidence::place)?.0)).collect();
    let quoted = |accept: &Acceptance| Acceptance {
        key: accept.key.as_deref().map(redact::key),
        reason: redact::prose(&accept.reason),
        ..accept.clone()
    };
    Acceptances {
        settings: settings.iter().map(quoted).collect(),
        comments: cited.into_iter().flat_map(|file| comments(file, &files.text(file).unwrap_or_default())).collect(),
    }
}

/// A comment covers its own line, or the next one when it stands alone. `apex-accept-file` covers them all.
fn comments(file: &str, content: &str) -> Vec<AcceptComment> {
    if memchr::memmem::find(content.as_bytes(), b"apex-accept").is_none() {
        return Vec::new();
    }
    let marker = regex!(r"(?:<!--|//|#|/\*|--)\s*apex-accept(-file)? +([a-z0-9/, -]+):(.*?)(?:-->|\*/|$)");
    let lines: Vec<&str> = content.lines().collect();
    // Read from the end, so that the next line with content is known.
    let (mut found, mut next) = (Vec::new(), lines.len() + 1);
    for (index, line) in lines.iter().enumerate().rev().filter(|(_, line)| !line.trim().is_empty()) {
        if !line.contains("apex-accept") {
            next = index + 1;
        } else if let Some(comment) = marker.captures(line).filter(|comment| !comment[3].trim().is_empty()) {
            let stands_alone = line[..comment.get_match().start()].trim().is_empty();
            found.push(AcceptComment {
                file: file.to_owned(),
                line: comment.get(1).is_none().then_some(if stands_alone { next } else { index + 1 }),
                rules: comment[2].split(',').map(|rule| rule.trim().to_owned()).collect(),
                reason: redact::prose(comment[3].trim()),
            });
        }
    }
    found.reverse();
    found
}
