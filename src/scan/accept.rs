//! Finds the reason, in the settings or in a comment, for which a repository lives with an insight.

use apex_files::Files;
use apex_model::{Evidence, path, regex};

use crate::settings::Acceptance;

pub fn reason(
    rule: &str,
    key: &str,
    evidence: &[Evidence],
    acceptances: &[Acceptance],
    files: &Files,
) -> Option<String> {
    let place = evidence.iter().find_map(Evidence::place);
    let is_at = |pattern: &String| {
        let glob = path::glob(pattern.trim_start_matches("./").trim_matches('/'));
        glob.zip(place).is_some_and(|(glob, (file, _))| path::upwards(file).any(|part| glob.is_match(part)))
    };
    let in_settings = acceptances.iter().find(|accept| {
        accept.key.as_ref().is_none_or(|own| own == key)
            && accept.rule.as_ref().is_none_or(|own| own == rule)
            && accept.path.as_ref().is_none_or(is_at)
    });
    in_settings.map(|accept| accept.reason.clone()).or_else(|| {
        let (file, line) = place?;
        in_comment(&files.text(file)?, line, rule)
    })
}

/// A comment covers its own line, or the next one when it stands alone. `apex-accept-file` covers them all.
fn in_comment(content: &str, cited: Option<usize>, rule: &str) -> Option<String> {
    let marker = regex!(r"(?:<!--|//|#|/\*|--)\s*apex-accept(-file)? +([a-z0-9/, -]+):(.*?)(?:-->|\*/|$)");
    let lines: Vec<&str> = content.lines().collect();
    lines.iter().enumerate().filter(|(_, line)| line.contains("apex-accept")).find_map(|(index, line)| {
        let found = marker.captures(line)?;
        let stands_alone = line[..found.get_match().start()].trim().is_empty();
        let next =
            (index + 1..lines.len()).find(|&at| !lines[at].trim().is_empty() && !lines[at].contains("apex-accept"));
        let covered = if stands_alone { next } else { Some(index) };
        let covers = found.get(1).is_some() || cited.is_none() || covered.map(|index| index + 1) == cited;
        let reason = found[3].trim();
        (covers && !reason.is_empty() && found[2].split(',').any(|named| named.trim() == rule))
            .then(|| reason.to_owned())
    })
}
