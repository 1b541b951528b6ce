//! Claims that the repository uses a package manager, a test runner, a linter or a formatter.

use apex_commands::{LOCKFILES, TOOLS, Tool};
use apex_guides::markdown::SpanKind;
use apex_guides::references::mentions::{CallMention, Place};
use apex_guides::references::{Guide, mentions};
use apex_model::words::code;
use apex_model::{Evidence, path, regex, text};

use super::checked::{Checked, Contradiction, Outcome, Said};
use crate::model::{Model, are_nested};

/// Names that are also plain words, or that a rival is built on. Only a command counts for these.
pub const AMBIGUOUS: [&str; 8] = ["standard", "black", "ava", "xo", "ty", "phpunit", "pest", "jasmine"];

pub fn check<'a>(model: &'a Model<'a>) -> Vec<Checked<'a, Contradiction>> {
    let mut found = Vec::new();
    for guide in model.own_guides().filter(|guide| !guide.is_linked_doc()) {
        found.extend(guide.calls.iter().filter_map(|mention| package_manager(model, guide, mention)));
        for tool in TOOLS.iter().filter(|tool| !tool.job.is_empty()) {
            // A guide that warns against a tool names it again to explain why.
            let is_banned = places(guide, tool).any(|place| place.is_negated());
            for place in places(guide, tool) {
                let outcome = match checker(model, guide, tool, &place) {
                    Outcome::False(..) if is_banned => Outcome::NO_STATEMENT,
                    outcome => outcome,
                };
                found.push(Said::new(guide, place, tool.name()).is(outcome));
            }
        }
    }
    found
}

pub fn is_advice(place: &Place) -> bool {
    place.is_statement() && !place.is_example() && !place.is_plan()
}

/// The folder that a sentence is about.
pub fn area(model: &Model, guide: &Guide, place: &Place) -> String {
    mentions::stated_folder(guide.file, place, model.files).unwrap_or_else(|| guide.file.folder().to_owned())
}

fn package_manager<'a>(
    model: &Model,
    guide: &'a Guide<'a>,
    mention: &CallMention<'a>,
) -> Option<Checked<'a, Contradiction>> {
    let (told, place, files) = (mention.call.launcher(), &mention.place, model.files);
    let (_, _, runner) = LOCKFILES.iter().find(|(_, manager, _)| *manager == told)?;
    // Installing a named package may be advice for the project's users, or for a global tool.
    let on_this_project =
        regex!(r"^(\S+=\S+ )*\w+( (install|i|ci|sync)( --?[a-fh-z][\w-]*)*| (add|run) .*| test\b.*)$");
    // Prose also describes what the product itself runs.
    let before = place.document.text[place.block.range.start..place.offset].to_lowercase();
    let is_told =
        place.is_in_code() || regex!(r"(^|[:|—–-]|\b(run|use|with|using|then|first))[\s*(]*$").is_match(&before);
    let adds_own_package = model
        .commands
        .own()
        .filter_map(|manifest| manifest.package.as_ref())
        .any(|own| mention.call.text.contains(" add ") && mention.call.words.contains(own));
    if !is_told
        || !on_this_project.is_match(&mention.call.text)
        || mention.call.text.contains("--global")
        || adds_own_package
    {
        return None;
    }
    let folder = mention.folder()?;
    let lockfiles = |folder| {
        let of_ecosystem = LOCKFILES.iter().filter(|(.., own)| own == runner);
        of_ecosystem
            .map(move |(name, manager, _)| (path::child(folder, name), *manager))
            .filter(|(file, _)| files.exists(file))
    };
    let (lockfile, actual) =
        path::upwards(&folder).find_map(|folder| lockfiles(folder).min_by_key(|(_, manager)| *manager != told))?;
    let mut own_lockfiles =
        LOCKFILES.iter().filter(|(_, manager, _)| *manager == told).flat_map(|(name, ..)| files.own_named(name));
    let mut in_ci = model.commands.jobs.iter().flat_map(|job| &job.steps).flat_map(|step| &step.calls);
    let is_also_used = own_lockfiles.any(|file| path::is_within(file, &folder))
        || in_ci.any(|call| call.launcher() == told && on_this_project.is_match(&call.text))
        || files.data("package.json")["packageManager"].as_str().is_some_and(|pinned| pinned.starts_with(told));
    let outcome = if actual == told {
        Outcome::True(format!("{} is its lockfile", code(&lockfile)))
    } else if is_also_used || text::has_word(place.document.source(place.block), actual) {
        Outcome::Unknown("more than one package manager is in use")
    } else if !is_advice(place) {
        Outcome::NO_STATEMENT
    } else {
        let proof = Evidence::file(&lockfile, format!("The lockfile is {actual}'s, and there is none of {told}'s"));
        Outcome::contradicted("package manager", (told, actual), proof)
    };
    Some(Said::new(guide, *place, told).is(outcome))
}

