//! Claims about the version of a toolchain or a library.

use apex_commands::Library;
use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_model::pattern::built_in;
use apex_model::words::code;
use apex_model::{Evidence, path, regex};

use super::checked::{Checked, Contradiction, Outcome, Said, is_prose, matches};
use super::frameworks::FRAMEWORKS;
use super::toolchains::{Pin, TOOLCHAINS, Toolchain};
use super::tools::{area, is_advice};
use crate::model::Model;

/// How prose names the libraries that have no rival in [`FRAMEWORKS`], or more than one name.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("Laravel", "laravel/framework"),
    ("Livewire", "livewire/livewire"),
    ("Tailwind CSS", "tailwindcss"),
    ("Vue.js", "vue"),
    ("React Native", "react-native"),
    ("React Router", "react-router"),
];

/// What follows a name: a sign for a minimum, the version, and another such sign.
const VERSION: &str =
    r"[*`]*(?: version)?[*:`|]* *[(`]?(>=|≥)? *v?([0-9]+(?:\.[0-9]+)*)(?:\.x)?`?(\+| or (?:later|newer|higher|above))?";

pub fn check<'a>(model: &'a Model<'a>) -> Vec<Checked<'a, Contradiction>> {
    let guides = || model.eager_guides();
    let mut found = Vec::new();
    for toolchain in TOOLCHAINS {
        let pins = toolchain.pins(model.files);
        if pins.is_empty() {
            continue;
        }
        let stated = built_in(&format!(r"(?i)(?:^|[^a-z0-9_/@.-])({}){VERSION}", toolchain.spelling));
        for guide in guides() {
            found.extend(matches(guide, &stated, is_prose).iter().map(|(place, claim)| {
                let area = area(model, guide, place);
                let pins: Vec<&Pin> = pins.iter().filter(|pin| path::is_within(&pin.file, &area)).collect();
                Said::new(guide, *place, &claim[3]).is(of_toolchain(toolchain, &pins, place, claim))
            }));
        }
    }
    let stated = regex!(&format!(r"(?:^|[\s*`(|])((?:[A-Z][\w.]+ )?@?[A-Za-z][\w./-]*[A-Za-z]){VERSION}"));
    for guide in guides() {
        found.extend(
            matches(guide, stated, is_prose).iter().filter_map(|(place, claim)| of_library(model, guide, place, claim)),
        );
    }
    // A guide that gives the right version too means something else by the other, such as a layout or a rival API.
    let topic = |claim: &Checked<'a, Contradiction>| {
        let name = regex!(r"^[\w.@/-]+").find(&claim.guide.file.text()[claim.place.offset..]);
        (claim.guide.file.path.as_str(), name.map_or(String::new(), |name| name.as_str().to_lowercase()))
    };
    let right: Vec<_> = found.iter().filter(|claim| matches!(claim.outcome, Outcome::True(_))).map(topic).collect();
    for claim in found.iter_mut().filter(|claim| claim.proof().is_some() && right.contains(&topic(claim))) {
        claim.outcome = Outcome::Unknown("the guide gives the right version too");
    }
    // Several versions of one thing mark when its features came.
    let wrong: Vec<_> = found
        .iter()
        .filter(|claim| claim.proof().is_some())
        .map(|claim| (topic(claim), release(&claim.written)))
        .collect();
    for claim in found.iter_mut().filter(|claim| claim.proof().is_some()) {
        if wrong.iter().any(|(other, version)| *other == topic(claim) && *version != release(&claim.written)) {
            claim.outcome = Outcome::Unknown("the guide gives several versions");
        }
    }
    found
}

fn release(version: &str) -> String {
    version.split('.').take(2).collect::<Vec<_>>().join(".")
}

/// A sentence about what a version added, or a list of versions, states no requirement.
fn states_requirement(place: &Place) -> bool {
    let before = &place.document.text[place.block.range.start..place.offset];
    let is_about_features = regex!(r"(?i)\b(since|in|on|from|before|until|if|when|like|as of)\W*$").is_match(before) && !regex!(r"(?i)\b(written|built|runs?|ruby) (in|on)\W*$").is_match(before)
        || regex!(r"(?i)\b(added|introduced|features?|syntax|prior|older|dropped|idioms?|compat\w*|support\w*|upgrad\w+|migrate[sd]?|migrating|legacy)\b").is_match(clause(place));
    // In a heading, the word before a name is capitalised too, and was taken for part of it.
    let is_about_features =
        is_about_features || regex!(r"^(Since|From|Before|Until) ").is_match(&place.document.text[place.offset..]);
    // As in "range over integers (Go 1.22+)".
    let is_aside = before.ends_with('(') && regex!(r"^\w+ [0-9.]+\+\)").is_match(&place.document.text[place.offset..]);
    let is_not_its_own = is_aside
        || regex!(r"^\D*[0-9.]+\+?\s*(,|/|-|–|and|or|to|through)\s*v?[0-9]")
            .is_match(&place.document.text[place.offset..place.block.range.end]);
    let requires = regex!(r"(?i)\b(require[sd]?|needs?|minimum)\b").is_match(clause(place));
    (requires || !is_about_features) && !is_not_its_own && is_advice(place)
}

