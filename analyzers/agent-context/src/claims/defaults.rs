//! Claims about the default of a setting, or the value of a constant.

use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_model::regex;
use apex_model::words::code;

use super::checked::{Checked, Contradiction, Outcome, Said, is_prose, matches};
use crate::model::Model;
use crate::search::{Hit, Index};

/// Units that a guide may use in place of the code's: thousands, kibibytes, minutes and so on.
const UNITS: [f64; 9] = [1.0, 60.0, 100.0, 1e3, 1024.0, 3600.0, 6e4, 1e6, 1_048_576.0];

/// The detail is the stated value.
pub fn read<'a>(model: &'a Model<'a>) -> Vec<Said<'a, String>> {
    let in_prose = regex!(
        r"`([A-Za-z]\w*[_a-z][A-Z_]\w+|[a-z]+_\w+|[A-Z]+_\w+)`[^`\n]{0,90}?\b[Dd]efaults?(?: to| is| of|:|=)?[ *`'\x22]+(-?[0-9][0-9_,.]*[0-9]|[0-9]|(?i:true|false))\b"
    );
    let in_code =
        regex!(r"(?m)^(?:export )?([A-Z]+_\w+)=.*#.*\b[Dd]efaults?(?: to| is|:)? +([0-9]+|(?i:true|false))\b");
    let constant = regex!(r"`([A-Z]+_[A-Z_]+)(?:` \(`?| = |` = `?|` is `?)([0-9][0-9_,.]*[0-9]|[0-9])\b");
    let mut found = Vec::new();
    for guide in model.own_guides() {
        let stated = [
            matches(guide, in_prose, is_prose),
            matches(guide, constant, is_prose),
            matches(guide, in_code, |block| !is_prose(block)),
        ];
        found.extend(
            // "10/20" gives the defaults of two names.
            stated
                .iter()
                .flatten()
                .filter(|(place, claim)| {
                    !place.document.source(place.block)[claim.get_match().end()..].starts_with(['/', '-', '–', 'x'])
                })
                .map(|(place, claim)| Said::new(guide, *place, &claim[1]).with(claim[2].to_owned())),
        );
        found.extend(in_tables(guide));
    }
    found
}

/// The rows of tables that have a column of defaults.
fn in_tables<'a>(guide: &'a Guide<'a>) -> impl Iterator<Item = Said<'a, String>> {
    let document = &guide.file.document;
    let cells = |block: &apex_guides::markdown::Block| {
        let row = apex_model::text::line(&document.text, document.line_at(block.range.start)).trim();
        row.strip_prefix('|')
            .map(|row| row.split('|').map(|cell| cell.trim_matches([' ', '`', '*'])).collect::<Vec<_>>())
    };
    let has_defaults = guide.file.lower_case().contains("| default");
    document.blocks.iter().filter(move |_| has_defaults).filter_map(move |block| {
        let column = cells(document.lead_ins(block).next()?)?
            .iter()
            .position(|title| title.to_lowercase().starts_with("default"))?;
        let row = cells(block)?;
        let (name, value) = (row.first()?, row.get(column)?);
        let is_claim = regex!(r"^[A-Za-z]\w*(_|[a-z][A-Z])\w+$").is_match(name)
            && regex!(r"^([0-9][0-9_,.]*|(?i:true|false))$").is_match(value);
        is_claim.then(|| {
            Said::new(guide, Place { document, block, offset: block.range.start }, name).with((*value).to_owned())
        })
    })
}

pub fn check<'a>(model: &Model, index: &Index, read: &[Said<'a, String>]) -> Vec<Checked<'a, Contradiction>> {
    let outcome = |said: &Said<String>| {
        let (name, stated) = (said.written.as_str(), said.detail.as_str());
        let hits = index.hits(name).unwrap_or_default();
        let declared: Vec<(&Hit, &str)> = hits.iter().filter_map(|hit| Some((hit, declared_value(hit)?))).collect();
        let has_it =
            |hit: &Hit| regex!(r"[\w.]+").find_iter(hit.rest_of_line()).any(|word| is_same(word.as_str(), stated));
        match (declared.iter().find(|(_, value)| is_same(value, stated)), declared.first()) {
            (Some((hit, _)), _) => Outcome::True(format!("{} declares it so", code(hit.file))),
            _ if !said.place.is_statement() => Outcome::NO_STATEMENT,
            (_, Some((hit, actual)))
                if !hits.iter().any(has_it) && declared.iter().all(|(_, other)| is_same(other, actual)) =>
            {
                Outcome::contradicted(
                    name,
                    (stated, actual),
                    model.quote(hit.file, hit.line, format!("The code says {actual}")),
                )
            }
            _ => Outcome::Unknown("the code gives it no one plain value"),
        }
    };
    read.iter().map(|said| said.is(outcome(said))).collect()
}

/// The literal that a declaration gives, or that stands in for a missing variable. An argument in a call is neither.
fn declared_value<'h>(hit: &'h Hit) -> Option<&'h str> {
    const VALUE: &str = r#"["']?(-?[0-9][0-9_.]*|(?i:true|false))["']?[ \t]*(?:[,;)}#\n]|//|$)"#;
    let typed = regex!(&format!(r"^\??: *[\w\[\]|. ]+ = (?:Field\(\s*(?:default=)?)?{VALUE}"));
    let assigned = regex!(&format!(r"^ += {VALUE}"));
    let fallback = regex!(&format!(r#"^(?:["']\s*,|["']?[\])]* *(?:\?\?|\|\||or\b)|["']\) *\{{) *{VALUE}"#));
    let is_read = regex!(r#"(?i)env(iron)?\w*(\.\w+)?[(\[.]["']?$|(options|opts|config)\.$"#).is_match(&hit.before);
    let is_declared = regex!(r"^\s*((export|pub|public|private|static|final|readonly|const|val|int|long) +)+$|^$")
        .is_match(&hit.before);
    let found = typed.captures(&hit.after).or_else(|| {
        if is_read { fallback.captures(&hit.after) } else { assigned.captures(&hit.after).filter(|_| is_declared) }
    });
    Some(found?.get(1)?.as_str())
}

fn is_same(a: &str, b: &str) -> bool {
    let number = |text: &str| match text.to_lowercase().as_str() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        digits => digits.replace(['_', ','], "").parse::<f64>().ok(),
    };
    number(a).zip(number(b)).is_some_and(|(a, b)| UNITS.iter().any(|unit| a * unit == b || b * unit == a))
}