/// Where a guide runs a tool, or says that it is used.
fn places<'a>(guide: &'a Guide, tool: &'static Tool) -> impl Iterator<Item = Place<'a>> {
    let (told, document) = (tool.name(), &guide.file.document);
    let is_named = guide.file.lower_case().contains(told);
    let calls = guide.calls.iter().filter(move |mention| {
        is_named && Tool::of(mention.call) == Some(tool) && mention.call.words.len() + mention.call.wrappers.len() > 1
    });
    let prose =
        document.spans().filter(move |(_, span)| is_named && span.kind == SpanKind::Text && !AMBIGUOUS.contains(&told));
    let in_prose = prose.filter_map(move |(block, span)| {
        let lower = span.text.to_ascii_lowercase();
        let at = text::find_word(&lower, told).find(|&at| {
            regex!(r"(\b(uses?|using|with|via|by)|[:+(|]) *$|^ *$").is_match(&lower[..at])
                && !lower[at + told.len()..].starts_with(['-', '\''])
        })?;
        Some(Place { document, block, offset: span.range.start + at })
    });
    calls.map(|mention| mention.place).chain(in_prose)
}

fn checker(model: &Model, guide: &Guide, tool: &Tool, place: &Place) -> Outcome<Contradiction> {
    let (told, area) = (tool.name(), area(model, guide, place));
    let declaring = |name: &str| {
        let mut declared = model.libraries_for(&area);
        declared.find(|(_, library)| library.name.split(['/', '@']).any(|part| part == name))
    };
    if let Some((file, _)) = declaring(told) {
        return Outcome::True(format!("{} lists it", code(file)));
    }
    let manifests =
        model.commands.own().filter(|manifest| are_nested(&manifest.folder, &area)).map(|manifest| &manifest.file);
    let mut set_up = manifests.chain(model.commands.jobs.iter().filter(|_| area.is_empty()).map(|job| &job.file));
    let has_settings = |file: &apex_files::File| {
        file.role.is_own()
            && are_nested(path::parent(&file.path), &area)
            && path::name(&file.path).to_lowercase().contains(told)
    };
    if model.files.all().iter().any(has_settings)
        || set_up.any(|file| model.files.text(file).is_some_and(|content| text::has_word(&content, told)))
    {
        return Outcome::True("its settings or a task name it".to_owned());
    }
    // ruff does the job of either kind of Python tool, and biome of either for JavaScript.
    let is_rival = |rival: &&Tool| {
        rival.name() != told
            && (rival.job == tool.job || rival.command == "biome" && tool.job == "JavaScript formatter")
    };
    let rival = TOOLS.iter().filter(is_rival).find_map(|rival| Some((rival.name(), declaring(rival.name())?)));
    match rival {
        _ if !is_advice(place) => Outcome::NO_STATEMENT,
        Some((actual, (file, library)))
            if told != "phpunit" && !text::has_word(&place.document.source(place.block).to_lowercase(), actual) =>
        {
            let detail = format!("The {} here is {actual}; no manifest or workflow names {told}", tool.job);
            Outcome::contradicted(tool.job, (told, actual), Evidence::setting(file, library.line, detail))
        }
        _ => Outcome::Unknown("it may be installed on the machine"),
    }
}
