use std::collections::BTreeMap;

use apex_commands::{LOCKFILES, Manifest};
use apex_model::rule::prelude::*;
use apex_model::{Runner, time};

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "competing-tools",
    subcategory: Subcategory::CompetingTools,
    summary: "One package has two lockfiles, or two libraries for one job, and no guide says which to use. A mark, unless one lockfile has fallen behind.",
    why: "An agent picks one by chance, and the split deepens.",
    example: "`package-lock.json` and `pnpm-lock.yaml` both lock one package",
};

const RIVALS: [(&str, &[&str]); 5] = [
    ("dates", &["moment", "dayjs", "date-fns", "luxon"]),
    ("HTTP requests", &["axios", "got", "ky", "superagent", "node-fetch"]),
    ("validation", &["zod", "yup", "joi", "valibot"]),
    ("tests", &["vitest", "@jest/globals", "ava"]),
    ("logging", &["winston", "pino", "bunyan"]),
];
/// Fewer importers than this are an exception, not a second way.
const FEWEST_IMPORTERS: usize = 3;
/// A lockfile that has missed this many updates is no longer kept.
const MISSED_UPDATES: usize = 2;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found: Vec<Problem> = facts.commands.own().filter_map(|manifest| lockfiles(facts, manifest)).collect();
    for manifest in facts.commands.own().filter(|manifest| manifest.runner == Runner::Node) {
        found.extend(RIVALS.iter().filter_map(|(job, rivals)| libraries(facts, manifest, job, rivals)));
    }
    found
}

fn lockfiles(facts: &Facts, manifest: &Manifest) -> Option<Problem> {
    let of_ecosystem = LOCKFILES
        .iter()
        .filter(|(.., runner)| *runner == manifest.runner)
        .map(|(name, manager, _)| (*manager, path::child(&manifest.folder, name)));
    let present: BTreeMap<&str, String> =
        of_ecosystem.filter(|(_, file)| facts.files.get(file).is_some_and(|file| file.size > 0)).collect();
    let changed = |file: &str| facts.history.and_then(|history| history.last_change(file)).map(|commit| commit.time);
    // A project that tests itself with each manager keeps both on purpose.
    let in_ci = |manager: &&str| {
        facts.commands.jobs.iter().flat_map(|job| &job.steps).flat_map(|step| &step.calls).any(|call| {
            call.launcher() == *manager
                && regex!(r"^\w+ (ci|install|i|sync)( --?[a-fh-z][\w-]*)*$").is_match(&call.text)
        })
    };
    let oldest = present
        .values()
        .min_by_key(|file| changed(file))
        .filter(|_| present.len() > 1 && !present.keys().all(in_ci))?;
    let cite = |(manager, file): (&&str, &String)| {
        Evidence::file(
            file,
            format!(
                "{manager}'s lockfile{}",
                changed(file).map_or(String::new(), |at| format!(", last changed on {}", time::date(at)))
            ),
        )
    };
    let mentions = |manager: &str| {
        facts
            .context
            .instructions()
            .map(|guide| apex_model::text::find_word(guide.lower_case(), manager).count())
            .sum::<usize>()
    };
    let is_preferred =
        |manager: &str| mentions(manager) > 0 && present.keys().all(|other| mentions(other) <= mentions(manager));
    let behind = present.iter().find(|(manager, file)| {
        let is_chosen = facts.files.data(&manifest.file)["packageManager"]
            .as_str()
            .is_some_and(|chosen| chosen.starts_with(**manager));
        *file == oldest
            && !is_chosen
            && !is_preferred(manager)
            && !in_ci(manager)
            && has_fallen_behind(facts, file, present.values())
    });
    let both = if present.len() == 2 { "both" } else { "all" };
    let problem = INFO
        .problem("lockfiles", &manifest.file, format!("{} {both} lock one package", code_list(present.values(), 3)))
        .cite_all(present.iter().map(cite))
        .impact(5, "An agent chooses its package manager by the lockfile that it sees.")
        .effort(1, "Deleting a file.")
        .quiet_unless(behind.is_some())
        .action(
            ActionType::ConfigureTools,
            match behind {
                Some((_, file)) => format!("Delete {}, which has fallen behind", code(file)),
                None => "Delete the lockfile that you do not use".to_owned(),
            },
            "Then add it to `.gitignore`, so that it does not come back.",
        );
    Some(problem)
}

/// Whether the other lockfiles have changed several times since this one did.
fn has_fallen_behind<'a>(facts: &Facts, lockfile: &str, all: impl Iterator<Item = &'a String>) -> bool {
    let Some(history) = facts.history else { return false };
    let Some((last, _)) = history.versions(lockfile).next() else { return false };
    all.flat_map(|other| history.versions(other)).filter(|(position, _)| *position < last).count() >= MISSED_UPDATES
}

fn libraries(facts: &Facts, manifest: &Manifest, job: &str, rivals: &[&str]) -> Option<Problem> {
    let declared: Vec<&str> =
        rivals.iter().copied().filter(|rival| manifest.dependencies.iter().any(|own| own.name == *rival)).collect();
    if declared.len() < 2 || declared.iter().any(|library| facts.context.names(library)) {
        return None;
    }
    let is_inside = |file: &str| {
        facts.commands.nearest(Runner::Node, path::parent(file)).is_some_and(|nearest| nearest.file == manifest.file)
    };
    let importers = |library: &str| {
        let imports = facts.sources.all().iter().filter_map(|source| {
            Some((
                source.path.as_str(),
                source.outline.imports.iter().find(|import| path::is_within(&import.module, library))?.line,
            ))
        });
        imports.filter(|(file, _)| is_inside(file)).collect::<Vec<_>>()
    };
    let used: Vec<_> = declared
        .iter()
        .map(|library| (*library, importers(library)))
        .filter(|(_, files)| files.len() >= FEWEST_IMPORTERS)
        .collect();
    if used.len() < 2 {
        return None;
    }
    let problem = INFO
        .problem(
            "libraries",
            &format!("{job} in {}", manifest.file),
            format!("One package uses {} for {job}", code_list(used.iter().map(|(library, _)| library), 3)),
        )
        .cite_all(used.iter().filter_map(|(library, files)| {
            facts.quote(files[0].0, files[0].1, library, format!("One of {} files that import it", files.len()))
        }))
        .impact(4, "Each new file has to choose.")
        .effort(1, "One sentence.")
        .confidence(Confidence::Medium)
        .quiet()
        .action(
            ActionType::AddRule,
            format!("Say in {} which one new code should use", code(facts.context.main_guide_path())),
            "The one with more uses may be the one on its way out.",
        );
    Some(problem)
}
