use apex_guides::markdown::BlockKind;
use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_model::Regex;
use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::toolchains::{Pin, TOOLCHAINS, Toolchain};

pub const INFO: RuleInfo = RuleInfo {
    id: "version-mismatch",
    subcategory: Subcategory::StaleDocs,
    summary: "An instruction states a toolchain version that the pinned one contradicts.",
    why: "An agent installs that version, or writes code for it.",
    example: "`AGENTS.md` says Go 1.21, and `go.mod` requires 1.24",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for toolchain in &TOOLCHAINS {
        let pins = toolchain.pins(facts.files);
        if pins.is_empty() {
            continue;
        }
        let stated = format!(
            r"(?i)(?:^|[^a-z0-9_/@.-])(?:{})[*`]*(?: version)?[*:`]* *[(`]?(>=|≥)? *v?([0-9]+(?:\.[0-9]+)*)(?:\.x)?`?(\+| or (?:later|newer|higher|above))?",
            toolchain.spelling
        );
        let stated = Regex::new(&stated).expect("a valid built-in pattern");
        for guide in facts.eager_guides() {
            let document = &guide.file.document;
            for block in document.blocks.iter().filter(|block| block.kind == BlockKind::Prose) {
                for claim in stated.captures_iter(document.source(block)) {
                    let place = Place {
                        document,
                        block,
                        offset: block.range.start + claim.get(2).map_or(0, |version| version.start()),
                    };
                    let is_minimum = claim.get(1).or(claim.get(3)).is_some()
                        || regex!(r"(?i)minimum|at least|msrv|support").is_match(place.sentence());
                    let pin =
                        toolchain.version(&claim[2]).and_then(|version| contradiction(&pins, &version, is_minimum));
                    found.extend(
                        pin.filter(|_| states_requirement(&place))
                            .map(|pin| problem(guide, toolchain, &place, &claim[2], pin)),
                    );
                }
            }
        }
    }
    found
}

/// A sentence about what a version added, or a list of versions, states no requirement.
fn states_requirement(place: &Place) -> bool {
    let sentence = place.sentence();
    let is_about_features = regex!(r"(?i)\b(since|added|introduced|features?|syntax|before|prior|older|until|dropped|if|when|on|for|in|idioms?|style)\b").is_match(sentence);
    let is_range = regex!(r"[0-9]\+?\s*(,|/|-|–|and|or|to|through)\s*v?[0-9]").is_match(sentence);
    let requires = regex!(r"(?i)\b(require[sd]?|needs?|minimum|written in|built (with|on|in))\b").is_match(sentence);
    (requires || !is_about_features) && !is_range && !place.is_negated() && !place.is_example() && !place.is_elsewhere()
}

/// The pin to cite, when no pin in the repository allows the claim.
fn contradiction<'a>(pins: &'a [Pin], stated: &[u32], is_minimum: bool) -> Option<&'a Pin> {
    let lowest = pins.iter().min_by_key(|pin| (&pin.version, pin.file.len()))?;
    let floor = pins.iter().filter(|pin| pin.is_minimum).min_by_key(|pin| (&pin.version, pin.file.len()));
    match floor {
        Some(floor) => (stated < lowest.version.as_slice()).then_some(floor),
        None => (!is_minimum && pins.iter().all(|pin| pin.version != stated)).then_some(lowest),
    }
}

fn problem(guide: &Guide, toolchain: &Toolchain, place: &Place, stated: &str, pin: &Pin) -> Problem {
    let (tool, name, verb) = (toolchain.name, code(guide.name()), if pin.is_minimum { "requires" } else { "pins" });
    INFO.problem(
        "version",
        &format!("{tool} in {}", guide.original),
        format!("{name} says {tool} {stated}, and {} {verb} {}", code(&pin.file), pin.written),
    )
    .cite(guide.file.quote(place.line(), stated, format!("States {tool} {stated}")))
    .cite(Evidence::setting(&pin.file, pin.line, format!("This {verb} {tool} {}", pin.written)))
    .impact(guide.impact().min(4), guide.file.when_loaded())
    .effort(1, "One line.")
    .action(
        ActionType::AddDocs,
        format!("Point line {} at {} for the {tool} version", place.line(), code(&pin.file)),
        "A pointer cannot go out of date, as a copied number does.",
    )
    .example_fix(format!("{tool}: the version in `{}`", pin.file))
}