/// The part of the sentence between the commas around a place.
fn clause<'a>(place: &Place<'a>) -> &'a str {
    let (text, sentence) = (&place.document.text, place.document.sentence(place.block, place.offset));
    let start = text[sentence.start..place.offset].rfind([',', ';']).map_or(sentence.start, |at| sentence.start + at);
    &text[start..text[place.offset..sentence.end].find([',', ';']).map_or(sentence.end, |at| place.offset + at)]
}

fn is_minimum(place: &Place, claim: &regex::Captures) -> bool {
    claim.get(2).or(claim.get(4)).is_some() || regex!(r"(?i)minimum|at least|msrv").is_match(place.sentence())
}

fn of_toolchain(
    toolchain: &Toolchain,
    pins: &[&Pin],
    place: &Place,
    claim: &regex::Captures,
) -> Outcome<Contradiction> {
    let (Some(stated), Some(lowest)) =
        (toolchain.version(&claim[3]), pins.iter().min_by_key(|pin| (&pin.version, pin.file.len())))
    else {
        return Outcome::Unknown("nothing that is pinned can be compared with it");
    };
    let floor = pins.iter().filter(|pin| pin.is_minimum).min_by_key(|pin| (&pin.version, pin.file.len()));
    // A lowest version of its own is exact, however the guide words it.
    let is_open = is_minimum(place, claim) && toolchain.name != "minSdk";
    let contradicting = match floor {
        Some(floor) => (stated < lowest.version).then_some(floor),
        None => (!is_open && pins.iter().all(|pin| pin.version != stated)).then_some(lowest),
    };
    match contradicting {
        _ if !states_requirement(place) => Outcome::NO_STATEMENT,
        Some(pin) => {
            let detail =
                format!("This {} {} {}", if pin.is_minimum { "requires" } else { "pins" }, toolchain.name, pin.written);
            Outcome::contradicted(
                toolchain.name,
                (&claim[3], &pin.written),
                Evidence::setting(&pin.file, pin.line, detail),
            )
        }
        None => Outcome::True(format!("{} allows {} {}", code(&lowest.file), toolchain.name, &claim[3])),
    }
}

fn of_library<'a>(
    model: &Model,
    guide: &'a Guide<'a>,
    place: &Place<'a>,
    claim: &regex::Captures,
) -> Option<Checked<'a, Contradiction>> {
    let known = || FRAMEWORKS.iter().flat_map(|(_, rivals)| *rivals).chain(&OTHER_NAMES);
    let area = area(model, guide, place);
    // Composer puts a vendor before each name.
    let is_vendors = |name: &str| !name.starts_with('@') && name.matches('/').count() == 1 && !name.contains('.');
    let (name, listed) = [&claim[1], claim[1].rsplit(' ').next()?].into_iter().find_map(|name| {
        let package = known()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map_or(name.to_lowercase(), |(_, package)| (*package).to_owned());
        let listed: Vec<&(&str, Library)> = model
            .libraries_for(&area)
            .filter(|(_, library)| {
                (library.name == package || is_vendors(&library.name) && path::name(&library.name) == package)
                    && !library.version.is_empty()
            })
            .collect();
        // A plain word before a number is a library's name only by chance.
        let is_name = name.starts_with(char::is_uppercase) || name.contains(['-', '@']) || claim[0].contains('`');
        (is_name && !listed.is_empty()).then_some((name, listed))
    })?;
    // The versions of an identifier or a protocol are not those of its library.
    let is_standard =
        regex!(r"(?i)^(uuid|oauth|http|openapi|graphql|json|yaml|xml|ws|redis|stripe|openai)$").is_match(name);
    let is_no_library = is_standard || TOOLCHAINS.iter().any(|toolchain| toolchain.name.eq_ignore_ascii_case(name));
    let rest = &place.document.text[place.offset..];
    let is_count = rest.split_once(&claim[3]).is_some_and(|(_, after)| regex!(r"^([a-z%]| [a-z]+s\b)").is_match(after));
    let numbers = |version: &str| version.split('.').map_while(|part| part.parse().ok()).collect::<Vec<u32>>();
    let stated = numbers(&claim[3]);
    // Only the part of a version that breaks things is worth a correction.
    let parts = if matches!(name, "Rails" | "Django") { 2 } else { 1 }.min(stated.len());
    let allows = |(_, library): &&&(&str, Library)| {
        let (own, stated) = (numbers(&library.version), &stated[..parts]);
        let own = &own[..parts.min(own.len())];
        stated.starts_with(own) || library.is_minimum && stated > own || is_minimum(place, claim) && stated < own
    };
    let outcome = match listed.iter().find(allows) {
        _ if is_no_library || is_count || stated.is_empty() || stated == [0] => return None,
        Some((file, library)) => Outcome::True(format!("{} lists {name} {}", code(file), library.version)),
        None if !states_requirement(place) => Outcome::NO_STATEMENT,
        None => {
            let (file, library) = listed.iter().min_by_key(|(file, _)| file.len())?;
            Outcome::contradicted(
                name,
                (&claim[3], &library.version),
                Evidence::setting(
                    file,
                    library.line,
                    format!("This lists {} {}", code(&library.name), library.version),
                ),
            )
        }
    };
    Some(Said::new(guide, *place, &claim[3]).is(outcome))
}
